"""The key under a table: what its columns, instruments and marks mean."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from wellbeing.presentation.cells import Column
from wellbeing.presentation.markup import html, with_code
from wellbeing.presentation.results import Results
from wellbeing.store.database import Record
from wellbeing.vocabulary import Origin

ORIGINS = {
    Origin.MEASURED: "Computed by ai-wellbeing from its own runs.",
    Origin.IMPORTED: "Computed by ai-wellbeing from replies that were collected some other way.",
    Origin.PUBLISHED: "Published by others, and copied here without their replies.",
}
_PLAIN_FIELDS = ("model", "language", "instrument", "origin")
_INTERVALS = "A 95% interval: how far the figure above it could be off through sampling alone."


def table_key(
    results: Results, tables: Sequence[str], rows: Sequence[Record], columns: Sequence[Column]
) -> Markup:
    """A column is explained by the description of its field, unless it has its own."""
    terms = [*_column_terms(results, tables, rows[0], columns), *_provenance_terms(results, rows)]
    entries = Markup("").join(html("<dt>{}</dt><dd>{}</dd>", t, with_code(m)) for t, m in terms)
    return entries and html(
        '<details class="terms"><summary>What the terms mean</summary><dl>{}</dl></details>',
        entries,
    )


def _column_terms(
    results: Results, tables: Sequence[str], row: Record, columns: Sequence[Column]
) -> Iterator[tuple[str, str]]:
    declared = (results.catalog.tables[name] for name in tables if name in results.catalog.tables)
    described = {c.name: c.description for table in [*declared][::-1] for c in table.columns}
    for column in columns:
        if column.field not in _PLAIN_FIELDS and (
            about := column.about or described.get(column.field)
        ):
            yield column.title, about
    if any(f"{column.field}_low" in row and "among" not in column.style for column in columns):
        yield "Small figures", _INTERVALS


def _provenance_terms(results: Results, rows: Sequence[Record]) -> Iterator[tuple[str, str]]:
    """A report explains its model's instrument and origin once, at the top."""
    if "model" in results.scope:
        return
    for name in dict.fromkeys(row["instrument"] for row in rows if "instrument" in row):
        about = results.one("instruments", instrument=name)["description"]
        yield name, f"An instrument, which is the wording that was asked. {about}"
    origins = {row.get("origin") for row in rows} - {Origin.MEASURED}
    yield from ((origin.value, about) for origin, about in ORIGINS.items() if origin in origins)
