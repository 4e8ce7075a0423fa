"""Small pieces of SQL, written from declarations and paths."""

import glob
from collections.abc import Iterable
from pathlib import Path

from wellbeing.store.declaration import ColumnType, Table

SQL_TYPES: dict[ColumnType, str] = {
    "string": "VARCHAR",
    "integer": "BIGINT",
    "number": "DOUBLE",
    "boolean": "BOOLEAN",
}

# An aggregate that changes with any value of any row, but not with the order of the rows. The
# second hash keeps two changes from cancelling in the sum.
ROWS_DIGEST = "sum(hash(hash(*COLUMNS(*))))"


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def read_parquet(paths: Iterable[Path]) -> str:
    # DuckDB would read `[` and `*` in a path as a pattern, and a folder `a=b` as a column.
    files = ", ".join("'" + glob.escape(str(path)).replace("'", "''") + "'" for path in paths)
    return f"read_parquet([{files}], hive_partitioning = false)"


def no_rows(table: Table) -> str:
    nulls = ", ".join(f'NULL::{SQL_TYPES[c.type]} AS "{c.name}"' for c in table.columns)
    return f"(SELECT {nulls} WHERE false)"


def first_by_key(table: Table, kept: str, offered: str) -> str:
    """All the kept rows, and one offered row for each key that they lack."""
    key = quoted(table.key)
    return (
        f"FROM {kept} UNION ALL BY NAME "
        f"(SELECT DISTINCT ON ({key}) * FROM {offered} ANTI JOIN {kept} USING ({key}))"
    )
