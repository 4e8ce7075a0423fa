"""Looking at a workspace without changing its data."""

from wellbeing.results.views import definitions
from wellbeing.store import database
from wellbeing.studies.catalog import FOLDERS
from wellbeing.workspace import StrPath, open_workspace


def connect(workspace: StrPath = ".") -> database.Database:
    """A DuckDB connection with every table, view and macro."""
    db = database.connect(open_workspace(workspace))
    return db.execute(definitions(FOLDERS))


def validate(workspace: StrPath = ".", *, full: bool = False) -> int:
    """Check the package and return how many tables it has; raise `WellbeingError` if invalid."""
    from wellbeing.store.validation import validate_package  # Frictionless is slow to import.

    return validate_package(open_workspace(workspace), full=full)
