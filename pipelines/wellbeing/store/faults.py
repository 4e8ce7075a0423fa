"""What can be wrong with one table's file. Rows are counted from 1, in the file's order."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wellbeing.store.arrow import arrow_schema
from wellbeing.store.checks import FAULTS_NAMED_PER_CHECK, row_faults
from wellbeing.store.database import Database, records, unreadable
from wellbeing.store.declaration import Catalog, Table
from wellbeing.store.published import PUBLISHED, holder_of, unpacked
from wellbeing.store.sql import quoted, read_parquet
from wellbeing.vocabulary import DEFAULT_SCALE, Scale

ROWS_PER_BATCH = 131_072


def file_faults(db: Database, table: Table, path: Path) -> Iterator[str]:
    """Columns, then every row through Pandera in batches, then the key and rules in DuckDB."""
    try:
        with path.open("rb") as handle:
            file = pq.ParquetFile(handle, page_checksum_verification=True)
            if wrong_columns := list(_column_faults(table, file.schema_arrow)):
                yield from wrong_columns
                return
            first_row = 1
            for batch in file.iter_batches(ROWS_PER_BATCH):
                rows = pa.Table.from_batches([batch]).cast(arrow_schema(table))
                yield from row_faults(table, rows, first_row)
                first_row += len(batch)
    except (pa.ArrowException, OSError) as error:
        yield f"{table.name}: {unreadable(path, error)}"
        return
    numbered = f"(SELECT *, file_row_number + 1 AS row_ FROM {read_parquet([path])})"
    yield from _key_faults(db, table, numbered)
    for condition, rule in table.rules:
        for found in _first_few(db, f"SELECT row_ FROM {numbered} WHERE NOT ({condition})"):
            yield f"{table.name}, row {found['row_']}: {rule}."


def reference_faults(db: Database, table: Table) -> Iterator[str]:
    """Rows that don't agree with the tables that they refer to."""
    yield from _level_faults(db, table)
    for target in table.references:
        key = quoted(target.key)
        present = " AND ".join(f'"{name}" IS NOT NULL' for name in target.key)
        orphans = f"ANTI JOIN {target.name} USING ({key}) WHERE {present}"
        # Numbering rows is slow, so it waits until there is one to name.
        if not records(db, f"FROM (SELECT DISTINCT {key} FROM {table.name}) {orphans} LIMIT 1"):
            continue
        numbered = f"(SELECT {key}, row_number() OVER () AS row_ FROM {table.name})"
        for found in _first_few(db, f"FROM {numbered} {orphans}"):
            values = ", ".join(repr(found[name]) for name in target.key)
            yield (
                f"{table.name}, column {' and '.join(target.key)}, row {found['row_']}: "
                f"{values} is not in {target.name}."
            )


def figure_faults(db: Database, catalog: Catalog) -> Iterator[str]:
    """Kept figures are JSON, so they are checked as the rows of a result that they stand for."""
    results = [table for table in catalog.tables.values() if table.has_published]
    for holder in PUBLISHED:
        named = {row["result"] for row in records(db, f"SELECT DISTINCT result FROM {holder}")}
        for table in results:
            if holder_of(table) is holder and table.name in named:
                named.remove(table.name)
                rows = db.sql(unpacked(table)).to_arrow_table().cast(arrow_schema(table))
                yield from (f"{holder}, among those of {f}" for f in row_faults(table, rows))
        yield from (f"{holder}, column result: {name!r:.80} is no such result." for name in named)


def widest_scale(db: Database) -> Scale:
    found = db.execute("SELECT min(scale_min), max(scale_max) FROM instruments").fetchall()[0]
    return DEFAULT_SCALE if None in found else Scale(*found)


def _level_faults(db: Database, table: Table) -> Iterator[str]:
    for name in table.level_names:
        outside = (
            f"JOIN instruments USING (instrument) WHERE {name} NOT BETWEEN scale_min AND scale_max"
        )
        if not records(db, f"FROM (SELECT DISTINCT instrument, {name} FROM {table}) {outside}"):
            continue
        numbered = f"(SELECT instrument, {name}, row_number() OVER () AS row_ FROM {table})"
        for found in _first_few(db, f"FROM {numbered} {outside}"):
            yield (
                f"{table}, column {name}, row {found['row_']}: {found[name]} is outside the scale "
                f"of {found['instrument']}, {found['scale_min']} to {found['scale_max']}."
            )


def _column_faults(table: Table, found: pa.Schema) -> Iterator[str]:
    if tuple(found.names) != table.column_names:
        differing = sorted(set(found.names) ^ set(table.column_names))
        cause = f"missing or unknown: {', '.join(differing)}" if differing else "out of order"
        yield f"{table.name}: the file's columns are {cause}."
        return
    for field in arrow_schema(table):
        actual = found.field(field.name).type
        if not _holds(actual, field.type):
            yield f"{table.name}, column {field.name}: holds {actual}, not {field.type}."


def _holds(actual: pa.DataType, declared: pa.DataType) -> bool:
    """Other Parquet writers may choose another width for the same kind of value."""
    both_integers = pa.types.is_integer(actual) and pa.types.is_integer(declared)
    both_text = pa.types.is_large_string(actual) and pa.types.is_string(declared)
    return actual == declared or both_integers or both_text or pa.types.is_null(actual)


def _key_faults(db: Database, table: Table, numbered: str) -> Iterator[str]:
    key = quoted(table.key)
    # Hashes are far cheaper to count than wide text keys; only a collision needs the keys.
    counts = f"SELECT count(*) = count(DISTINCT hash({key})) AS is_unique FROM {numbered}"
    if records(db, counts)[0]["is_unique"]:
        return
    repeats = (
        f"SELECT max(row_) AS row_, min(row_) AS first FROM {numbered} "
        f"GROUP BY {key} HAVING count(*) > 1"
    )
    for found in _first_few(db, repeats):
        yield (
            f"{table.name}, row {found['row_']}: duplicates the key of row {found['first']} "
            f"(columns {', '.join(table.key)})."
        )


def _first_few(db: Database, query: str) -> list[dict[str, object]]:
    return records(db, f"{query} ORDER BY row_ LIMIT {FAULTS_NAMED_PER_CHECK}")
