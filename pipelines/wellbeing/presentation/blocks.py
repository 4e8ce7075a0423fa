"""Tables and charts as blocks of HTML, each with its credit and a link to its SQL."""

import pickle
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from markupsafe import Markup, escape

from wellbeing.presentation.cells import Cells, Column, tag
from wellbeing.presentation.drawing import Draw, as_svg
from wellbeing.presentation.markup import as_html, as_words, language_name
from wellbeing.presentation.results import Results, group
from wellbeing.store.cache import Cache
from wellbeing.store.database import Record
from wellbeing.vocabulary import Origin

# For each model, the blocks that its own page is to show, by title.
HandedOver = dict[str, dict[str, Callable[[], Markup]]]
Show = Callable[[Sequence[Record]], Markup]

# A page that would go past these limits shows its first models, and each model's page has its own.
MOST_CHARTED_MODELS = 6
MOST_ROWS = 500
MODELS_IN_A_LONG_TABLE = 12

_PROVENANCE = ("model", "instrument", "origin")
_MADE = {
    Origin.IMPORTED: "computed by ai-wellbeing from the replies in",
    Origin.PUBLISHED: "copied from",
}
_FIGURE = Markup(
    '<figure><figcaption>{}</figcaption><div role="img" aria-label="{}">{}</div></figure>'
)


