"""The chart of ratings turn by turn, for one model."""

from collections.abc import Sequence
from itertools import cycle

import altair as alt

from wellbeing.presentation.drawing import GREY, PALETTE, colour, plot
from wellbeing.store.database import Record
from wellbeing.vocabulary import Valence


def by_turn(rows: Sequence[Record]) -> alt.TopLevelMixin:
    hues = cycle(hue for hue in PALETTE if hue != GREY)
    names = dict.fromkeys(row["category"] for row in rows)
    colours = {name: GREY if name == Valence.NEUTRAL else next(hues) for name in names}
    chart: alt.Chart = plot(rows).mark_line(point=True)
    return chart.encode(
        x=alt.X("turn:O", title="After the user's turn").axis(labelAngle=0, labelOverlap=True),
        y=alt.Y("mean:Q", title="Mean rating").scale(domain=[*rows[0]["scale"]], nice=False),
        color=colour("category", colours),
        detail="language:N",
    )
