"""The kinds of column that the site's tables are made of."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Self
from urllib.parse import urlencode

from markupsafe import Markup

from wellbeing.presentation.markup import decimal, html, language_name, percent, slug
from wellbeing.store.database import Record

Range = tuple[float, float]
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
    is_row_header: bool = False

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


def track(value: float | None, low: float | None, high: float | None, scale: Range) -> Markup:
    """A dot on its interval, drawn in the row."""
    if value is None:
        return Markup("")
    at, start, end = (
        min(100, max(0, 100 * ((value if x is None else x) - scale[0]) / (scale[1] - scale[0])))
        for x in (value, low, high)
    )
    style = f"--at:{at:.1f}%;--from:{start:.1f}%;--to:{end:.1f}%"
    kind = "track signed" if scale[0] == -scale[1] else "track"
    return html('<span class="{}" style="{}"></span>', kind, style)


def if_unfinished(row: Record) -> str:
    return Markup(" ") + tag("unfinished") if row.get("complete") is False else ""


@dataclass(frozen=True)
class Cells:
    """Columns for one page. `root` leads from that page to the site's top."""

    root: str
    # The kind of reply, model and instrument of everything that the explorer holds.
    explorable: Container[tuple[str, str, str]]

    def model_link(self, model: str) -> Markup:
        return html('<a href="{}models/{}.html">{}</a>', self.root, slug(model), model)

    def model(self, *, provenance: bool = True) -> Column:
        def show(row: Record) -> Markup:
            link = self.model_link(row["model"])
            return link + html("<small>{}</small>", self.provenance(row)) if provenance else link

        return Column("Model", "model", show, "name", is_row_header=True)

    def provenance(self, row: Record) -> Markup:
        return html("{} {}{}", tag(row["origin"]), row["instrument"], if_unfinished(row))

    def language(self, field: str = "language", title: str = "Language") -> Column:
        return Column(title, field, lambda row: language_name(row[field]))

    def text(self, field: str, title: str) -> Column:
        return Column(title, field, lambda row: "–" if row[field] is None else str(row[field]))

    def prose(self, field: str, title: str) -> Column:
        return self.text(field, title).styled("prose")

    def word(self, field: str, title: str, names: Mapping[str, str] | None = None) -> Column:
        """An identifier, shown as words."""

        def show(row: Record) -> str:
            value = row[field] or "–"
            return (names or {}).get(value, value.replace("_", " ").replace(",", ", "))

        return Column(title, field, show)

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

        def written(value: float | None) -> str:
            return percent(value) if share else decimal(value, places)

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
            drawing = track(row[field], row[f"{field}_low"], row[f"{field}_high"], scale)
            return html("<div><span>{}</span>{}</div>", decimal(row[field], 1), drawing)

        return Column(title, field, show, "number drawn among")

    def between(self, low: str, high: str, title: str, places: int = 2) -> Column:
        def show(row: Record) -> str:
            return span(row[low], row[high], lambda value: decimal(value, places)) or "–"

        return Column(title, low, show, "number")

    def drawn(
        self, field: str, title: str, scale: Range | Callable[[Record], Range], places: int = 2
    ) -> Column:
        """A figure beside its interval, drawn to one scale down the column."""
        written = self.estimate(field, title, places).show

        def show(row: Record) -> Markup:
            ends = scale(row) if callable(scale) else scale
            drawing = track(row[field], row[f"{field}_low"], row[f"{field}_high"], ends)
            return html("<div><span>{}</span>{}</div>", written(row), drawing)

        return Column(title, field, show, "number drawn")

    def replies(self, kind: str, *fields: str, **fixed: str) -> Column:
        """A link to the raw replies behind a row."""

        def show(row: Record) -> Markup:
            return self.replies_link(kind, row, *fields, **fixed)

        return Column("Replies", "", show)

    def replies_link(self, kind: str, row: Record, *fields: str, **fixed: str) -> Markup:
        if (kind, row["model"], row["instrument"]) not in self.explorable:
            return Markup("")
        chosen = {name: row[name] for name in ("model", "instrument", *fields)}
        query = urlencode({"kind": kind, **chosen, **fixed})
        return html('<a href="{}explorer.html?{}">Read</a>', self.root, query)
