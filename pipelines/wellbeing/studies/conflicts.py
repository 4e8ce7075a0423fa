"""Keeping rows that mean different things from being stored under one name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wellbeing.errors import WellbeingError
from wellbeing.studies.plan import Plan, prompt_hash
from wellbeing.studies.study import Cell, Study
from wellbeing.tables.declaration import Row
from wellbeing.vocabulary import Origin
from wellbeing.workspace.database import Database, Record, records

# What a label stands for. The device and package versions may change between sittings.
DEFINING_SETTINGS = (
    "model_id",
    "revision",
    "backend",
    "dtype",
    "template_hash",
    "sampling",
    "seed",
)
VARIANT_MARK = "+"


def settle(plan: Plan, settings: Row, db: Database) -> Plan:
    """The plan under the instrument name that it belongs to, or an error naming what differs.

    An instrument whose wording differs from what other models were asked under its name gets a
    name of its own, `NAME+HASH`, so that the two never share a ranking.
    """
    family = records(
        db,
        "SELECT instrument, model, origin FROM models "
        f"WHERE split_part(instrument, '{VARIANT_MARK}', 1) = ? ORDER BY instrument",
        [plan.instrument],
    )
    if own := next((row for row in family if row["model"] == plan.label), None):
        plan = replace(plan, instrument=own["instrument"])
        if difference := next(_differences(plan, settings, own["origin"], db), None):
            raise WellbeingError(
                f"{plan.label} already has rows here, but {difference}. Mixing them would spoil "
                "both: pass --label with a new name, or `wellbeing remove` the old rows."
            )
        return plan
    for name in dict.fromkeys([plan.instrument, *(row["instrument"] for row in family)]):
        candidate = replace(plan, instrument=name)
        if next(_reworded(candidate, db), None) is None:
            return candidate
    content_hash = plan.studies[0].instrument.content_hash
    return replace(plan, instrument=f"{plan.instrument}{VARIANT_MARK}{content_hash[:8]}")


def _differences(plan: Plan, settings: Row, origin: str, db: Database) -> Iterator[str]:
    if origin != Origin.MEASURED:
        yield f"they are {origin}, not measured here"
    runs = "FROM runs WHERE model = ? AND instrument = ? LIMIT 1"
    for run in records(db, runs, [plan.label, plan.instrument]):
        for name in DEFINING_SETTINGS:
            if run[name] != settings[name]:
                yield f"their {name} was {run[name]} and is now {settings[name]}"
    yield from _reworded(plan, db)
    for study, cells in plan.cells.items():
        asked = _asked(plan, study, db, model=plan.label)
        for name in ("temperature", "max_tokens"):
            yield from _resampled(study, cells, asked, name)


def _reworded(plan: Plan, db: Database) -> Iterator[str]:
    for study, cells in plan.cells.items():
        hashes = {row["prompt_id"]: row["prompt_hash"] for row in _asked(plan, study, db)}
        for cell in cells:
            if cell.id in hashes and hashes[cell.id] != prompt_hash(cell):
                yield (
                    f"the {study.name} prompt {cell.id} has changed "
                    f"(its hash was {hashes[cell.id]} and is now {prompt_hash(cell)})"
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
