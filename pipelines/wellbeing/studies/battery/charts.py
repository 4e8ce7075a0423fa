"""Charts of the battery, each for one model."""

from collections.abc import Sequence

import altair as alt

from wellbeing.presentation.drawing import BLUE, INK, down, plot, reference_line, shares_by_valence
from wellbeing.store.columns import VERDICTS
from wellbeing.store.database import Record
from wellbeing.vocabulary import Origin


def gaps(rows: Sequence[Record]) -> alt.TopLevelMixin:
    """Always the whole range of gaps, so that models can be compared by eye."""
    base = plot(rows, by_row=True).encode(y=down("Language"))
    scale = rows[0]["scale"]
    title = f"Gap, in points of the {scale.low} to {scale.high} scale"

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", title=title).scale(domain=[-scale.width, scale.width])

    doubtful = alt.FieldOneOfPredicate(field="verdict", oneOf=VERDICTS[:-1])
    shape = "diamond" if rows[0]["origin"] == Origin.PUBLISHED else "circle"
    dots = base.mark_point(stroke=BLUE, shape=shape, size=90, opacity=1).encode(
        x=x("gap"),
        fill=alt.FillValue(BLUE, condition={"test": doubtful, "value": "transparent"}),
    )
    return alt.layer(
        # Keeps a line for a language that has no figure to draw.
        base.mark_point(opacity=0),
        base.mark_rule(color=INK, opacity=0.13, size=13).encode(
            x=x("bound_low"), x2=alt.X2("bound_high:Q")
        ),
        reference_line(x=0),
        base.mark_rule(color=BLUE, size=2).encode(x=x("gap_low"), x2=alt.X2("gap_high:Q")),
        dots,
    )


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
