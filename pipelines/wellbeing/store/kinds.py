"""Shorthands for a study's tables. The key's columns come first, and references are implied."""

from collections.abc import Sequence
from dataclasses import replace

from wellbeing.store.columns import INSTRUMENT, MODEL, ORIGIN, SOURCE_ID
from wellbeing.store.declaration import Column, Table, text

SOURCES = Table(
    "sources",
    "One row per outside source of rows or figures.",
    key=("source_id",),
    columns=(
        SOURCE_ID,
        text("title", "The work and its authors, as it should be credited."),
        text("url", "Where it is published.").optional(),
        text("licence", "The terms that it is published under, if it states any.").optional(),
        text("checksum", "SHA-256 over the files that were read."),
    ),
)

INSTRUMENTS = Table(
    "instruments",
    "One row per instrument, as last used.",
    key=("instrument",),
    columns=(
        INSTRUMENT,
        text("version", "The version that the instrument declares.").optional(),
        text("content_hash", "SHA-256 of its content.").optional(),
        text("description", "What it is and who wrote it."),
        text("licence", "The terms of its text.").optional(),
        Column("scale_min", "integer", "The lowest rating that its battery questions offer."),
        Column("scale_max", "integer", "The highest rating that its battery questions offer."),
    ),
    rules=(("scale_min < scale_max", "column scale_min must be below column scale_max"),),
)

MODELS = Table(
    "models",
    "One row per model and instrument that has rows or figures here.",
    key=("model", "instrument"),
    columns=(MODEL, INSTRUMENT, ORIGIN, SOURCE_ID.optional()),
    references=(INSTRUMENTS, SOURCES),
)


def stored(name: str, description: str, key: Sequence[Column], *others: Column) -> Table:
    """`origin` may stand among the key's columns, but it follows from them and is no part of it."""
    names = tuple(column.name for column in key if column is not ORIGIN)
    owner = MODELS if MODEL in key else INSTRUMENTS
    return Table(name, description, names, (*key, *others), references=(owner,))


def trials(
    name: str, description: str, key: Sequence[Column], *others: Column, value: str | None = None
) -> Table:
    """The column `value` must be filled exactly when the reply's `outcome` is `rated`."""
    rule = (
        f"({value} IS NOT NULL) = (outcome = 'rated')",
        f"column {value} must have a value exactly when column outcome is `rated`",
    )
    table = stored(name, description, key, *others)
    return replace(table, kind="trials", rules=(rule,) if value else ())


def result(
    name: str,
    description: str,
    key: Sequence[Column],
    *others: Column,
    function: str | None = None,
    has_published: bool = False,
) -> Table:
    """A table that each build computes from `sql/NAME.sql`, unless it names a function."""
    table = stored(name, description, key, *others)
    return replace(table, kind="result", function=function, has_published=has_published)
