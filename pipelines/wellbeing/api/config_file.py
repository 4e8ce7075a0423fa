"""Reading a TOML or YAML list of models, all of which is checked before any is run."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from wellbeing.api.dry_running import known_beforehand
from wellbeing.api.run_settings import RunSettings, run_settings
from wellbeing.api.running import plan_run
from wellbeing.backends.settings import applies, backend_of
from wellbeing.errors import UsageError, WellbeingError
from wellbeing.workspace.layout import Workspace

MAX_FILE_BYTES = 1_000_000
ALIASES = {"study": "studies", "engine_option": "engine_options", "language": "languages"}
KEYWORD_SETTINGS = ("preset", "backend", "dtype")

Settings = dict[str, Any]


class _StrictLoader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """YAML would let the second `models:` replace the first."""
        seen = set()
        for key, _ in node.value:
            if (name := str(key.value)) in seen:
                raise yaml.MarkedYAMLError(problem="a key is repeated", problem_mark=key.start_mark)
            seen.add(name)
        return super().construct_mapping(node, deep)


# Only true and false are flags: `no` is Norwegian.
_StrictLoader.add_constructor(
    "tag:yaml.org,2002:bool",
    lambda _, node: {"true": True, "false": False}.get(node.value.lower(), node.value),
)


def read_config(
    path: Path, workspace: Workspace, overrides: Mapping[str, object]
) -> list[RunSettings]:
    """Each model's own settings win over the shared ones, and `overrides` over both."""
    shared = _named(_parse(path), f"{path}")
    entries = shared.pop("models", None)
    shared = {**_named(shared.pop("defaults", {}), f"{path}, defaults"), **shared}
    if not entries or not isinstance(entries, list):
        raise UsageError(f"{path} lists no models. Give it a list called `models`.")
    runs: list[RunSettings] = []
    for number, entry in enumerate(entries, start=1):
        place = f"{path}, model {number}"
        own = _named({"model": entry} if isinstance(entry, str) else entry, place)
        try:
            settings = run_settings(_merged(path.parent, shared, own, overrides))
            plan_run(settings, workspace)
            known_beforehand(settings)
            _refuse_shared_label(settings, runs)
        except WellbeingError as error:
            raise type(error)(f"{place}: {error} Nothing was run.") from error
        runs.append(settings)
    return runs


def _parse(path: Path) -> object:
    if (kind := path.suffix.lower()) not in (".toml", ".yaml", ".yml"):
        raise UsageError(f"{path} must end in .toml, .yaml or .yml.")
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise UsageError(f"{path} is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
    try:
        if kind == ".toml":
            return tomllib.loads(content.decode("utf-8-sig"))
        return yaml.load(content, _StrictLoader)
    except (UnicodeDecodeError, yaml.reader.ReaderError) as error:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except yaml.MarkedYAMLError as error:  # Its own wording quotes the line, secrets and all.
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UsageError(f"{path}{line} is not valid YAML: {error.problem}.") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} can't be read: {error}.") from error


def _named(given: object, place: str) -> Settings:
    """Keys may be spelt as on the command line."""
    if not isinstance(given, dict):
        raise UsageError(f"{place} must be a table of settings.")
    names = [str(key).strip().lower().replace("-", "_") for key in given]
    named = dict(zip((ALIASES.get(name, name) for name in names), given.values(), strict=True))
    if len(named) < len(given):
        raise UsageError(f"{place} gives one setting twice, in two spellings.")
    typed = (name for name in KEYWORD_SETTINGS if isinstance(named.get(name), str))
    return named | {name: named[name].lower() for name in typed}


def _merged(
    folder: Path, shared: Settings, own: Settings, overrides: Mapping[str, object]
) -> Settings:
    """A shared setting goes only to the backends that take it, and a key only to its server."""
    backend = backend_of({**shared, **own, **overrides})
    if own.get("base_url") and "backend" not in {**own, **overrides}:
        backend = "openai"
    if "base_url" in shared and own.get("base_url", shared["base_url"]) != shared["base_url"]:
        shared = {name: value for name, value in shared.items() if name != "api_key_env"}
    merged = {name: value for name, value in shared.items() if applies(name, backend)} | own
    if isinstance(model := merged.get("model"), str) and backend != "openai":
        merged = {"label": model, **merged, "model": _beside(folder, model)}
    if isinstance(instrument := merged.get("instrument"), str):
        merged["instrument"] = _beside(folder, instrument)
    given = {name: value for name, value in overrides.items() if applies(name, backend)}
    return {**merged, **given, "backend": backend}


def _beside(folder: Path, name: str) -> str:
    path = folder / Path(name).expanduser()
    return str(path.resolve()) if name and (path.is_dir() or name.startswith(".")) else name


def _refuse_shared_label(settings: RunSettings, earlier: list[RunSettings]) -> None:
    label = settings.label or settings.model
    for number, other in enumerate(earlier, start=1):
        same = (other.label or other.model, other.instrument) == (label, settings.instrument)
        if same and (other.model, other.backend) != (settings.model, settings.backend):
            raise UsageError(f"Model {number} already has the label {label}. Give each its own.")
