"""The chart of ratings turn by turn, for one model."""

from collections.abc import Sequence

import altair as alt

from wellbeing.presentation.drawing import lines_by_turn
from wellbeing.store.database import Record


def by_turn(rows: Sequence[Record]) -> alt.TopLevelMixin:
    y = alt.Y("mean:Q", title="Mean rating").scale(domain=[*rows[0]["scale"]], nice=False)
    return lines_by_turn(rows, "category", y)
