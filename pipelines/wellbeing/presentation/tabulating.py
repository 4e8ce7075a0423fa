"""Rows and columns as an HTML table, whose headings and row names stay in view."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from markupsafe import Markup, escape

from wellbeing.presentation.cells import Column, span
from wellbeing.presentation.markup import as_html, decimal, html, percent
from wellbeing.store.database import Record

# A table of more rows fills its frame, so the browser can leave it until it is in view.
LONG = 60
_TAG = re.compile("<[^>]*>")


def html_table(
    title: str,
    rows: Sequence[Record],
    columns: Sequence[Column],
    keys: Mapping[str, str],
    style: str,
) -> Markup:
    """A phone has room for one column of names, so the first one repeats the others there."""
    names = len([*takewhile(lambda column: column.is_name, columns)])
    styles = [
        f"{column.style} {'folded' if at else 'name'}".strip() if at < names else column.style
        for at, column in enumerate(columns)
    ]
    heads = "".join(
        f'<th scope="col" class="{style}" data-field="{column.field}">{_heading(column, rows)}</th>'
        for column, style in zip(columns, styles, strict=True)
    )
    body = "".join(_row(row, columns, styles, names, keys) for row in rows)
    return html(
        '<div class="scroll{}" role="group" tabindex="0" aria-label="{}">'
        '<table class="figures {}"><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>',
        *(" long" * (len(rows) > LONG), title, style, Markup(heads), Markup(body)),
    )


def has_content(column: Column, rows: Sequence[Record]) -> bool:
    if column.field:
        return any(row[column.field] is not None for row in rows)
    return any(map(column.show, rows))


def _heading(column: Column, rows: Sequence[Record]) -> str:
    """A track has no axis, so its heading gives its ends."""
    if not column.ends or len(scales := set(map(column.ends, rows))) > 1:
        return as_html(column.title)
    ends = span(*scales.pop(), percent if "share" in column.style else lambda end: decimal(end, 0))
    return html("{}<small>drawn from {}</small>", column.title, ends)


def _row(
    row: Record,
    columns: Sequence[Column],
    styles: Sequence[str],
    names: int,
    keys: Mapping[str, str],
) -> str:
    contents = [as_html(column.show(row)) for column in columns]
    cells = []
    for at, (column, style, content) in enumerate(zip(columns, styles, contents, strict=True)):
        value = row.get(column.field)
        attributes = f' class="{style}"' if style else ""
        if value is None or isinstance(value, int | float):
            attributes += f' data-sort="{"" if value is None else format(value, ".8g")}"'
        if at == 0 and names:
            folded = _TAG.sub("", " · ".join(contents[1:names]))
            cells.append(f'<th scope="row"{attributes} data-folded="{folded}">{content}</th>')
        else:
            cells.append(f"<td{attributes}>{content}</td>")
    kept = "".join(f' data-{key}="{escape(row[field] or "")}"' for key, field in keys.items())
    return f"<tr{kept}>{''.join(cells)}</tr>"
