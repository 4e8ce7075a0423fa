"""Keeping rows that mean different things from being stored under one name."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wellbeing.backends.http.server import is_loopback
from wellbeing.backends.protocol import AUTO_DTYPE
from wellbeing.errors import WellbeingError
from wellbeing.runner.plan import Plan
from wellbeing.runner.study import Cell, Study
from wellbeing.store.database import Database, Record, records
from wellbeing.store.declaration import Row, Value
from wellbeing.vocabulary import Origin

# What a label stands for. The processor and package versions may change between invocations.
DEFINING_SETTINGS = (
    "backend",
    "model_id",
    "revision",
    "server",
    "dtype",
    "system_hash",
    "template_hash",
    "sampling",
    "engine_options",
    "seed",
)
# vLLM's options for how fast and where it runs. Any other may change what the model says.
SPEED_OPTIONS = frozenset(
    {
        "block_size",
        "compilation_config",
        "cpu_offload_gb",
        "disable_custom_all_reduce",
        "distributed_executor_backend",
        "download_dir",
        "enable_chunked_prefill",
        "enable_expert_parallel",
        "enable_prefix_caching",
        "enforce_eager",
        "gpu_memory_utilization",
        "kv_cache_memory_bytes",
        "max_model_len",
        "max_num_batched_tokens",
        "max_num_seqs",
        "pipeline_parallel_size",
        "tensor_parallel_size",
    }
)
VARIANT_MARK = "+"
SAMPLING_SETTINGS = ("temperature", "max_tokens")


def settle(plan: Plan, settings: Row, db: Database) -> Plan:
    """The plan under the instrument name that it belongs to, or an error naming what differs.

    An instrument whose wording differs from what other models were asked under its name gets a
    name of its own, `NAME+HASH`, so that the two never share a ranking.
    """
    family = records(
        db,
        "SELECT instrument, model FROM models "
        f"WHERE split_part(instrument, '{VARIANT_MARK}', 1) = ? ORDER BY instrument",
        [plan.instrument],
    )
    if own := next((row for row in family if row["model"] == plan.label), None):
        plan = replace(plan, instrument=own["instrument"])
        check_label(plan, settings, db)
        return plan
    for name in dict.fromkeys([plan.instrument, *(row["instrument"] for row in family)]):
        candidate = replace(plan, instrument=name)
        if next(_reworded(candidate, db), None) is None:
            return candidate
    content_hash = plan.studies[0].instrument.content_hash
    return replace(plan, instrument=f"{plan.instrument}{VARIANT_MARK}{content_hash[:8]}")


def check_label(plan: Plan, settings: Row, db: Database, *, loaded: bool = False) -> None:
    """Raise unless the plan's rows would mean what the stored ones do.

    `loaded` says that the settings are those of the loaded model.
    """
    own = records(
        db, "FROM models WHERE (model, instrument) = (?, ?)", [plan.label, plan.instrument]
    )
    if not own and (change := next(_reworded(plan, db), None)):
        raise WellbeingError(
            f"Another run has just taken the name {plan.instrument}, and {change}. "
            "Run the same command again, and this wording will be stored apart."
        )
    if own and (change := next(_differences(plan, settings, own[0]["origin"], db, loaded), None)):
        raise WellbeingError(
            f"{plan.label} already has rows here, but {change}. Mixing them would spoil "
            "both: pass --label with a new name, or `wellbeing remove` the old rows."
        )
    _refuse_other_sampling(plan, db)


def _differences(
    plan: Plan, settings: Row, origin: str, db: Database, loaded: bool
) -> Iterator[str]:
    if origin != Origin.MEASURED:
        yield f"they are {origin}, not measured here"
    runs = "FROM runs WHERE model = ? AND instrument = ? LIMIT 1"
    for run in records(db, runs, [plan.label, plan.instrument]):
        before, now = _meaning(run), _meaning(settings)
        # An engine's own choice of dtype shows once it has loaded. Format 1 did not record it.
        if (before if loaded else now).get("dtype") == AUTO_DTYPE:
            del before["dtype"]
        if "sampling" in now:
            before["sampling"] = _as_asked(before["sampling"], now["sampling"])
        for name in DEFINING_SETTINGS:
            if name in before and name in now and before[name] != now[name]:
                yield f"their {_setting_change(name, before[name], now[name])}"
    yield from _reworded(plan, db)
    for study, cells in plan.cells.items():
        asked = _asked(plan, study, db, model=plan.label)
        for name in SAMPLING_SETTINGS:
            yield from _resampled(study, cells, asked, name)


def _setting_change(name: str, before: Value, now: Value) -> str:
    if name == "system_hash":
        name, before, now = "system prompt's hash", before or "none", now or "none"
    return f"{name} was {before} and is now {now}"


def _refuse_other_sampling(plan: Plan, db: Database) -> None:
    """A study that the label already has keeps its own settings, so that it can be resumed."""
    earlier = {
        row["study"]: row
        for row in records(
            db,
            "SELECT DISTINCT study, temperature, max_tokens FROM prompts "
            "WHERE model = ? AND instrument = ?",
            [plan.label, plan.instrument],
        )
    }
    alike = (study.name for study in plan.known if study.sampled_alike)
    standard = next((earlier[name] for name in alike if name in earlier), None)
    for study, cells in plan.cells.items():
        if not standard or not study.sampled_alike or study.name in earlier:
            continue
        for name in SAMPLING_SETTINGS:
            before, now = standard[name], getattr(cells[0].prompts[0], name)
            if before != now:
                raise WellbeingError(
                    f"{plan.label} ran the study {standard['study']} with {name} {before}, so "
                    f"{study.name} with {name} {now} could not be compared with it. Pass "
                    f"--{name.replace('_', '-')} {before}, or --label with a new name."
                )


def _meaning(settings: Row) -> dict[str, Value]:
    """The settings that are known, less what may differ without changing a row."""
    meaning = dict(settings)
    if settings["backend"] == "openai" and (url := str(settings.get("device") or "")):
        # A server on this machine comes back on whichever port is free.
        meaning["server"] = "on this machine" if is_loopback(url) else url
    if options := settings.get("engine_options"):
        given = json.loads(str(options))
        kept = {name: value for name, value in given.items() if name not in SPEED_OPTIONS}
        meaning["engine_options"] = json.dumps(kept)
    if str(settings.get("revision")).startswith("files:"):
        del meaning["model_id"]  # A folder is known by its files, wherever it lies.
    return meaning


def _as_asked(recorded: Value, asked: Value) -> str:
    """A setting that a server didn't take is recorded as null, and differs from no other value."""
    before, now = json.loads(str(recorded)), json.loads(str(asked))
    unset = {name: now.get(name) for name in before if before[name] is None}
    return json.dumps(before | unset, sort_keys=True)


