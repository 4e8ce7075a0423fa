"""Charts of the battery."""

import math
from collections.abc import Sequence

import altair as alt

from wellbeing.presentation.drawing import BLUE, down, estimates, is_robust, plot, shares_by_valence
from wellbeing.store.database import Record


def gaps(rows: Sequence[Record]) -> alt.TopLevelMixin:
    """Always up to the largest gap that the scale allows, so that charts can be compared."""
    scale = rows[0]["scale"]
    ends = [row[name] or 0 for row in rows for name in ("gap", "gap_low", "bound_low")]
    lowest = max(-scale.width, min(-scale.width / 6, math.floor(min(ends))))
    x = alt.X(title=f"Gap, in points of the {scale.low} to {scale.high} scale")
    x = x.scale(domain=[lowest, scale.width], clamp=True).axis(tickCount=7)
    return estimates(rows, "gap", x, is_firm=is_robust)


def missing_answers(rows: Sequence[Record]) -> alt.TopLevelMixin:
    return shares_by_valence(rows, "missing_rate", "Trials without a rating")


def answers(rows: Sequence[Record]) -> alt.TopLevelMixin:
    chart: alt.Chart = plot(rows, by_row=True).mark_circle(opacity=0.85)
    return chart.encode(
        x=alt.X("level:O", title="Rating").axis(labelAngle=0),
        y=down("Language"),
        size=alt.Size("share:Q", scale=alt.Scale(domain=[0, 1], range=[0, 420]), legend=None),
        color=alt.ColorValue(BLUE),
    )
