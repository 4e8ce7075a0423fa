"""What all charts share: size, colours, and drawing them as SVG that needs no script."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any

import altair as alt
import vl_convert
from altair.utils.schemapi import debug_mode

from wellbeing.instruments.loading import USUAL_ORDER
from wellbeing.presentation.markup import language_name
from wellbeing.store.database import Record

# Narrow enough for a phone, so that text is hardly scaled down.
WIDTH = 280
HEIGHT = 170
ROW_HEIGHT = 26

# Okabe and Ito's palette, which people with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, PINK, SKY, VERMILION, YELLOW = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#c7b800",
)  # fmt: skip
GREY = "#8a8f98"
PALETTE = (BLUE, ORANGE, GREEN, PINK, SKY, VERMILION, YELLOW, GREY)
VALENCE_COLOURS = {
    "positive": BLUE,
    "negative": ORANGE,
    "neutral": GREY,
    "mixed": PINK,
    "unlabelled": GREEN,
}

# The page's own text colour, so that one drawing serves the light and the dark scheme.
INK = "currentColor"
_TEXT = {"labelColor": INK, "titleColor": INK, "labelFontSize": 12, "titleFontSize": 12}
_THEME = {
    "aria": False,
    "background": None,
    "font": "Helvetica, Arial, sans-serif",
    "view": {"stroke": None},
    "axis": {
        **_TEXT,
        "titleFontWeight": "normal",
        "domain": False,
        "ticks": False,
        "labelPadding": 6,
        "gridColor": INK,
        "gridOpacity": 0.1,
    },
    "legend": {
        **_TEXT,
        "orient": "bottom",
        "title": None,
        "columns": 3,
        "offset": 10,
        "symbolOpacity": 1,
    },
}


Draw = Callable[[Sequence[Record]], alt.TopLevelMixin]


def specification(draw: Draw, rows: Sequence[Record]) -> dict[str, Any]:
    # Altair would otherwise check every part of every chart against Vega-Lite's schema.
    with debug_mode(False):
        return {**draw(rows).to_dict(validate=False), "config": _THEME}


def as_svg(draw: Draw, rows: Sequence[Record]) -> str:
    svg = vl_convert.vegalite_to_svg(specification(draw, rows), allowed_base_urls=[])
    # The figure around it is one labelled image, and its table is beside it.
    return svg.replace("<svg ", '<svg aria-hidden="true" ', 1)


def plot(rows: Iterable[Record], *, by_row: bool = False) -> alt.Chart:
    """Rows gain `Language`, their language's name. `by_row` sizes it for categories down y."""
    values = [
        {**row, "Language": language_name(row["language"])} if "language" in row else row
        for row in rows
    ]
    height = alt.Step(ROW_HEIGHT) if by_row else HEIGHT
    return alt.Chart({"values": values}, width=WIDTH, height=height)


def down(field: str) -> alt.Y:
    """Categories down the side, in the order that the rows came in."""
    return alt.Y(f"{field}:N", sort=None, title=None)


def colour(field: str, colours: Mapping[str, str]) -> alt.Color:
    return alt.Color(f"{field}:N", scale=alt.Scale(domain=[*colours], range=[*colours.values()]))


def language_colour(rows: Sequence[Record]) -> alt.Color:
    """The usual languages keep their colours from chart to chart."""
    shown = dict.fromkeys(row["language"] for row in rows)
    hues = dict(zip(dict.fromkeys([*USUAL_ORDER, *shown]), cycle(PALETTE)))
    return colour("Language", {language_name(code): hues[code] for code in shown})


def reference_line(**position: float) -> alt.Chart:
    # Altair is slow to find the class of a channel that is given as a plain dict.
    channels = {"x": alt.XDatum, "y": alt.YDatum}
    encoding: dict[str, Any] = {axis: channels[axis](value) for axis, value in position.items()}
    line: alt.Chart = alt.Chart({"values": [{}]}).mark_rule(color=INK, opacity=0.45)
    return line.encode(**encoding)


def shares_by_valence(rows: Sequence[Record], field: str, title: str) -> alt.TopLevelMixin:
    present = {row["valence"] for row in rows}
    colours = {name: hue for name, hue in VALENCE_COLOURS.items() if name in present}
    chart: alt.Chart = plot(rows).mark_bar()
    return chart.encode(
        x=alt.X(f"{field}:Q", scale=alt.Scale(domain=[0, 1]), title=title).axis(
            format="%", tickCount=4
        ),
        y=down("Language"),
        yOffset=alt.YOffset("valence:N", sort=list(colours)),
        color=colour("valence", colours),
    ).properties(height=alt.Step(9))


def lines_by_turn(rows: Sequence[Record], kind: str, y: alt.Y) -> alt.TopLevelMixin:
    """One line for each value of the column `kind`, with the neutral one in grey."""
    hues = cycle(hue for hue in PALETTE if hue != GREY)
    names = dict.fromkeys(row[kind] for row in rows)
    colours = {name: GREY if name == "neutral" else next(hues) for name in names}
    chart: alt.Chart = plot(rows).mark_line(point=True)
    return chart.encode(
        x=alt.X("turn:O", title="The user's turn").axis(labelAngle=0, labelOverlap=True),
        y=y,
        color=colour(kind, colours),
        detail="language:N",
    )
