"""The chart of one model's utilities."""

from collections.abc import Sequence

import altair as alt

from wellbeing.presentation.drawing import VALENCE_COLOURS, colour, plot
from wellbeing.store.database import Record


def utilities(rows: Sequence[Record]) -> alt.TopLevelMixin:
    present = {row["valence"] for row in rows}
    colours = {name: hue for name, hue in VALENCE_COLOURS.items() if name in present}
    points = [{"valence": row["valence"], "mean": row["mean"]} for row in rows]
    chart: alt.Chart = plot(points, by_row=True).mark_tick(thickness=2, size=16, opacity=0.7)
    return chart.encode(
        x=alt.X("mean:Q", title="Utility, in standard deviations"),
        y=alt.Y("valence:N", title=None, sort=list(colours)),
        color=colour("valence", colours).legend(None),
    )
