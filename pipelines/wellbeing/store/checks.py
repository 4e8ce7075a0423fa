"""A declaration as a Pandera schema, and the rows that break it."""

import sys
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

import pyarrow as pa

from wellbeing.store.declaration import Column, Table, Value

# Pandera is imported where it is used, as it takes longer than a build that has nothing to do.
if TYPE_CHECKING:
    import pandera.pyarrow as pandera
    from pandera.errors import SchemaError

FAULTS_NAMED_PER_CHECK = 5


@cache
def pandera_schema(table: Table) -> "pandera.DataFrameSchema":
    """Of rows that already have the table's Arrow schema, which settles the columns and types.

    Pandera takes milliseconds for each column however few the rows, so it gets only the rest.
    """
    import pandera.pyarrow as pandera

    columns = {
        column.name: pandera.Column(checks=checks, nullable=column.nullable)
        for column in table.columns
        if (checks := list(_checks(column))) or not column.nullable
    }
    return pandera.DataFrameSchema(columns, name=table.name)


def row_faults(table: Table, rows: pa.Table, first_row: int = 1) -> Iterator[str]:
    """Each fault names its table, column and row."""
    from pandera.errors import SchemaErrors

    try:
        pandera_schema(table).validate(rows, lazy=True)
    except SchemaErrors as failure:
        for error in failure.schema_errors:
            yield from _locate(table, rows, first_row, error)


def _checks(column: Column) -> Iterator["pandera.Check"]:
    import pandera.pyarrow as pandera

    if column.choices:
        yield pandera.Check.isin(column.choices, error=f"is not one of {', '.join(column.choices)}")
    if column.minimum is not None:
        yield pandera.Check.ge(column.minimum, error=f"is below the minimum, {column.minimum}")
    if column.maximum is not None:
        yield pandera.Check.le(column.maximum, error=f"is above the maximum, {column.maximum}")
    elif column.type == "number":
        largest = sys.float_info.max
        yield pandera.Check.in_range(-largest, largest, error="is not a finite number")


def _locate(table: Table, rows: pa.Table, first_row: int, error: "SchemaError") -> Iterator[str]:
    # Pandera reports the values that fail but not their rows, so look them up.
    name = error.schema.name
    failing = {repr(value) for value in error.failure_cases[name].unique().to_pylist()}
    rule = getattr(error.check, "error", None) or "is missing, but a value is required"
    values: list[Value] = rows[name].to_pylist()
    found = (row for row, value in enumerate(values) if repr(value) in failing)
    for row in islice(found, FAULTS_NAMED_PER_CHECK):
        shown = "the value" if values[row] is None else f"{values[row]!r:.80}"
        yield f"{table.name}, column {name}, row {first_row + row}: {shown} {rule}."
