"""How a table is declared. Its Arrow, Pandera and Frictionless schemas all derive from this."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

Value = str | int | float | bool | None
Row = Mapping[str, Value]
ColumnType = Literal["string", "integer", "number", "boolean"]


@dataclass(frozen=True)
class Column:
    """A name, a Frictionless type, what the values mean and which are allowed."""

    name: str
    type: ColumnType
    description: str
    nullable: bool = False
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[str, ...] = ()
    # Model text, which a workspace may keep out of what it publishes.
    is_transcript: bool = False
    # A level of the scale that the row's instrument declares.
    is_level: bool = False

    def optional(self) -> Self:
        return replace(self, nullable=True)


@dataclass(frozen=True, eq=False)
class Table:
    """Rows are stored in the order of `key`, which is unique and never null."""

    name: str
    description: str
    key: tuple[str, ...]
    columns: tuple[Column, ...]
    # Each of these tables' keys is a foreign key here, under the same column names.
    references: tuple["Table", ...] = ()
    # What must hold between the columns of each row: an SQL condition, and the rule in words.
    rules: tuple[tuple[str, str], ...] = ()
    # `trials` have a row for each finished trial. A build computes each `result` afresh.
    kind: Literal["records", "trials", "result"] = "records"
    # For a result that SQL can't compute: `module:function` in its study's folder.
    function: str | None = None
    # Whether a result also lists figures that were imported without their replies.
    has_published: bool = False

    def __str__(self) -> str:
        return self.name

    @property
    def column_names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def transcript_names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns if column.is_transcript)

    @property
    def level_names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns if column.is_level)


@dataclass(frozen=True)
class Catalog:
    """Every table that a package may have, grouped by the study that it belongs to."""

    by_study: Mapping[str, Sequence[Table]]

    @cached_property
    def tables(self) -> dict[str, Table]:
        return {table.name: table for tables in self.by_study.values() for table in tables}

    @property
    def stored(self) -> list[Table]:
        """The tables that no build can make again: replies, records and others' figures."""
        return [table for table in self.tables.values() if table.kind != "result"]

    @property
    def of_models(self) -> list[Table]:
        return [table for table in self.tables.values() if "model" in table.column_names]


def text(name: str, description: str) -> Column:
    return Column(name, "string", description)


def transcript(name: str, description: str) -> Column:
    return Column(name, "string", description, nullable=True, is_transcript=True)


def choice(name: str, choices: Iterable[str], description: str) -> Column:
    return Column(name, "string", description, choices=tuple(map(str, choices)))


def flag(name: str, description: str) -> Column:
    return Column(name, "boolean", description)


def count(name: str, description: str, *, minimum: int = 0, maximum: int | None = None) -> Column:
    return Column(name, "integer", description, minimum=minimum, maximum=maximum)


def level(name: str, description: str) -> Column:
    return Column(name, "integer", description, is_level=True)


def number(
    name: str, description: str, *, minimum: float | None = None, maximum: float | None = None
) -> Column:
    return Column(name, "number", description, minimum=minimum, maximum=maximum)


def share(name: str, description: str) -> Column:
    return number(name, description, minimum=0, maximum=1)


def optional(*columns: Column) -> tuple[Column, ...]:
    return tuple(column.optional() for column in columns)


def with_interval(estimate: Column) -> tuple[Column, ...]:
    """An estimate and the two ends of its 95% interval, each null where it can't be given."""
    name, interval = estimate.name, f"end of the 95% interval of `{estimate.name}`."
    return optional(
        estimate,
        Column(f"{name}_low", estimate.type, f"The lower {interval}"),
        Column(f"{name}_high", estimate.type, f"The upper {interval}"),
    )
