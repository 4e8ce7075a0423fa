"""Writing down what a run asks and with which settings, before it asks."""

import hashlib
import json
import platform
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version

from wellbeing.backends.protocol import Provenance, user_turn
from wellbeing.instruments.instrument import Instrument
from wellbeing.runner.plan import Plan
from wellbeing.runner.study import Cell, Study
from wellbeing.store.database import Database, records
from wellbeing.store.declaration import Row, Table, Value
from wellbeing.store.editing import Edit
from wellbeing.store.kinds import INSTRUMENTS, MODELS
from wellbeing.store.records import PROMPTS, RUNS, WORDINGS
from wellbeing.vocabulary import Origin


def settings_columns(provenance: Provenance, seed: int) -> Row:
    packages = {name: version(name) for name in ("ai-wellbeing", *provenance.packages)}
    return {
        **{
            name: value for name, value in vars(provenance).items() if isinstance(value, str | None)
        },
        "system_hash": system_hash(provenance.system_prompt),
        "sampling": json.dumps(provenance.sampling, sort_keys=True),
        "engine_options": json.dumps(provenance.engine_options, sort_keys=True),
        "packages": json.dumps({"python": platform.python_version(), **packages}),
        "seed": seed,
    }


def system_hash(prompt: str | None) -> str | None:
    return None if prompt is None else hashlib.sha256(prompt.encode()).hexdigest()[:16]


def instrument_row(instrument: Instrument) -> Row:
    manifest = instrument.manifest.model_dump(include={"version", "description", "licence"})
    named = {"instrument": instrument.name, "content_hash": instrument.content_hash}
    return {**named, **manifest, **instrument.scale.columns}


def record_start(edit: Edit, plan: Plan, settings: Row) -> list[Row]:
    """Record the plan, and return its rows in `runs`."""
    studies, of_instrument = plan.studies, {"instrument": plan.instrument}
    invocation = {**settings, "run_id": uuid.uuid4().hex[:12], "started_at": now()}
    runs: list[Row] = [{**invocation, **_design_columns(plan, study)} for study in studies]
    edit.upsert(INSTRUMENTS, [{**instrument_row(studies[0].instrument), **of_instrument}])
    edit.upsert(MODELS, [{"model": plan.label, "origin": Origin.MEASURED, **of_instrument}])
    edit.upsert(RUNS, runs)
    edit.upsert(PROMPTS, (row for study in studies for row in _prompt_rows(edit, plan, study)))
    aids: defaultdict[Table, list[Row]] = defaultdict(list)
    for study in studies:
        for table, rows in study.reading_aids().items():
            aids[table] += ({**row, **of_instrument} for row in rows)
    for table, rows in aids.items():
        edit.upsert(table, {tuple(row[name] for name in table.key): row for row in rows}.values())
    record_wordings(edit, plan)
    return runs


def record_wordings(edit: Edit, plan: Plan) -> None:
    """Keep the text of the plan's recorded prompts. A private instrument's text is taken out."""
    if any(study.instrument.is_private for study in plan.studies):
        edit.delete(WORDINGS, "instrument = ?", [plan.instrument])
        return
    unworded = (
        "FROM prompts ANTI JOIN wordings USING (instrument, prompt_hash) WHERE instrument = ?"
    )
    lacking = {row["prompt_hash"] for row in records(edit.db, unworded, [plan.instrument])}
    cells = {c.prompt_hash: c for cells in plan.cells.values() for c in cells} if lacking else {}
    rows = [
        {"instrument": plan.instrument, "prompt_hash": name, **row}
        for name in lacking & cells.keys()
        for row in _wording_rows(cells[name])
    ]
    if rows:
        edit.upsert(WORDINGS, rows)


def served_before(db: Database, plan: Plan) -> str | None:
    """The model that a server named in the label's earlier runs."""
    named = "SELECT min(served_model) AS name FROM runs WHERE model = ? AND instrument = ?"
    name: str | None = records(db, named, [plan.label, plan.instrument])[0]["name"]
    return name


def unset_before(db: Database, plan: Plan) -> list[str]:
    """What the backend could not apply in the label's last run."""
    last = "FROM runs WHERE model = ? AND instrument = ? ORDER BY started_at DESC LIMIT 1"
    runs = records(db, last, [plan.label, plan.instrument])
    return [name for run in runs for name in (run["unset"] or "").split(", ") if name]


def providers(db: Database, plan: Plan) -> Counter[str]:
    """How many of the label's rows each host served, over all its runs."""
    served: Counter[str] = Counter()
    for table in {study.table for study in plan.studies}:
        if "served_by" in table.column_names:
            counts = db.execute(
                f"SELECT served_by, count(*) FROM {table.name} "
                "WHERE model = ? AND instrument = ? AND served_by IS NOT NULL GROUP BY ALL",
                [plan.label, plan.instrument],
            )
            served.update(dict(counts.fetchall()))
    return served


def _design_columns(plan: Plan, study: Study) -> Row:
    cells = plan.cells[study]
    return {
        **plan.scope(study),
        "temperature": only({cell.prompts[0].temperature for cell in cells}),
        "max_tokens": only({cell.prompts[0].max_tokens for cell in cells}),
        "early_stop_tokens": max(filter(None, map(_early_stop_tokens, cells)), default=None),
        "preset": study.design.preset,
        "languages": ",".join(dict.fromkeys(cell.key["language"] for cell in cells)),
        "samples": max(cell.samples for cell in cells),
        "dropped": "; ".join(study.dropped()) or None,
        "own_experiences": study.instrument.has_own_experiences or None,
        "instrument_version": study.instrument.manifest.version,
        "instrument_hash": study.instrument.content_hash,
    }


def _prompt_rows(edit: Edit, plan: Plan, study: Study) -> Iterator[Row]:
    scope = plan.scope(study)
    earlier = f"FROM prompts WHERE {' AND '.join(f'{name} = ?' for name in scope)}"
    planned = {
        row["prompt_id"]: row["samples"] for row in records(edit.db, earlier, [*scope.values()])
    }
    for cell in plan.cells[study]:
        yield {
            **cell.key,
            **cell.facts,
            **scope,
            "prompt_id": cell.id,
            "language": cell.key["language"],
            "prompt_hash": cell.prompt_hash,
            "temperature": cell.prompts[0].temperature,
            "max_tokens": cell.prompts[0].max_tokens,
            "early_stop_tokens": _early_stop_tokens(cell),
            "samples": max(cell.samples, planned.get(cell.id, 0)),
        }


def _wording_rows(cell: Cell) -> Iterator[Row]:
    for part, messages in enumerate([*cell.openings, *((user_turn(t),) for t in cell.later_turns)]):
        for position, message in enumerate(messages):
            yield {"part": part, "position": position, **message._asdict()}


def _early_stop_tokens(cell: Cell) -> int | None:
    early_stop = cell.prompts[0].early_stop
    return early_stop.tokens if early_stop else None


def only(values: set[Value]) -> Value:
    """A setting that varies within a study is found in `prompts` instead."""
    return next(iter(values)) if len(values) == 1 else None


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
