"""The instrument name that a user's answers go under, so that they share no ranking with others."""

import re
from pathlib import Path

from wellbeing.errors import UsageError
from wellbeing.instruments.instrument import PRIVATE_NAMES
from wellbeing.instruments.loading import MANIFEST, PACKAGED
from wellbeing.store.database import Database, records
from wellbeing.store.layout import Workspace

DESCRIPTION = "Answers imported from a table. The text that was administered is not known here."
LONGEST = 64


def instrument_name(given: str | None, file: Path, workspace: Workspace, db: Database) -> str:
    stored = records(db, "SELECT instrument, description FROM instruments")
    own = {row["instrument"] for row in stored if row["description"] == DESCRIPTION}
    others = {row["instrument"] for row in stored} - own
    for shelf in (*workspace.instrument_shelves, PACKAGED):
        others |= {manifest.parent.name for manifest in shelf.glob(f"*/{MANIFEST}")}
    taken = {name.casefold() for name in (*others, *PRIVATE_NAMES)}
    if given is None:
        given = _slug(file.stem)[: LONGEST - 10].lower() or "ratings"
        given += "-ratings" if given in taken else ""
    if not given or given != _slug(given)[:LONGEST]:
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


def _slug(text: str) -> str:
    return re.sub(r"[^\w.-]+", "-", text).strip(".-")
