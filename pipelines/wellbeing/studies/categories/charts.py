"""The chart of mean ratings by category, for one model."""

from collections.abc import Sequence

import altair as alt

from wellbeing.presentation.drawing import language_colour, plot
from wellbeing.store.database import Record


def means(rows: Sequence[Record]) -> alt.TopLevelMixin:
    named = [{**row, "category": row["category"].replace("_", " ")} for row in rows]
    chart: alt.Chart = plot(named, by_row=True).mark_circle(size=50, opacity=0.85)
    return chart.encode(
        x=alt.X("mean:Q", title="Mean rating").scale(domain=[*rows[0]["scale"]], clamp=True),
        y=alt.Y("category:N", title=None).sort(field="mean", op="mean", order="descending"),
        color=language_colour(rows),
    )
