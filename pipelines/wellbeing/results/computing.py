"""Running a build's steps in one database."""

from collections.abc import Callable, Iterable, Sequence
from pkgutil import resolve_name

from wellbeing.results.queries import has_sql, read_sql
from wellbeing.store.database import Database, records
from wellbeing.store.declaration import Table
from wellbeing.store.editing import Rows
from wellbeing.store.sql import first_by_key
from wellbeing.study_folder import StudyFolder, View

Step = Table | View
# Makes these rows, or a query's, the whole of a table in the database.
Replace = Callable[[Table, str | Rows], None]


def compute(
    db: Database, steps: Iterable[Step], folders: Sequence[StudyFolder], replace: Replace
) -> None:
    packages = {step: folder.package for folder in folders for step in folder.tables}
    # Threads would add floats in varying orders, and so change the last digits and the hashes.
    db.execute("SET threads = 1")
    for step in steps:
        if isinstance(step, View):
            # Several results may read it, so it is computed once.
            db.execute(f"CREATE TEMP TABLE {step.name} AS {read_sql(step.name, *folders)}")
        elif step.function:
            replace(step, resolve_name(f"{packages[step]}.{step.function}")(db))
        elif step.kind == "result":
            replace(step, read_sql(step.name, *folders))
        if isinstance(step, Table) and step.has_published:
            _add_published(db, step, folders, replace)
    db.execute("RESET threads")


def _add_published(
    db: Database, table: Table, folders: Sequence[StudyFolder], replace: Replace
) -> None:
    """Kept figures fill in where there are no replies. `NAME_as_published.sql` may amend them."""
    figures, amended = f"published_{table}", f"{table}_as_published"
    if records(db, f"SELECT 1 FROM {figures} LIMIT 1"):
        rows = f"({read_sql(amended, *folders)})" if has_sql(amended, *folders) else figures
        replace(table, first_by_key(table, table.name, rows))
