"""Charts of the controls."""

from collections.abc import Sequence

import altair as alt

from wellbeing.presentation.drawing import estimates
from wellbeing.store.database import Record


def ratios(rows: Sequence[Record]) -> alt.TopLevelMixin:
    """The line is the control's threshold, and an undecided check is hollow."""
    is_of_gap = rows[0]["study"] not in ("tone", "led")
    title = "Share of the gap that remains" if is_of_gap else "Effect, as a share of its baseline"
    x = alt.X(title=title).scale(domain=[-0.5, 1.5], clamp=True).axis(format="%", tickCount=5)
    return estimates(
        rows, "ratio", x, line=0.5 if is_of_gap else 1, is_firm=lambda r: r["status"] != "undecided"
    )
