"""What every importer does with what it has read: store all of it with credit, or none."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from wellbeing.errors import WellbeingError
from wellbeing.store.database import records
from wellbeing.store.declaration import Row
from wellbeing.store.descriptor import file_hash
from wellbeing.store.editing import Edit
from wellbeing.store.kinds import MODELS, SOURCES
from wellbeing.vocabulary import Origin


def checksum(files: Iterable[Path]) -> str:
    """Of the files' contents, wherever they lie and in whichever order they were read."""
    return hashlib.sha256("".join(sorted(map(file_hash, files))).encode()).hexdigest()


def credit(edit: Edit, source: Row, instrument: str, models: Iterable[str], origin: Origin) -> None:
    """Record a row of `sources`, and the models that came from it.

    Rows that were measured here are never mixed with others', and a model that already has
    imported rows is not demoted by its published figures.
    """
    of_instrument = records(edit.db, "FROM models WHERE instrument = ?", [instrument])
    known = {row["model"]: row["origin"] for row in of_instrument}
    names = set(models)
    if clash := sorted(name for name in names if known.get(name) == Origin.MEASURED):
        raise WellbeingError(
            f"{clash[0]} was measured here on {instrument}, and the import has a model of that "
            "name. Import into another workspace, or `wellbeing remove` it."
        )
    if origin is Origin.PUBLISHED:
        names = {name for name in names if known.get(name) != Origin.IMPORTED}
    credited = {"instrument": instrument, "origin": origin, "source_id": source["source_id"]}
    edit.upsert(SOURCES, [source])
    edit.upsert(MODELS, [{"model": name, **credited} for name in names])
