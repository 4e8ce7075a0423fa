"""Charts of the activation probes, each for one model and task."""

from collections.abc import Sequence

import altair as alt

from wellbeing.presentation.drawing import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    colour,
    language_colour,
    plot,
    reference_line,
)
from wellbeing.store.database import Record

DEPTH = alt.X("depth:Q", scale=alt.Scale(domain=[0, 1]), title="Depth").axis(
    format="%", tickCount=5
)
DIRECTION_COLOURS = {"local": BLUE, "english": ORANGE, "random": GREY}
CONDITION_COLOURS = {"same item": BLUE, "same valence": GREEN, "opposite valence": ORANGE}


def auc(rows: Sequence[Record]) -> alt.TopLevelMixin:
    return _by_layer(rows, "auc", "Held-out AUC", [0, 1])


def cosine(rows: Sequence[Record]) -> alt.TopLevelMixin:
    return _by_layer(rows, "cosine", "Cosine, on disjoint halves", [-1, 1])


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


def _by_layer(
    rows: Sequence[Record], field: str, title: str, domain: list[float]
) -> alt.TopLevelMixin:
    """A line for each language, over the range that shuffled valences give."""
    base = plot(rows).encode(x=DEPTH)
    hue = language_colour(rows)
    y = alt.Y(f"{field}:Q", scale=alt.Scale(domain=domain, clamp=True), title=title)
    return alt.layer(
        base.mark_area(color=INK, opacity=0.1).encode(
            y=f"min({field}_null_low):Q", y2=f"max({field}_null_high):Q"
        ),
        base.mark_line(size=1, strokeDash=[2, 3]).encode(y="ceiling:Q", color=hue),
        base.mark_line(size=1.75).encode(y=y, color=hue),
    )


def _curves(
    rows: Sequence[Record], x: alt.X, field: str, title: str, hue: alt.Color
) -> alt.LayerChart | alt.FacetChart:
    base = plot(rows).encode(x=x, color=hue)
    return alt.layer(
        reference_line(y=0),
        base.mark_area(opacity=0.15).encode(y=f"{field}_low:Q", y2=f"{field}_high:Q"),
        base.mark_line(size=1.75, point=True).encode(y=alt.Y(f"{field}:Q", title=title)),
    )