@dataclass(frozen=True)
class Blocks:
    results: Results
    cells: Cells
    # The tables and views that have a page.
    documented: Container[str]
    drawings: Cache
    handed_over: HandedOver
    _titles: set[str] = field(default_factory=set)

    def table(
        self,
        title: str,
        tables: str,
        rows: Sequence[Record],
        columns: Sequence[Column],
        *,
        keys: Sequence[str] = (),
        style: str = "",
        on_model_pages: bool = False,
    ) -> Markup:
        """`tables` names where the figures come from; `keys` are kept on each row for scripts.

        `on_model_pages` says that those have the same figures in another form.
        """
        if not rows:
            return Markup("")
        self._titles.add(title)
        models = self._by_model(rows) if len(rows) > MOST_ROWS else []
        # A table with a row or two for each model, such as a ranking, stays whole.
        if len(models) > MODELS_IN_A_LONG_TABLE and len(rows) > 2 * len(models):
            show = partial(self.table, title, tables, columns=columns, keys=keys, style=style)
            if not on_model_pages:
                self._hand_over(title, models, show)
            return self._first(MODELS_IN_A_LONG_TABLE, models, show)
        columns = [column for column in columns if _has_content(column, rows)]
        heads = "".join(
            f'<th scope="col" class="{c.style}" data-field="{c.field}">{escape(c.title)}</th>'
            for c in columns
        )
        body = "".join(_row(row, columns, keys) for row in rows)
        return Markup(
            '<div class="block"><div class="scroll" role="group" tabindex="0" aria-label="{}">'
            '<table class="figures {}"><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>'
            "{}</div>"
        ).format(title, style, Markup(heads), Markup(body), self.footnote(tables, rows))

    def charts(
        self,
        title: str,
        tables: str,
        rows: Sequence[Record],
        draw: Draw,
        by: str = "model instrument",
    ) -> Markup:
        """One small chart for each group of rows, side by side where there is room."""
        self._titles.add(title)
        if "model" in by.split() and len(models := self._by_model(rows)) > MOST_CHARTED_MODELS:
            show = partial(self.charts, title, tables, draw=draw, by=by)
            self._hand_over(title, models, show)
            return self._first(MOST_CHARTED_MODELS, models, show)
        figures = [
            _FIGURE.format(self._caption(part[0], by.split()), title, self._svg(draw, part))
            for part in group(rows, *by.split()).values()
        ]
        if not figures:
            return Markup("")
        return Markup('<div class="block"><div class="charts">{}</div>{}</div>').format(
            Markup("").join(figures), self.footnote(tables, rows)
        )

    def handed_to(self, model: str) -> dict[str, Markup]:
        """The model's part of other pages' blocks, but for those that this page already has."""
        blocks = self.handed_over.get(model, {})
        return {title: show() for title, show in blocks.items() if title not in self._titles}

    def select(self, name: str, title: str, choices: Iterable[str], blank: str = "") -> Markup:
        """A control that needs a script, and so shows only when one runs."""
        options = [*([("", blank)] if blank else []), *((choice, choice) for choice in choices)]
        return Markup('<label class="scripted">{}<select name="{}">{}</select></label>').format(
            title,
            name,
            Markup("").join(Markup('<option value="{}">{}</option>').format(*o) for o in options),
        )

    def footnote(self, tables: str, rows: Sequence[Record]) -> Markup:
        links = Markup(", ").join(
            Markup('<a href="{0}tables/{1}.html"><code>{1}</code></a>').format(
                self.cells.root, name
            )
            for name in tables.split()
            if name in self.documented
        )
        return Markup('<p class="footnote">{}{}</p>').format(
            Markup("Definitions and SQL: {}. ").format(links) if links else "",
            self.attribution(rows),
        )

    def attribution(self, rows: Sequence[Record]) -> Markup:
        """Who computed the figures that were not measured here, and from whose replies."""
        mixed = len({row.get("origin") for row in rows}) > 1
        return Markup(" ").join(
            Markup("{} {} {}.").format(
                Markup("Figures marked {} were").format(tag(origin))
                if mixed
                else "These figures were",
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

    def _by_model(self, rows: Sequence[Record]) -> list[list[Record]]:
        """Links are relative, so a block can move only from a page as deep as a model's."""
        can_move = self.cells.root == "../" and all("model" in row for row in rows)
        return list(group(rows, "model").values()) if can_move else []

    def _hand_over(self, title: str, models: Sequence[list[Record]], show: Show) -> None:
        for rows in models:
            self.handed_over.setdefault(rows[0]["model"], {})[title] = partial(show, rows)

    def _first(self, kept: int, models: Sequence[list[Record]], show: Show) -> Markup:
        return show([row for rows in models[:kept] for row in rows]) + Markup(
            '<p class="key">These are the first {} models. '
            'The rest are on <a href="{}models/index.html">their own pages</a>.</p>'
        ).format(kept, self.cells.root)

    def _svg(self, draw: Draw, rows: Sequence[Record]) -> Markup:
        rows = [{**_rounded(row), "scale": self.results.scale(row)} for row in rows]
        # Pickling names a function, and refuses a closure, whose drawing the rows wouldn't settle.
        key = pickle.dumps(draw), rows
        return Markup(self.drawings.get_or_make(key, lambda: as_svg(draw, rows).encode()).decode())

    def _caption(self, row: Record, by: Sequence[str]) -> Markup:
        facets = ", ".join(_facet(name, row[name]) for name in by if name not in _PROVENANCE)
        title = self.cells.model_link(row["model"]) if "model" in by else facets
        below = f" · {facets}" if facets and "model" in by else ""
        return Markup("{}<small>{}{}</small>").format(title, self.cells.provenance(row), below)


def _rounded(row: Record) -> Record:
    """A change in the last digits shows in no chart, and so should not have one drawn again."""
    return {name: round(x, 9) if isinstance(x, float) else x for name, x in row.items()}


def _credit(title: str, url: str) -> str:
    is_web_page = url.startswith(("https://", "http://"))
    return Markup('<a href="{}">{}</a>').format(url, title) if is_web_page else title


def _facet(name: str, value: str | int) -> str:
    if isinstance(value, int):
        return f"{name} {value}"
    return language_name(value) if name == "language" else as_words(value)


def _has_content(column: Column, rows: Sequence[Record]) -> bool:
    """A column that is blank all the way down is left out."""
    if column.field:
        return any(row[column.field] is not None for row in rows)
    return any(map(column.show, rows))


def _row(row: Record, columns: Sequence[Column], keys: Sequence[str]) -> str:
    kept = "".join(f' data-{key}="{escape(row[key] or "")}"' for key in keys)
    return f"<tr{kept}>{''.join(_cell(row, column) for column in columns)}</tr>"


def _cell(row: Record, column: Column) -> str:
    value = row.get(column.field)
    attributes = f' class="{column.style}"' if column.style else ""
    if value is None or isinstance(value, int | float):
        attributes += f' data-sort="{"" if value is None else format(value, ".8g")}"'
    content = as_html(column.show(row))
    if column.is_row_header:
        return f'<th scope="row"{attributes}>{content}</th>'
    return f"<td{attributes}>{content}</td>"
