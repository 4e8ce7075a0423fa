"""Reading stored replies again with today's parsers. It needs no model and no instrument text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from wellbeing.tables.arrow import arrow_schema
from wellbeing.tables.declaration import Table, Value
from wellbeing.workspace.database import Database, quoted
from wellbeing.workspace.editing import Edit
from wellbeing.workspace.faults import ROWS_PER_BATCH

# Takes a row's `reads` columns. Gives its `writes` columns, or None to leave them as they are.
Read = Callable[..., Sequence[Value] | None]


@dataclass(frozen=True)
class Rereading:
    table: Table
    reads: tuple[str, ...]
    writes: tuple[str, ...]
    reader: Callable[[Database], Read]


def reread(edit: Edit, rereading: Rereading) -> int:
    """Rewrite a table's readings, and return how many rows changed."""
    table, read = rereading.table, rereading.reader(edit.db)
    schema = arrow_schema(table)
    changed = 0

    def reread_batches(batches: pa.RecordBatchReader) -> Iterator[pa.RecordBatch]:
        nonlocal changed
        for batch in batches:
            before = list(_tuples(batch, rereading.writes))
            fresh = (read(*inputs) for inputs in _tuples(batch, rereading.reads))
            after = [new or old for new, old in zip(fresh, before, strict=True)]
            changed += sum(new != old for new, old in zip(after, before, strict=True))
            columns: dict[str, Any] = dict(zip(batch.schema.names, batch.columns, strict=True))
            columns.update(zip(rereading.writes, zip(*after, strict=True), strict=True))
            yield pa.RecordBatch.from_pydict(columns, schema=schema)

    rows = edit.db.sql(f"FROM {table.name} ORDER BY {quoted(table.key)}")
    edit.replace_in_order(table, reread_batches(rows.to_arrow_reader(ROWS_PER_BATCH)))
    return changed


def _tuples(batch: pa.RecordBatch, names: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    return zip(*(batch[name].to_pylist() for name in names), strict=True)
