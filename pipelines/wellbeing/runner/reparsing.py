"""Reading stored replies again with today's parsers. It needs no model and no instrument text."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import pyarrow as pa

from wellbeing.runner.reading import Reader
from wellbeing.runner.study import Study
from wellbeing.store.database import Database, records
from wellbeing.store.declaration import Table
from wellbeing.store.editing import Edit
from wellbeing.store.faults import ROWS_PER_BATCH
from wellbeing.store.sql import quoted


class Rereader:
    """Reads each row of a table with the reader of the study that asked it."""

    def __init__(self, db: Database, table: Table, studies: Iterable[type[Study]]) -> None:
        self.classes = {
            s.name: s.reader_class for s in studies if s.table is table and s.reader_class
        }
        self.changed = 0
        # Fetched now, since the database is busy streaming the replies later.
        tables = {aid for reader in self.classes.values() for aid in reader.aid_tables}
        self._aids = {aid: records(db, f"FROM {aid} ORDER BY {quoted(aid.key)}") for aid in tables}
        self._reader = cache(self._new_reader)

    def reread(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        reads = {name for reader in self.classes.values() for name in reader.reads}
        writes = {name for reader in self.classes.values() for name in reader.writes}
        columns = {name: batch[name].to_pylist() for name in writes}
        for at, row in enumerate(batch.select([*{"study", "instrument", *reads}]).to_pylist()):
            reader = self._reader(row["study"], row["instrument"])
            differs = False
            for name, value in ((reader and reader.read(row)) or {}).items():
                if columns[name][at] != value:
                    columns[name][at], differs = value, True
            self.changed += differs
        kept: dict[str, Any] = dict(zip(batch.schema.names, batch.columns, strict=True))
        return pa.RecordBatch.from_pydict(kept | columns, schema=batch.schema)

    def _new_reader(self, study: str, instrument: str) -> Reader | None:
        aids = {
            table: [row for row in rows if row["instrument"] == instrument]
            for table, rows in self._aids.items()
        }
        return self.classes[study](aids) if study in self.classes else None


def reparse_tables(edit: Edit, studies: Iterable[type[Study]]) -> int:
    """Rewrite the readings of these studies' replies, and return how many rows changed."""
    studies = [study for study in studies if study.reader_class]
    changed = 0
    for table in dict.fromkeys(study.table for study in studies):
        rereader = Rereader(edit.db, table, studies)
        edit.replace_in_order(table, map(rereader.reread, _batches(edit.db, table)))
        changed += rereader.changed
    return changed


def _batches(db: Database, table: Table) -> Iterator[pa.RecordBatch]:
    yield from db.sql(f"FROM {table} ORDER BY {quoted(table.key)}").to_arrow_reader(ROWS_PER_BATCH)
