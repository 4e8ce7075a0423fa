"""Forgetting runs that stored nothing, so that a mistake neither claims a label nor spoils it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from wellbeing.runner import staged
from wellbeing.runner.plan import Plan
from wellbeing.store.database import Database, Record, reading, records
from wellbeing.store.declaration import Table
from wellbeing.store.editing import editing
from wellbeing.store.layout import Workspace
from wellbeing.store.records import PROMPTS, RUNS
from wellbeing.store.removal import BeingMeasuredError, delete_rows, no_run_of

_OF_LABEL = "model = ? AND instrument = ?"
_OF_STUDY = f"{_OF_LABEL} AND study = ?"


class Snapshot(NamedTuple):
    """What one of a label's studies has planned and stored."""

    prompts: list[Record]
    runs: list[Record]
    stored: int


# By model, instrument and study.
Snapshots = dict[tuple[str, str, str], Snapshot]


def prepare_withdrawal(workspace: Workspace, plan: Plan) -> Callable[[], None]:
    """Call this before a run. Call what it returns if the run fails."""
    # A staged study's design is also kept outside `prompts`, so it can't be put back.
    asked = {study.name: study.table for study in plan.without(staged.studies_of(plan)).studies}
    before = _snapshots(workspace, plan.label, asked)

    def withdraw() -> None:
        withdraw_empty_runs(workspace, plan)
        _withdraw_empty_extensions(workspace, plan.label, asked, before)

    return withdraw


def _snapshots(workspace: Workspace, model: str, studies: Mapping[str, Table]) -> Snapshots:
    with reading(workspace) as db:
        planned = db.execute(
            "SELECT DISTINCT model, instrument, study FROM prompts WHERE model = ?", [model]
        ).fetchall()
        return {key: _snapshot(db, key, studies[key[2]]) for key in planned if key[2] in studies}


def _withdraw_empty_extensions(
    workspace: Workspace, model: str, studies: Mapping[str, Table], before: Snapshots
) -> None:
    """Put back the plan of each study that has grown since `before` without gaining a row.

    Planned trials count as missing, so a larger design that was never answered would make a
    finished measurement insufficient.
    """
    with suppress(BeingMeasuredError), no_run_of(workspace, model):
        grown = [
            key
            for key, now in _snapshots(workspace, model, studies).items()
            if (then := before.get(key))
            and now.stored == then.stored
            and now.prompts != then.prompts
        ]
        if not grown:
            return
        with editing(workspace) as edit:
            for key in grown:
                for table, rows in ((RUNS, before[key].runs), (PROMPTS, before[key].prompts)):
                    edit.delete(table, _OF_STUDY, key)
                    edit.upsert(table, rows)


def withdraw_empty_runs(workspace: Workspace, plan: Plan) -> None:
    """Does nothing while another run has the label, since its rows may be on their way."""
    model, studies = plan.label, {study.name: study.table for study in plan.known}
    with suppress(BeingMeasuredError), no_run_of(workspace, model):
        with reading(workspace) as db:
            empty = _empty_runs(db, model, studies)
        if not empty:
            return
        with editing(workspace) as edit:
            for instrument, study in empty:
                label = [model, instrument]
                for table in (RUNS, PROMPTS):
                    edit.delete(table, _OF_STUDY, [*label, study])
                if not records(edit.db, f"FROM runs WHERE {_OF_LABEL} LIMIT 1", label):
                    delete_rows(edit, model, instrument)


def _snapshot(db: Database, key: tuple[str, str, str], table: Table) -> Snapshot:
    count = f"SELECT count(*) AS stored FROM {table.name} WHERE {_OF_STUDY}"
    return Snapshot(
        prompts=records(db, f"FROM prompts WHERE {_OF_STUDY} ORDER BY replicate, prompt_id", key),
        runs=records(db, f"FROM runs WHERE {_OF_STUDY}", key),
        stored=records(db, count, key)[0]["stored"],
    )


def _empty_runs(db: Database, model: str, studies: Mapping[str, Table]) -> list[tuple[str, str]]:
    recorded = db.execute(
        "SELECT DISTINCT instrument, study FROM runs JOIN models USING (model, instrument) "
        "WHERE model = ? AND origin = 'measured'",
        [model],
    ).fetchall()
    return [
        (instrument, study)
        for instrument, study in recorded
        if study in studies
        and not records(
            db,
            f"SELECT 1 FROM {studies[study].name} WHERE {_OF_STUDY} LIMIT 1",
            [model, instrument, study],
        )
    ]
