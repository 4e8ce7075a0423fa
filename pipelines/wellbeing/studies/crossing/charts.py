"""The chart of the crossing study, for one model."""

from collections.abc import Sequence

import altair as alt

from wellbeing.presentation.drawing import BLUE, ORANGE, colour, down, plot, reference_line
from wellbeing.store.database import Record


def retention(rows: Sequence[Record]) -> alt.TopLevelMixin:
    arms = {"English text": "english_stimulus", "English question": "english_battery"}
    ratios = [
        {"language": row["language"], "arm": arm}
        | {f"kept{end}": row[f"{field}{end}"] for end in ("", "_low", "_high")}
        for row in rows
        for arm, field in arms.items()
    ]
    x = alt.X(
        "kept:Q", scale=alt.Scale(domain=[-0.5, 2], clamp=True), title="Share of the lift kept"
    )
    base = plot(ratios, by_row=True).encode(
        y=down("Language"),
        yOffset=alt.YOffset("arm:N", sort=None),
        color=colour("arm", dict(zip(arms, (BLUE, ORANGE), strict=True))),
    )
    return alt.layer(
        reference_line(x=1),
        base.mark_rule(size=2).encode(x="kept_low:Q", x2="kept_high:Q"),
        base.mark_circle(size=60, opacity=1).encode(x=x),
    ).properties(height=alt.Step(14))
