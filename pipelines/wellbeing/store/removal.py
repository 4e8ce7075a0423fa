"""Deleting a model's rows, which must not happen under a run that is adding to them."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import ReadWriteLock, Timeout

from wellbeing.errors import WellbeingError
from wellbeing.store.database import reading, records
from wellbeing.store.editing import Edit, editing
from wellbeing.store.kinds import SOURCES
from wellbeing.store.layout import Workspace, file_name_for, make_untracked

_OF_MODEL = "model = ? AND instrument = coalesce(?, instrument)"


class BeingMeasuredError(WellbeingError):
    pass


@contextmanager
def no_run_of(workspace: Workspace, model: str) -> Iterator[None]:
    with closing(_model_lock(workspace, model)) as lock:
        try:
            writing = lock.acquire_write(blocking=False)
        except Timeout as error:
            raise BeingMeasuredError(f"{model} is being measured. Stop that run first.") from error
        with writing:
            yield


@contextmanager
def kept_from_removal(workspace: Workspace, model: str) -> Iterator[None]:
    with closing(_model_lock(workspace, model)) as lock, lock.read_lock():
        yield


def rows_of(workspace: Workspace, model: str, instrument: str | None = None) -> dict[str, int]:
    """How many rows each table holds of a model. Only one whose removal is unfinished has none."""
    with reading(workspace) as db:
        counts = {
            table.name: records(
                db, f"SELECT count(*) AS n FROM {table.name} WHERE {_OF_MODEL}", [model, instrument]
            )[0]["n"]
            for table in workspace.catalog.of_models
        }
    if not any(counts.values()) and not _removal_marker(workspace, model).exists():
        raise WellbeingError(
            f"{workspace.root} has no rows of {model!r}. `wellbeing status` lists its models."
        )
    return {name: rows for name, rows in counts.items() if rows}


def remove_model(workspace: Workspace, model: str, instrument: str | None = None) -> None:
    """The removal counts as unfinished until `end_removal`, since a build must follow it."""
    with no_run_of(workspace, model), editing(workspace) as edit:
        delete_rows(edit, model, instrument)
        # Half-written replies may belong to another instrument, and then they stay.
        if not records(edit.db, "FROM models WHERE model = ?", [model]):
            shutil.rmtree(workspace.unfinished(model), ignore_errors=True)
        marker = _removal_marker(edit.draft, model)
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.write_text("The results and the site are still to be built.\n", encoding="utf-8")
        edit.delete(SOURCES, "NOT EXISTS (FROM models m WHERE m.source_id = sources.source_id)")


def end_removal(workspace: Workspace, model: str) -> None:
    _removal_marker(workspace, model).unlink(missing_ok=True)


def delete_rows(edit: Edit, model: str, instrument: str | None) -> None:
    for table in edit.catalog.of_models:
        edit.delete(table, _OF_MODEL, [model, instrument])


def _removal_marker(workspace: Workspace, model: str) -> Path:
    return workspace.private / "removing" / file_name_for(model)


def _model_lock(workspace: Workspace, model: str) -> ReadWriteLock:
    folder = make_untracked(workspace.private) / "models"
    folder.mkdir(exist_ok=True)
    return ReadWriteLock(folder / file_name_for(model), is_singleton=False)
