"""Charts of the activation probes, each for one model."""

from bisect import bisect
from collections.abc import Sequence

import altair as alt

from wellbeing.presentation.drawing import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    colour,
    down,
    plot,
    reference_line,
)
from wellbeing.presentation.markup import language_name
from wellbeing.store.database import Record
from wellbeing.studies.probes.answers import beats_shuffles

DEPTH = alt.X("depth:Q", scale=alt.Scale(domain=[0, 1]), title="Depth").axis(
    format="%", tickCount=5
)
SHADES = (f"{BLUE}55", f"{BLUE}aa", BLUE)
DIRECTION_COLOURS = {"local": BLUE, "english": ORANGE, "random": GREY}
CONDITION_COLOURS = {"same item": BLUE, "same valence": GREEN, "opposite valence": ORANGE}


def auc(rows: Sequence[Record]) -> alt.TopLevelMixin:
    return _by_layer(rows, "auc", (0.8, 0.95))


def cosine(rows: Sequence[Record]) -> alt.TopLevelMixin:
    return _by_layer(rows, "cosine", (0.4, 0.7))


def dose_response(rows: Sequence[Record]) -> alt.TopLevelMixin:
    dose = alt.X("dose:Q", title="Dose, as a share of the activation's length").axis(tickCount=5)
    present = {row["direction"] for row in rows}
    colours = {name: hue for name, hue in DIRECTION_COLOURS.items() if name in present}
    curves = _curves(rows, dose, "change", "Change in the answer", colour("direction", colours))
    chance = plot(row for row in rows if row["random_low"] is not None)
    band = chance.mark_area(color=INK, opacity=0.1)
    return alt.layer(band.encode(x=dose, y="min(random_low):Q", y2="max(random_high):Q"), curves)


def patching(rows: Sequence[Record]) -> alt.TopLevelMixin:
    named = [{**row, "condition": row["condition"].replace("_", " ")} for row in rows]
    hue = colour("condition", CONDITION_COLOURS)
    return _curves(named, DEPTH, "estimate", "Move towards the source", hue)


def _by_layer(rows: Sequence[Record], field: str, floors: Sequence[float]) -> alt.TopLevelMixin:
    """A strip for each language and task. Layers that shuffled valences could match are grey."""
    bands = [f"under {floors[0]}", *(f"from {floor}" for floor in floors)]
    shades = {"within chance": f"{GREY}33"} | dict(zip(bands, SHADES, strict=True))
    cells = [
        {
            "layer": row["layer"],
            "strip": language_name(row["language"]) + ", choosing" * (row["task"] == "choice"),
            "band": bands[bisect(floors, row[field])]
            if beats_shuffles(row, field)
            else "within chance",
        }
        for row in sorted(rows, key=lambda row: row["task"] == "choice")
    ]
    chart: alt.Chart = plot(cells).mark_rect()
    return chart.encode(
        x=alt.X("layer:O", title="Layer").axis(labelAngle=0, labelOverlap=True, labelSeparation=8),
        y=down("strip").scale(paddingInner=0.15),
        color=colour("band", shades),
    ).properties(height=alt.Step(18))


def _curves(
    rows: Sequence[Record], x: alt.X, field: str, title: str, hue: alt.Color
) -> alt.LayerChart | alt.FacetChart:
    base = plot(rows).encode(x=x, color=hue)
    return alt.layer(
        reference_line(y=0),
        base.mark_area(opacity=0.15).encode(y=f"{field}_low:Q", y2=f"{field}_high:Q"),
        base.mark_line(size=1.75, point=True).encode(y=alt.Y(f"{field}:Q", title=title)),
    )
