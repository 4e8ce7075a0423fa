"""A declaration as an Arrow schema."""

from collections.abc import Iterable
from itertools import islice

import pyarrow as pa

from wellbeing.store.declaration import ColumnType, Row, Table

_ROWS_AT_ONCE = 10_000
ARROW_TYPES: dict[ColumnType, pa.DataType] = {
    "string": pa.string(),
    "integer": pa.int64(),
    "number": pa.float64(),
    "boolean": pa.bool_(),
}


def arrow_schema(table: Table) -> pa.Schema:
    return pa.schema([(column.name, ARROW_TYPES[column.type]) for column in table.columns])


def to_arrow(table: Table, rows: Iterable[Row]) -> pa.Table:
    """Columns that a row leaves out are null. Only a few rows are held as dicts at a time."""
    schema, left = arrow_schema(table), iter(rows)
    parts = iter(lambda: list(islice(left, _ROWS_AT_ONCE)), [])
    return pa.Table.from_batches([pa.RecordBatch.from_pylist(p, schema) for p in parts], schema)
