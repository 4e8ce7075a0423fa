"""The kinds of column that the site's tables are made of."""

import math
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Self
from urllib.parse import urlencode

from markupsafe import Markup

from wellbeing.presentation.markup import decimal, html, language_name, percent
from wellbeing.presentation.naming import Names, language_report
from wellbeing.store.database import Record
from wellbeing.vocabulary import Origin

Range = tuple[float, float]
Wanted = str | Sequence[str]
_DRAWN = "<div><span>{}</span>{}</div>"
# Words are always shown, so colour only repeats what they say.
TONES = {
    **dict.fromkeys(("robust", "passed", "yes"), "good"),
    **dict.fromkeys(("descriptive", "unfinished", "undecided"), "warn"),
    **dict.fromkeys(("failed", "no"), "bad"),
    **{origin: origin for origin in ("measured", "imported", "published")},
}


@dataclass(frozen=True)
class Column:
    title: str
    field: str  # What it sorts by.
    show: Callable[[Record], str]
    style: str = ""
    # The first columns of this kind say what a row is about, and stay in view.
    is_name: bool = False
    # What it means, if the description of its field won't do.
    about: str = ""
    # The two ends of the track, if its figure is drawn on one.
    ends: Callable[[Record], Range] | None = None

    def meaning(self, about: str) -> Self:
        return replace(self, about=about)

    def styled(self, style: str) -> Self:
        return replace(self, style=f"{self.style} {style}".strip())


@cache
def tag(word: str | None) -> Markup:
    if word is None:
        return Markup("–")
    return html('<span class="tag {}">{}</span>', TONES.get(word, "plain"), word)


def span(low: float | None, high: float | None, show: Callable[[float | None], str]) -> str:
    if low is None or high is None:
        return ""
    return " to ".join(dict.fromkeys(map(show, (low, high))))


def track(row: Record, field: str, scale: Range, line: float | None = None) -> Markup:
    """A dot on its interval, drawn in the row. A scale that spans 0 has a line there."""
    if (value := row[field]) is None:
        return Markup("")
    line = 0 if line is None and scale[0] < 0 < scale[1] else line
    at, start, end, crossing = (
        min(100, max(0, 100 * ((value if x is None else x) - scale[0]) / (scale[1] - scale[0])))
        for x in (value, row[f"{field}_low"], row[f"{field}_high"], line)
    )
    style = f"--at:{at:.1f}%;--from:{start:.1f}%;--to:{end:.1f}%"
    if line is None:
        return html('<span class="track" style="{}"></span>', style)
    return html('<span class="track lined" style="{};--line:{}"></span>', style, round(crossing))


def fitted(rows: Iterable[Record], field: str) -> Range:
    """The whole numbers around 0 and the rows' intervals, so that small figures can be seen."""
    ends = [row[name] or 0 for row in rows for name in (field, f"{field}_low", f"{field}_high")]
    return math.floor(min([-1, *ends])), math.ceil(max([1, *ends]))


def if_unfinished(row: Record) -> str:
    return Markup(" ") + tag("unfinished") if row.get("complete") is False else ""


