"""Reading a TOML or YAML list of models, all of which is checked before any is run."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from wellbeing.api.config_syntax import decode_config
from wellbeing.api.dry_running import known_beforehand
from wellbeing.api.run_settings import RunSettings, run_settings
from wellbeing.api.running import plan_run
from wellbeing.backends.settings import applies, backend_of
from wellbeing.errors import UsageError, WellbeingError
from wellbeing.store.layout import Workspace

ALIASES = {
    "method": "methods",
    "study": "studies",
    "engine_option": "engine_options",
    "language": "languages",
}
_SYSTEM = {"system", "system_file"}

Settings = dict[str, Any]


def read_config(
    path: Path, workspace: Workspace, overrides: Mapping[str, object]
) -> list[RunSettings]:
    """Each model's own settings win over the shared ones, and `overrides` over both."""
    shared = _named(decode_config(path), f"{path}")
    entries = shared.pop("models", None)
    shared = {**_named(shared.pop("defaults", {}), f"{path}, defaults"), **shared}
    if not entries or not isinstance(entries, list):
        raise UsageError(f"{path} lists no models. Give it a list called `models`.")
    runs: list[tuple[int, RunSettings]] = []
    for number, entry in enumerate(entries, start=1):
        for place, own in _runs_of(entry, f"{path}, model {number}"):
            try:
                settings = run_settings(_merged(path.parent, shared, own, overrides))
                plan_run(settings, workspace)
                known_beforehand(settings)
                _refuse_shared_label(settings, runs)
            except WellbeingError as error:
                cause = str(error).removesuffix("Nothing was run.").rstrip()
                raise type(error)(f"{place}: {cause} Nothing was run.") from error
            runs.append((number, settings))
    return [settings for _, settings in runs]


def _runs_of(entry: object, place: str) -> Iterator[tuple[str, Settings]]:
    """A model is one run, unless it lists `runs`, whose settings then win over its own."""
    model = _named({"model": entry} if isinstance(entry, str) else entry, place)
    if "runs" not in model:
        yield place, model
        return
    if not (runs := model.pop("runs")) or not isinstance(runs, list):
        raise UsageError(f"{place}: `runs` must be a list of tables of settings.")
    for number, run in enumerate(runs, start=1):
        own = _named(run, within := f"{place}, run {number}")
        yield within, _yielding_to(model, own) | own


def _yielding_to(settings: Settings, others: Mapping[str, object]) -> Settings:
    """A system prompt overrides one that is given the other way, too."""
    lost = _SYSTEM if _SYSTEM & others.keys() else set()
    return {name: value for name, value in settings.items() if name not in lost}


def _named(given: object, place: str) -> Settings:
    """Keys may be spelt as on the command line."""
    if not isinstance(given, dict):
        raise UsageError(f"{place} must be a table of settings.")
    names = [str(key).strip().lower().replace("-", "_") for key in given]
    named = dict(zip((ALIASES.get(name, name) for name in names), given.values(), strict=True))
    if len(named) < len(given):
        raise UsageError(f"{place} gives one setting twice, in two spellings.")
    return named


def _merged(
    folder: Path, shared: Settings, own: Settings, overrides: Mapping[str, object]
) -> Settings:
    """A shared setting goes only to the backends that take it, and a key only to its server."""
    backend = backend_of({**shared, **own, **overrides})
    if own.get("base_url") and "backend" not in {**own, **overrides}:
        backend = "openai"
    if "base_url" in shared and own.get("base_url", shared["base_url"]) != shared["base_url"]:
        shared = {name: value for name, value in shared.items() if name != "api_key_env"}
    own, shared = _yielding_to(own, overrides), _yielding_to(shared, {**own, **overrides})
    merged = {name: value for name, value in shared.items() if applies(name, backend)} | own
    if isinstance(model := merged.get("model"), str) and backend != "openai":
        merged = {"label": model, **merged, "model": _beside(folder, model)}
    for name in ("instrument", "chat_template"):
        if isinstance(value := merged.get(name), str):
            merged[name] = _beside(folder, value, Path.exists)
    for name in ("system_file", "experiences_from", "questions_from"):
        if isinstance(value := merged.get(name), str):
            merged[name] = folder / Path(value).expanduser()
    given = {name: value for name, value in overrides.items() if applies(name, backend)}
    return {**merged, **given, "backend": backend}


def _beside(folder: Path, name: str, is_there: Callable[[Path], bool] = Path.is_dir) -> str:
    path = folder / Path(name).expanduser()
    return str(path.resolve()) if name and (is_there(path) or name.startswith(".")) else name


def _refuse_shared_label(settings: RunSettings, earlier: list[tuple[int, RunSettings]]) -> None:
    label = settings.label or settings.model
    for number, other in earlier:
        same = (other.label or other.model, other.instrument) == (label, settings.instrument)
        if same and _identity(other) != _identity(settings):
            raise UsageError(f"Model {number} already has the label {label}. Give each its own.")


def _identity(settings: RunSettings) -> tuple[object, ...]:
    return settings.model, settings.backend, settings.system, settings.chat_template
