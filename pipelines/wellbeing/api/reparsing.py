"""Rereading every stored reply."""

from wellbeing.runner.reparsing import reparse_tables
from wellbeing.store.editing import editing
from wellbeing.studies.catalog import runnable
from wellbeing.workspace import StrPath, open_workspace


def reparse(workspace: StrPath = ".") -> int:
    """Return how many rows were read differently. The replies themselves never change."""
    with editing(open_workspace(workspace)) as edit:
        return reparse_tables(edit, runnable().values())
