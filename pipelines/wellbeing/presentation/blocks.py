"""Tables and charts as blocks of HTML, each with its key, its credit and a link to its SQL."""

import pickle
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from wellbeing.presentation.cells import Cells, Column, tag
from wellbeing.presentation.drawing import MIDDLING, NARROW, WIDE, Draw, as_svg
from wellbeing.presentation.explaining import table_key
from wellbeing.presentation.markup import as_words, html, language_name
from wellbeing.presentation.results import Results, group
from wellbeing.presentation.tabulating import has_content, html_table
from wellbeing.store.cache import Cache
from wellbeing.store.database import Record
from wellbeing.vocabulary import Origin

# A page that would go past these limits shows some of its models. Each one's report has its own.
MOST_CHARTED_MODELS = 6
MOST_ROWS = 500
MODELS_IN_A_LONG_TABLE = 12

_PROVENANCE = ("model", "instrument", "origin")
_MADE = {
    Origin.IMPORTED: "computed by ai-wellbeing from the replies in",
    Origin.PUBLISHED: "copied from",
}
_FIGURE = (
    "<figure><figcaption>{}<small>{}</small></figcaption>"
    '<div role="img" aria-label="{}">{}</div></figure>'
)


@dataclass(frozen=True)
class Blocks:
    results: Results
    cells: Cells
    # The tables and views that have a page.
    documented: Container[str]
    drawings: Cache

    def table(
        self,
        title: str,
        tables: str,
        rows: Sequence[Record],
        columns: Sequence[Column],
        *,
        keys: Mapping[str, str] | None = None,
        style: str = "",
        folded: bool = False,
    ) -> Markup:
        """`tables` names where the figures come from; `keys` are fields that scripts filter by.

        A `folded` table shows only its title until it is opened.
        """
        if not rows:
            return Markup("")
        rest = Markup("")
        models = list(group(rows, "model").values()) if "model" in rows[0] else []
        # A table with a row or two for each model, such as a ranking, stays whole.
        if len(rows) > max(MOST_ROWS, 2 * len(models)) and models[MODELS_IN_A_LONG_TABLE:]:
            rows = [row for own in models[:MODELS_IN_A_LONG_TABLE] for row in own]
            rest = self._rest(f"the first {MODELS_IN_A_LONG_TABLE}", len(models))
        columns = [c for c in columns if c.field not in self.results.scope and has_content(c, rows)]
        block = html(
            '<div class="block">{}{}{}{}</div>',
            html_table(title, rows, columns, keys or {}, style),
            rest,
            table_key(self.results, tables.split(), rows, columns),
            self.footnote(tables, rows),
        )
        return html("<details><summary>{}</summary>{}</details>", title, block) if folded else block

    def charts(
        self,
        title: str,
        tables: str,
        rows: Sequence[Record],
        draw: Draw,
        by: str = "instrument origin",
        *,
        key: str = "",
        every_model: bool = False,
    ) -> Markup:
        """One chart for each group of rows. One that is alone, or holds several models, is wide."""
        kept = _of_fullest_models(rows) if "model" in by.split() else rows
        figures, parts = [], group(kept, *by.split()).values()
        shown = [part if every_model else _of_fullest_models(part) for part in parts]
        for part in shown:
            drawing = self._drawing(draw, part, alone=len(shown) == 1)
            figures.append(html(_FIGURE, title, self._subject(part, by.split()), title, drawing))
        if not figures:
            return Markup("")
        drawn, models = (len({r.get("model") for p in each for r in p}) for each in (shown, [rows]))
        return html(
            '<div class="block"><div class="charts">{}</div>{}{}{}</div>',
            Markup("").join(figures),
            key and html('<p class="key">{}</p>', key),
            self._rest(str(drawn), models) if drawn < models else "",
            self.footnote(tables, rows),
        )

    def select(self, name: str, title: str, choices: Iterable[str], blank: str = "") -> Markup:
        """A control that needs a script. With a `blank` it filters rows, and without, sections."""
        options = [*([("", blank)] if blank else []), *((choice, choice) for choice in choices)]
        return html(
            '<label class="scripted">{}<select name="{}" data-{}>{}</select></label>',
            *(title, name, "filter" if blank else "switch"),
            Markup("").join(html('<option value="{}">{}</option>', *o) for o in options),
        )

    def footnote(self, tables: str, rows: Sequence[Record]) -> Markup:
        links = Markup(", ").join(
            html('<a href="{0}tables/{1}.html"><code>{1}</code></a>', self.cells.root, name)
            for name in tables.split()
            if name in self.documented
        )
        source = html("Definitions and SQL: {}. ", links) if links else ""
        return html('<p class="footnote">{}{}</p>', source, self.attribution(rows))

    def attribution(self, rows: Sequence[Record]) -> Markup:
        """Who computed the figures that were not measured here, and from whose replies."""
        mixed = len({row.get("origin") for row in rows}) > 1
        return Markup(" ").join(
            html(
                "{} {} {}.",
                html("Figures marked {} were", tag(origin)) if mixed else "These figures were",
                verb,
                self.credits(sources),
            )
            for origin, verb in _MADE.items()
            if (sources := self.results.sources_of(rows, origin))
        )

    def credits(self, sources: Iterable[Record]) -> Markup:
        return Markup("; ").join(
            _credit(source["title"].removesuffix("."), source["url"] or "") for source in sources
        )

    def _rest(self, shown: str, models: int) -> Markup:
        return html(
            '<p class="key">This shows {} of {} models. '
            'Each has <a href="{}models/index.html">a report of its own</a>.</p>',
            *(shown, models, self.cells.root),
        )

    def _drawing(self, draw: Draw, rows: Sequence[Record], *, alone: bool) -> Markup:
        """Reports are many, so theirs are drawn once, at a width that suits any screen."""
        if "model" in self.results.scope:
            return self._svg(draw, rows, MIDDLING)
        narrow = self._svg(draw, rows, NARROW)
        if not alone and len({row.get("model") for row in rows}) == 1:
            return narrow
        wide = self._svg(draw, rows, WIDE)
        return html('<div class="narrow">{}</div><div class="wide">{}</div>', narrow, wide)

    def _svg(self, draw: Draw, rows: Sequence[Record], width: int) -> Markup:
        rows = [
            {**_rounded(row), "scale": self.results.scale(row)}
            | ({"Model": self.cells.names.short(row["model"])} if "model" in row else {})
            for row in rows
        ]
        # Pickling names a function, and refuses a closure, whose drawing the rows wouldn't settle.
        key = pickle.dumps(draw), width, rows
        svg = self.drawings.get_or_make(key, lambda: as_svg(draw, rows, width).encode())
        return Markup(svg.decode())

    def _subject(self, rows: Sequence[Record], by: Sequence[str]) -> Markup:
        # Other rows may be finished, though the first is not.
        first: Record = {**rows[0], "complete": None}
        parts = []
        if "model" not in self.results.scope:
            if "model" in first and len(group(rows, "model")) == 1:
                parts.append(self.cells.model_link(first))
            parts.append(html("instrument {}", self.cells.provenance(first)))
        facets = [_facet(name, first[name]) for name in by if name not in _PROVENANCE]
        return Markup(" · ").join([*parts, *facets])


def _of_fullest_models(rows: Sequence[Record]) -> list[Record]:
    """The rows of as many models as a chart can tell apart, in the order that they came in."""
    if not rows or "model" not in rows[0]:
        return list(rows)
    by_size = sorted(group(rows, "model").items(), key=lambda item: -len(item[1]))
    kept = {model for (model,), _ in by_size[:MOST_CHARTED_MODELS]}
    return [row for row in rows if row["model"] in kept]


def _rounded(row: Record) -> Record:
    """A change in the last digits shows in no chart, and so should not have one drawn again."""
    return {name: round(x, 9) if isinstance(x, float) else x for name, x in row.items()}


def _credit(title: str, url: str) -> str:
    is_web_page = url.startswith(("https://", "http://"))
    return html('<a href="{}">{}</a>', url, title) if is_web_page else title


def _facet(name: str, value: str | int) -> str:
    if isinstance(value, int):
        return f"{name} {value}"
    return language_name(value) if name == "language" else as_words(value)
