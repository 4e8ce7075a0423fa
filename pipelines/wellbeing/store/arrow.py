"""A declaration as an Arrow schema."""

from collections.abc import Iterable

import pyarrow as pa

from wellbeing.store.declaration import ColumnType, Row, Table

ARROW_TYPES: dict[ColumnType, pa.DataType] = {
    "string": pa.string(),
    "integer": pa.int64(),
    "number": pa.float64(),
    "boolean": pa.bool_(),
}


def arrow_schema(table: Table) -> pa.Schema:
    return pa.schema([(column.name, ARROW_TYPES[column.type]) for column in table.columns])


def to_arrow(table: Table, rows: Iterable[Row]) -> pa.Table:
    """Columns that a row leaves out are null."""
    return pa.Table.from_pylist(list(rows), schema=arrow_schema(table))
