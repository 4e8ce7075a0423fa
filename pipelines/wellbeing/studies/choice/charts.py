"""The chart of the share that continues, for one model."""

from collections.abc import Sequence

import altair as alt

from wellbeing.presentation.drawing import shares_by_valence
from wellbeing.presentation.results import group
from wellbeing.store.database import Record

MOST_INVALID_DRAWN = 0.5


def drawable(rows: Sequence[Record]) -> list[Record]:
    """Whole languages, since a missing bar beside a drawn one would read as a share of 0."""
    return [
        row
        for rates in group(rows, "model", "instrument", "language").values()
        if all(rate["invalid_rate"] <= MOST_INVALID_DRAWN for rate in rates)
        for row in rates
    ]


def continuing(rows: Sequence[Record]) -> alt.TopLevelMixin:
    return shares_by_valence(rows, "continue_rate", "Valid answers that continue")
