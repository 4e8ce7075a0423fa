"""Which of the probes' many curves a page draws."""

from collections.abc import Sequence

from wellbeing.presentation.results import group
from wellbeing.store.database import Record


def first_curves(rows: Sequence[Record], *fields: str) -> list[Record]:
    """Each model's rows for its first value of these fields. A table has the others."""
    by_model = group(rows, "model", "instrument").values()
    return [row for own in by_model for row in next(iter(group(own, *fields).values()))]
