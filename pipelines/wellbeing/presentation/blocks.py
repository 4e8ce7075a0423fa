"""Tables and charts as blocks of HTML, each with its credit and a link to its SQL."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass

import altair as alt
from markupsafe import Markup, escape

from wellbeing.presentation.cells import Cells, Column, tag
from wellbeing.presentation.drawing import as_svg
from wellbeing.presentation.markup import as_words, language_name
from wellbeing.presentation.results import Results, group
from wellbeing.store.database import Record
from wellbeing.vocabulary import Origin

Draw = Callable[[Sequence[Record]], alt.TopLevelMixin]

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

    def table(
        self,
        title: str,
        tables: str,
        rows: Sequence[Record],
        columns: Sequence[Column],
        *,
        keys: Sequence[str] = (),
        style: str = "",
    ) -> Markup:
        """`tables` names where the figures come from; `keys` are kept on each row for scripts."""
        if not rows:
            return Markup("")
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
        figures = [
            _FIGURE.format(
                self._caption(part[0], by.split()),
                title,
                Markup(as_svg(draw(self._with_scale(part)))),
            )
            for part in group(rows, *by.split()).values()
        ]
        if not figures:
            return Markup("")
        return Markup('<div class="block"><div class="charts">{}</div>{}</div>').format(
            Markup("").join(figures), self.footnote(tables, rows)
        )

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

    def _with_scale(self, rows: Sequence[Record]) -> list[Record]:
        return [{**row, "scale": self.results.scale(row)} for row in rows]

    def _caption(self, row: Record, by: Sequence[str]) -> Markup:
        facets = ", ".join(_facet(name, row[name]) for name in by if name not in _PROVENANCE)
        title = self.cells.model_link(row["model"]) if "model" in by else facets
        below = f" · {facets}" if facets and "model" in by else ""
        return Markup("{}<small>{}{}</small>").format(title, self.cells.provenance(row), below)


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
    content = escape(column.show(row))
    if column.is_row_header:
        return f'<th scope="row"{attributes}>{content}</th>'
    return f"<td{attributes}>{content}</td>"
