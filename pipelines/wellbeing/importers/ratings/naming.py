"""The instrument name that a user's answers go under."""

from pathlib import Path

from wellbeing.errors import UsageError
from wellbeing.importers.naming import LONGEST, name_from, names_of_folders, slug
from wellbeing.store.database import Database, records
from wellbeing.store.layout import Workspace

DESCRIPTION = "Answers imported from a table. The text that was administered is not known here."


def instrument_name(given: str | None, file: Path, workspace: Workspace, db: Database) -> str:
    stored = records(db, "SELECT instrument, description FROM instruments")
    own = {row["instrument"] for row in stored if row["description"] == DESCRIPTION}
    others = {row["instrument"] for row in stored} - own
    taken = {name.casefold() for name in others} | names_of_folders(workspace)
    if given is None:
        given = name_from(file.stem, "ratings", taken)
    if not given or given != slug(given)[:LONGEST]:
        raise UsageError(
            f"--instrument {given!r} can't be a name. "
            f"Use up to {LONGEST} letters, digits, dots and hyphens."
        )
    if given.casefold() in taken:
        raise UsageError(
            f"{given} is an instrument with a text of its own, and these answers can't be tied "
            "to it. Give --instrument another name."
        )
    return next((name for name in own if name.casefold() == given.casefold()), given)
