"""A DuckDB connection in which every table is a view."""

from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from wellbeing.errors import WellbeingError, raise_if_interrupted
from wellbeing.store.declaration import Table
from wellbeing.store.descriptor import descriptor_if_any, file_hash, format_of, recorded_hashes
from wellbeing.store.interrupting import interruptible
from wellbeing.store.layout import Workspace, backups_of
from wellbeing.store.migrations import FORMAT_VERSION, migrated
from wellbeing.store.sql import first_by_key, no_rows, quoted, read_parquet

Database = duckdb.DuckDBPyConnection
Record = dict[str, Any]

_FAULTS_OF_SQL = (
    duckdb.ParserException,
    duckdb.CatalogException,
    duckdb.BinderException,
    duckdb.ConversionException,
)


def connect(workspace: Workspace) -> Database:
    """Views include the rows of runs that are unfinished or still going."""
    db = new_database()
    db.execute("CREATE SCHEMA journal")
    # The journal is read first: a part that vanishes meanwhile is in `data/` by then.
    journalled = [t for t in workspace.catalog.stored if _copy_journal(db, workspace, t)]
    rows = create_views(db, workspace)
    for table in journalled:
        merged = first_by_key(table, rows.get(table) or no_rows(table), f"journal.{table}")
        db.execute(f"CREATE OR REPLACE VIEW {table} AS {merged}")
    return db


@contextmanager
def reading(workspace: Workspace) -> Iterator[Database]:
    with naming_faults(workspace), interruptible(connect(workspace)) as db:
        yield db


@contextmanager
def naming_faults(workspace: Workspace) -> Iterator[None]:
    """Damage inside a file shows only when its rows are read, and DuckDB doesn't say where."""
    try:
        yield
    except Exception as error:
        raise_if_interrupted(error)
        if not isinstance(error, duckdb.Error) or isinstance(error, _FAULTS_OF_SQL):
            raise
        raise _blame_changed_file(workspace, error, workspace.root) from error


def new_database() -> Database:
    db = duckdb.connect(config={"autoinstall_known_extensions": False})
    db.execute("SET enable_progress_bar = false")
    return db


def create_views(
    db: Database, workspace: Workspace, empty: Container[str] = (), schema: str = "main"
) -> dict[Table, str]:
    """Make a view of every table in today's format. Return the SQL of those that have files."""
    package = descriptor_if_any(workspace)
    listed, version, tables = recorded_hashes(package), format_of(package), workspace.catalog.tables
    files = {}
    for name in (name for name in {**tables, **listed} if name not in empty):
        if (path := workspace.data_file(name)).exists():
            files[name] = read_parquet([path])
        elif name in listed:
            raise WellbeingError(
                f"{path} is missing, though datapackage.json lists it. Restore it from a copy; "
                "`wellbeing build` makes a result table again, and finds the backup of replies."
            )
    rows = {tables[name]: sql for name, sql in migrated(version, files).items()}
    # Most tables are empty. Their views need no checking, which would take most of the time here.
    lazy = "CREATE OR REPLACE VIEW {}.{} WITH (DEFER_BINDING) AS FROM {};"
    db.execute(
        "".join(lazy.format(schema, t, no_rows(t)) for t in tables.values() if t not in rows)
    )
    for table in rows:
        if version < FORMAT_VERSION:
            rows[table] = f"(FROM {no_rows(table)} UNION ALL BY NAME FROM {rows[table]})"
        try:
            create_view(db, table, rows[table], schema)
        except duckdb.Error as error:
            path = workspace.data_file(table)
            if path.exists():
                raise unreadable(path, error) from error
            raise _blame_changed_file(workspace, error, path) from error
    return rows


def create_view(db: Database, table: Table, rows: str, schema: str = "main") -> None:
    columns = quoted(table.column_names)
    db.execute(f"CREATE OR REPLACE VIEW {schema}.{table} AS SELECT {columns} FROM {rows}")


def journal_parts(workspace: Workspace, table: Table) -> list[Path]:
    return sorted((workspace.journal / table.name).glob("*.parquet"))


def records(
    db: Database, sql: str, parameters: Sequence[object] | Mapping[str, object] = ()
) -> list[Record]:
    result = db.execute(sql, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def unreadable(path: Path, error: Exception) -> WellbeingError:
    raise_if_interrupted(error)
    cause = str(error).partition("\n")[0]
    backup = next(backups_of(path), None)
    return WellbeingError(
        f"{path} is damaged or not this table ({cause}). "
        f"Restore it from a copy{f', such as {backup}' if backup else ''}."
    )


def _blame_changed_file(workspace: Workspace, error: Exception, place: Path) -> WellbeingError:
    for name, recorded in recorded_hashes(descriptor_if_any(workspace)).items():
        if (path := workspace.data_file(name)).exists() and file_hash(path) != recorded:
            return unreadable(path, error)
    return WellbeingError(f"{place}: {error}")


def _copy_journal(db: Database, workspace: Workspace, table: Table) -> bool:
    """Copy, because a view would break when a run moves its journal into `data/`."""
    while parts := journal_parts(workspace, table):
        try:
            db.execute(f"CREATE TABLE journal.{table} AS FROM {read_parquet(parts)}")
        except duckdb.IOException:
            if all(part.exists() for part in parts):
                raise
        else:
            return True
    return False
