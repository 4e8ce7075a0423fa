"""Forgetting runs that stored nothing, so that a mistyped setting doesn't claim a label."""

from collections.abc import Mapping
from contextlib import suppress

from wellbeing.tables.declaration import Table
from wellbeing.tables.records import PROMPTS, RUNS
from wellbeing.workspace.database import Database, reading, records
from wellbeing.workspace.editing import editing
from wellbeing.workspace.layout import Workspace
from wellbeing.workspace.removal import BeingMeasuredError, delete_rows, no_run_of

_OF_LABEL = "model = ? AND instrument = ?"


def withdraw_empty_runs(workspace: Workspace, model: str, studies: Mapping[str, Table]) -> None:
    """Does nothing while another run has the label, since its rows may be on their way."""
    with suppress(BeingMeasuredError), no_run_of(workspace, model):
        with reading(workspace) as db:
            empty = _empty_runs(db, model, studies)
        if not empty:
            return
        with editing(workspace) as edit:
            for instrument, study in empty:
                label = [model, instrument]
                for table in (RUNS, PROMPTS):
                    edit.delete(table, f"{_OF_LABEL} AND study = ?", [*label, study])
                if not records(edit.db, f"FROM runs WHERE {_OF_LABEL} LIMIT 1", label):
                    delete_rows(edit, model, instrument)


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
            f"SELECT 1 FROM {studies[study].name} WHERE {_OF_LABEL} AND study = ? LIMIT 1",
            [model, instrument, study],
        )
    ]