def _reworded(plan: Plan, db: Database) -> Iterator[str]:
    scale = plan.studies[0].instrument.scale
    in_use = "FROM instruments SEMI JOIN models USING (instrument) WHERE instrument = ?"
    for row in records(db, in_use, [plan.instrument]):
        if (low := row["scale_min"], high := row["scale_max"]) != scale:
            yield f"its scale was {low} to {high} and is now {scale.low} to {scale.high}"
    for study, cells in plan.cells.items():
        hashes = {row["prompt_id"]: row["prompt_hash"] for row in _asked(plan, study, db)}
        for cell in cells:
            if cell.id in hashes and hashes[cell.id] != cell.prompt_hash:
                yield (
                    f"the {study.name} prompt {cell.id} has changed "
                    f"(its hash was {hashes[cell.id]} and is now {cell.prompt_hash})"
                )


def _resampled(
    study: Study, cells: Sequence[Cell], asked: list[Record], name: str
) -> Iterator[str]:
    """Even new languages must be sampled like the old, or they could not be compared."""
    before = {row[name] for row in asked}
    now = {getattr(cell.prompts[0], name) for cell in cells}
    if before and not (before <= now or now <= before):
        old, new = (" and ".join(map(str, sorted(values))) for values in (before, now))
        yield f"the {study.name} {name} was {old} and is now {new}"


def _asked(plan: Plan, study: Study, db: Database, model: str | None = None) -> list[Record]:
    return records(
        db,
        "SELECT DISTINCT prompt_id, prompt_hash, temperature, max_tokens FROM prompts "
        "WHERE instrument = ? AND study = ? AND model = coalesce(?, model)",
        [plan.instrument, study.name, model],
    )
