"""Computing every result table afresh."""

from collections.abc import Sequence
from pkgutil import resolve_name

from wellbeing.results.queries import has_sql, read_sql
from wellbeing.results.views import foundations, steps
from wellbeing.store.database import records
from wellbeing.store.declaration import Table
from wellbeing.store.editing import Edit, editing
from wellbeing.store.layout import Workspace
from wellbeing.store.sql import first_by_key
from wellbeing.study_folder import StudyFolder, View


def rebuild_results(
    workspace: Workspace, folders: Sequence[StudyFolder], *, accept_losses: bool = False
) -> None:
    packages = {step: folder.package for folder in folders for step in folder.tables}
    with editing(workspace, rebuilding=True, accept_losses=accept_losses) as edit:
        # Threads would add floats in varying orders, and so change the last digits and the hashes.
        edit.db.execute("SET threads = 1")
        edit.db.execute(";".join(foundations(folders)))
        for step in steps(folders):
            if isinstance(step, View):
                # Several results may read it, so it is computed once.
                edit.db.execute(f"CREATE TEMP TABLE {step.name} AS {read_sql(step.name, *folders)}")
            elif step.function:
                edit.replace(step, resolve_name(f"{packages[step]}.{step.function}")(edit.db))
            elif step.kind == "result":
                edit.replace(step, read_sql(step.name, *folders))
            if isinstance(step, Table) and step.has_published:
                _add_published(edit, step, folders)
        edit.db.execute("RESET threads")


def _add_published(edit: Edit, table: Table, folders: Sequence[StudyFolder]) -> None:
    """Kept figures fill in where there are no replies. `NAME_as_published.sql` may amend them."""
    figures, amended = f"published_{table}", f"{table}_as_published"
    if records(edit.db, f"SELECT 1 FROM {figures} LIMIT 1"):
        rows = f"({read_sql(amended, *folders)})" if has_sql(amended, *folders) else figures
        edit.replace(table, first_by_key(table, table.name, rows))
