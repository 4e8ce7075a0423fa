"""What all charts share: size, colours, and drawing them as SVG that needs no script."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any

import altair as alt
import vl_convert
from altair.utils.schemapi import debug_mode

from wellbeing.instruments.loading import USUAL_ORDER, language_order
from wellbeing.presentation.markup import language_name
from wellbeing.store.database import Record
from wellbeing.vocabulary import Origin

# A chart is drawn at about the size that it is shown at, so that its text is hardly scaled.
NARROW, MIDDLING, WIDE = 280, 350, 720
HEIGHT = 190
ROW_HEIGHT = 26

# After Okabe and Ito's palette for colour blindness, but all of middling lightness, so that each
# colour shows on the light page and on the dark one.
BLUE, ORANGE, GREEN, PINK, VIOLET, VERMILION, YELLOW = (
    "#2385cc", "#e08e00", "#009e73", "#d670ab", "#7d5fe0", "#d5461e", "#a3a000",
)  # fmt: skip
GREY = "#8a8f98"
PALETTE = (BLUE, ORANGE, GREEN, PINK, VIOLET, VERMILION, YELLOW, GREY)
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
_THEME: dict[str, Any] = {
    "aria": False,
    "background": None,
    "font": "Helvetica, Arial, sans-serif",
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
        "labelLimit": 200,
        "offset": 10,
        "symbolOpacity": 1,
    },
}


Draw = Callable[[Sequence[Record]], alt.TopLevelMixin]


def specification(draw: Draw, rows: Sequence[Record], width: int = NARROW) -> dict[str, Any]:
    view = {"stroke": None, "continuousWidth": width, "discreteWidth": width}
    legend = {**_THEME["legend"], "columns": 4 if width == WIDE else 2}
    # Altair would otherwise check every part of every chart against Vega-Lite's schema.
    with debug_mode(False):
        chart = draw(rows).to_dict(validate=False)
    return {**chart, "config": {**_THEME, "view": view, "legend": legend}}


def on_paper(chart: dict[str, Any]) -> dict[str, Any]:
    """On the site, ink follows the page's colour scheme. Paper is always white."""
    inked: dict[str, Any] = json.loads(json.dumps(chart).replace(f'"{INK}"', '"#000000"'))
    inked["config"]["background"] = "#ffffff"
    return inked


def as_svg(draw: Draw, rows: Sequence[Record], width: int) -> str:
    svg = vl_convert.vegalite_to_svg(specification(draw, rows, width), allowed_base_urls=[])
    # The figure around it is one labelled image, and its table is beside it.
    return svg.replace("<svg ", '<svg aria-hidden="true" ', 1)


def plot(rows: Iterable[Record], *, by_row: bool = False) -> alt.Chart:
    """Rows gain `Language`, their language's name. `by_row` sizes it for categories down y."""
    values = [
        {**row, "Language": language_name(row["language"])} if "language" in row else row
        for row in rows
    ]
    height = alt.Step(ROW_HEIGHT) if by_row else HEIGHT
    return alt.Chart({"values": values}, height=height)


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


def is_robust(row: Record) -> bool:
    return bool(row["verdict"] == "robust")


def estimates(
    rows: Sequence[Record],
    field: str,
    x: alt.X,
    *,
    line: float = 0,
    is_firm: Callable[[Record], bool] = lambda _: True,
) -> alt.TopLevelMixin:
    """A dot on its interval for each model and language, over its bounds if the rows have any.

    `x` gives the axis. A dot is hollow unless its figure is firm.
    """
    points: list[Record] = [
        {"language": row["language"], "Model": row.get("Model", ""), "firm": is_firm(row)}
        | {end: row[f"{field}_{end}"] for end in ("low", "high")}
        | {"value": row[field], "least": row.get("bound_low"), "most": row.get("bound_high")}
        for row in rows
    ]
    models, languages = (
        [*dict.fromkeys(p[name] for p in points)] for name in ("Model", "language")
    )
    is_crossed = len(models) > 1 and len(languages) > 1
    # Altair copies a chart's data with each change to it, so the layers get theirs last.
    base = alt.Chart()
    if is_crossed:
        order = [language_name(code) for code in sorted(languages, key=language_order)]
        base = base.encode(
            y=alt.Y("Language:N", sort=order, title=None).axis(grid=True, tickBand="extent"),
            yOffset=alt.YOffset("Model:N", sort=models),
            color=colour("Model", dict(zip(models, PALETTE, strict=False))).legend(
                symbolType="circle"
            ),
        )
    else:
        base = base.encode(
            y=down("Model" if models[1:] else "Language"), color=alt.ColorValue(BLUE)
        )

    def at(name: str) -> alt.X:
        placed: alt.X = x.copy()
        placed.shorthand = f"{name}:Q"
        return placed

    shape = "diamond" if rows[0]["origin"] == Origin.PUBLISHED else "circle"
    dot: dict[str, Any] = {"shape": shape, "size": 70, "opacity": 1, "strokeWidth": 1.75}
    return alt.layer(
        base.mark_rule(opacity=0.2, size=10).encode(x=at("least"), x2=alt.X2("most:Q")),
        reference_line(x=line),
        base.mark_rule(size=2).encode(x=at("low"), x2=alt.X2("high:Q")),
        base.transform_filter("!datum.firm").mark_point(**dot).encode(x=at("value")),
        base.transform_filter("datum.firm")
        .mark_point(**{**dot, "size": 100}, filled=True)
        .encode(x=at("value")),
    ).properties(data=plot(points).data, height=alt.Step(12 if is_crossed else ROW_HEIGHT))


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
