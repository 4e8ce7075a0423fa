"""Deleting a model's rows, which must not happen under a run that is adding to them."""

import hashlib
from collections.abc import Iterator
from contextlib import closing, contextmanager

from filelock import ReadWriteLock, Timeout

from wellbeing.errors import WellbeingError
from wellbeing.tables.catalog import TABLES
from wellbeing.tables.records import SOURCES
from wellbeing.workspace.database import connect, records
from wellbeing.workspace.editing import editing
from wellbeing.workspace.layout import Workspace, make_untracked

_OF_MODEL = "model = ? AND instrument = coalesce(?, instrument)"
_MODEL_TABLES = [table for table in TABLES.values() if "model" in table.column_names]


@contextmanager
def kept_from_removal(workspace: Workspace, model: str) -> Iterator[None]:
    with closing(_model_lock(workspace, model)) as lock, lock.read_lock():
        yield


def rows_of(workspace: Workspace, model: str, instrument: str | None = None) -> dict[str, int]:
    """How many rows each table holds of a model, which must be there."""
    with closing(connect(workspace)) as db:
        counts = {
            table.name: records(
                db, f"SELECT count(*) AS n FROM {table.name} WHERE {_OF_MODEL}", [model, instrument]
            )[0]["n"]
            for table in _MODEL_TABLES
        }
    if not any(counts.values()):
        raise WellbeingError(
            f"{workspace.root} has no rows of {model!r}. `wellbeing status` lists its models."
        )
    return {name: rows for name, rows in counts.items() if rows}


def remove_model(workspace: Workspace, model: str, instrument: str | None = None) -> None:
    try:
        with (
            closing(_model_lock(workspace, model)) as lock,
            lock.write_lock(blocking=False),
            editing(workspace) as edit,
        ):
            for table in _MODEL_TABLES:
                edit.delete(table, _OF_MODEL, [model, instrument])
            edit.delete(SOURCES, "NOT EXISTS (FROM models m WHERE m.source_id = sources.source_id)")
    except Timeout as error:
        raise WellbeingError(f"{model} is being measured. Stop that run first.") from error


def _model_lock(workspace: Workspace, model: str) -> ReadWriteLock:
    folder = make_untracked(workspace.private) / "models"
    folder.mkdir(exist_ok=True)
    return ReadWriteLock(folder / hashlib.sha256(model.encode()).hexdigest(), is_singleton=False)