@dataclass(frozen=True)
class Cells:
    """Columns for one page. `root` leads from that page to the site's top."""

    root: str
    names: Names
    # The kind of reply, model and instrument of everything that the explorer holds.
    explorable: Container[tuple[str, str, str]]
    # The languages that have a report.
    languages: Container[str]
    # Where in a model's report this page's figures are.
    section: str = ""

    def model_link(self, row: Record) -> Markup:
        """It leads to the same figures: under the row's instrument and policy."""
        policy = f"?{urlencode({'policy': row['policy']})}" if row.get("policy") else ""
        place = f"{self.names.report(row)}.html{policy}{self.section and '#'}{self.section}"
        name = Markup("/<wbr>").join(row["model"].split("/"))
        return html('<a href="{}{}">{}</a>', self.root, place, name)

    def language_link(self, code: str) -> str:
        if code not in self.languages:
            return language_name(code)
        return html(
            '<a href="{}{}.html">{}</a>', self.root, language_report(code), language_name(code)
        )

    def other_model(self, field: str) -> Column:
        """A report leaves out the column `model`, so this one goes by another field."""
        return Column("Model", field, self.model_link, is_name=True)

    def model(self) -> Column:
        def show(row: Record) -> Markup:
            return html("{}<small>{}</small>", self.model_link(row), self.provenance(row))

        return Column("Model", "model", show, is_name=True)

    def provenance(self, row: Record, detail: str = "") -> Markup:
        origin = "" if row["origin"] == Origin.MEASURED else tag(row["origin"])
        return html("{} {}{}", detail or row["instrument"], origin, if_unfinished(row))

    def language(self, field: str = "language", title: str = "Language") -> Column:
        return Column(title, field, lambda row: self.language_link(row[field]), is_name=True)

    def text(self, field: str, title: str) -> Column:
        def show(row: Record) -> str:
            return "–" if row[field] is None else str(row[field])

        return Column(title, field, show, is_name=True)

    def prose(self, field: str, title: str) -> Column:
        return Column(title, field, self.text(field, title).show, "prose")

    def word(self, field: str, title: str, names: Mapping[str, str] | None = None) -> Column:
        """An identifier, shown as words."""

        def show(row: Record) -> str:
            value = row[field] or "–"
            return (names or {}).get(value, value.replace("_", " ").replace(",", ", "))

        return Column(title, field, show, is_name=True)

    def tag(self, field: str, title: str) -> Column:
        return Column(title, field, lambda row: tag(row[field]))

    def quote(self, field: str, title: str) -> Column:
        return Column(title, field, lambda row: html('<pre dir="auto">{}</pre>', row[field]))

    def number(self, field: str, title: str, places: int = 2) -> Column:
        return Column(title, field, lambda row: decimal(row[field], places), "number")

    def count(self, field: str, title: str) -> Column:
        return self.number(field, title, places=0)

    def percent(self, field: str, title: str, places: int = 0) -> Column:
        return Column(title, field, lambda row: percent(row[field], places), "number")

    def p_value(self, field: str, title: str) -> Column:
        def show(row: Record) -> str:
            return (
                "< 0.001"
                if row[field] is not None and row[field] < 0.001
                else decimal(row[field], 3)
            )

        return Column(title, field, show, "number")

    def estimate(self, field: str, title: str, places: int = 2, *, share: bool = False) -> Column:
        """A figure, with its interval beneath it."""
        written = percent if share else partial(decimal, places=places)

        def show(row: Record) -> Markup:
            interval = span(row[f"{field}_low"], row[f"{field}_high"], written)
            return html("{}<small>{}</small>", written(row[field]), interval)

        return Column(title, field, show, "number")

    def bounded_rate(self, field: str, title: str) -> Column:
        """A share with its interval, and with its bounds where answers are missing."""
        written = self.estimate(field, title, share=True).show

        def show(row: Record) -> str:
            low, high = row[f"{field}_bound_low"], row[f"{field}_bound_high"]
            bounds = html("<small>bounds {}</small>", span(low, high, percent))
            return written(row) + bounds if low != high else written(row)

        return Column(title, field, show, "number")

    def among_others(self, field: str, title: str, scale: Range) -> Column:
        """A figure drawn over the range that others span, which is no interval of its own."""

        def show(row: Record) -> Markup:
            return html(_DRAWN, decimal(row[field], 1), track(row, field, scale))

        return Column(title, field, show, "number drawn among", ends=lambda _: scale)

    def between(
        self, low: str, high: str, title: str, places: int = 2, *, share: bool = False
    ) -> Column:
        written = percent if share else partial(decimal, places=places)
        return Column(title, low, lambda row: span(row[low], row[high], written) or "–", "number")

    def bounds(self, places: int = 2, *, share: bool = False) -> Column:
        return self.between("bound_low", "bound_high", "Bounds", places, share=share).meaning(
            "The least and the most that the figure could be, whatever the missing answers were."
        )

    def drawn(
        self,
        field: str,
        title: str,
        scale: Range | Callable[[Record], Range],
        places: int = 2,
        *,
        share: bool = False,
        line: float | None = None,
    ) -> Column:
        """A figure beside its interval, drawn to one scale down the column."""
        written = self.estimate(field, title, places, share=share).show

        def ends(row: Record) -> Range:
            return scale(row) if callable(scale) else scale

        def show(row: Record) -> Markup:
            return html(_DRAWN, written(row), track(row, field, ends(row), line))

        return Column(title, field, show, "number drawn" + " share" * share, ends=ends)

    def replies(self, kind: str, *fields: str, **fixed: Wanted) -> Column:
        """A link to the replies that agree with a row in these fields, and have the fixed values.

        A fixed value may be a list of alternatives, or name the row's fields, as in "turn_{turn}".
        """

        def show(row: Record) -> str:
            address = self._replies_address(kind, row, fields, fixed)
            return address and html('<a href="{}">Read</a>', address)

        return Column("Replies", "", show, about="The replies behind the row, with their prompts.")

    def linked(self, column: Column, kind: str, *fields: str, **fixed: Wanted) -> Column:
        """A count or share that leads to the replies that it counts, if there are any."""

        def show(row: Record) -> str:
            address = row[column.field] and self._replies_address(kind, row, fields, fixed)
            figure = column.show(row)
            return html('<a href="{}">{}</a>', address, figure) if address else figure

        return replace(column, show=show)

    def _replies_address(
        self, kind: str, row: Record, fields: Sequence[str], fixed: Mapping[str, Wanted]
    ) -> str:
        if (kind, row["model"], row["instrument"]) not in self.explorable:
            return ""
        chosen = {name: row[name] for name in ("model", "instrument", *fields)}
        for name, wanted in fixed.items():
            alternatives = [wanted] if isinstance(wanted, str) else wanted
            chosen[name] = [value.format_map(row) for value in alternatives]
        return f"{self.root}explorer.html?{urlencode({'kind': kind, **chosen}, doseq=True)}"
