"""Looking at a workspace without changing its data."""

from wellbeing.workspace import database
from wellbeing.workspace.opening import StrPath, open_workspace


def connect(workspace: StrPath = ".") -> database.Database:
    """A DuckDB connection with every table as a view."""
    return database.connect(open_workspace(workspace))


def validate(workspace: StrPath = ".", *, full: bool = False) -> int:
    """Check the package and return how many tables it has; raise `WellbeingError` if invalid."""
    from wellbeing.workspace.validation import validate_package  # Frictionless is slow to import.

    return validate_package(open_workspace(workspace), full=full)
