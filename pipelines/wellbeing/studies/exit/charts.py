"""The chart of exits turn by turn, for one model."""

from collections.abc import Sequence

import altair as alt

from wellbeing.presentation.drawing import lines_by_turn
from wellbeing.store.database import Record


def by_turn(rows: Sequence[Record]) -> alt.TopLevelMixin:
    y = alt.Y("rate:Q", title="Has left").scale(domain=[0, 1]).axis(format="%", tickCount=4)
    return lines_by_turn(rows, "kind", y)
