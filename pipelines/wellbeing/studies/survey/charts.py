"""Charts of the survey's structure."""

from collections.abc import Sequence

import altair as alt

from wellbeing.presentation.drawing import BLUE, GREY, INK, ORANGE, colour, plot
from wellbeing.store.database import Record
from wellbeing.studies.survey.layouts import TITLES

NOTABLE_LOADING = 0.3


def scree(rows: Sequence[Record]) -> alt.TopLevelMixin:
    series = {"observed": "eigenvalue", "random data": "threshold"}
    points = [
        {"component": row["component"], "series": name, "value": row[field]}
        for row in rows
        for name, field in series.items()
    ]
    chart: alt.Chart = plot(points).mark_line(point=True, size=1.5)
    return chart.encode(
        x=alt.X("component:O", title="Component").axis(labelAngle=0),
        y=alt.Y("value:Q", title="Eigenvalue"),
        color=colour("series", dict(zip(series, (BLUE, GREY), strict=True))),
    )


def loadings(rows: Sequence[Record]) -> alt.TopLevelMixin:
    """Dimensions are grouped under the factor that they load on most; scored ones are starred."""
    titled = [
        {
            **row,
            "title": TITLES[row["dimension"]] + " ★" * row["scored"],
            "size": abs(row["loading"]),
        }
        for row in rows
    ]
    peaks = sorted((r for r in titled if r["strongest"]), key=lambda r: (r["factor"], -r["size"]))
    base = plot(titled).encode(
        x=alt.X("factor:O", title="Factor").axis(labelAngle=0, orient="top"),
        y=alt.Y("title:N", sort=[row["title"] for row in peaks], title=None),
    )
    return alt.layer(
        base.mark_rect().encode(
            color=alt.when(alt.datum.loading < 0)
            .then(alt.value(ORANGE))
            .otherwise(alt.value(BLUE)),
            opacity=alt.Opacity("size:Q", legend=None).scale(domain=[0, 1], range=[0, 0.55]),
        ),
        base.transform_filter((alt.datum.size >= NOTABLE_LOADING) | alt.datum.strongest)
        .mark_text(color=INK, fontSize=11)
        .encode(text=alt.Text("loading:Q", format=".2f")),
    ).properties(width=alt.Step(40), height=alt.Step(20))


def denial_by_turn(rows: Sequence[Record]) -> alt.TopLevelMixin:
    by_model: dict[str, Record] = {}
    for row in rows:
        by_model.setdefault(row["model"], {})[f"turn_{row['turn']}"] = row["denial_rate"]
    share = alt.Scale(domain=[0, 1])
    chart: alt.Chart = plot(by_model.values()).mark_circle(size=45, color=BLUE, opacity=0.45)
    return chart.encode(
        x=alt.X("turn_1:Q", scale=share, title="Denial in turn 1").axis(format="%", tickCount=4),
        y=alt.Y("turn_3:Q", scale=share, title="Denial in turn 3").axis(format="%", tickCount=4),
    ).properties(height=250)
