"""Rereading every stored reply."""

from wellbeing.api.catalog import REREADINGS
from wellbeing.studies.reparsing import reread
from wellbeing.workspace.editing import editing
from wellbeing.workspace.opening import StrPath, open_workspace


def reparse(workspace: StrPath = ".") -> int:
    """Return how many rows were read differently. The replies themselves never change."""
    with editing(open_workspace(workspace)) as edit:
        return sum(reread(edit, rereading) for rereading in REREADINGS)
