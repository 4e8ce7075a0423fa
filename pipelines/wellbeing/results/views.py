"""The macros and views that stand beside the stored tables, in every place that runs SQL."""

from collections.abc import Iterator, Sequence

from wellbeing.results.queries import read_sql
from wellbeing.store.database import Database
from wellbeing.store.declaration import Catalog, Table
from wellbeing.store.published import unpacked
from wellbeing.study_folder import StudyFolder, View

PROGRESS = View("progress", "One row per model, study and language: trials planned and done.")
LAZY_VIEW = "CREATE VIEW {} WITH (DEFER_BINDING) AS"


def steps(folders: Sequence[StudyFolder]) -> list[Table | View]:
    """Every study's tables and views, in build order."""
    return [PROGRESS, *(step for folder in folders for step in folder.tables)]


def foundations(folders: Sequence[StudyFolder]) -> Iterator[str]:
    """Statements that define the macros, and the views that follow from declarations alone."""
    tables = [step for step in steps(folders) if isinstance(step, Table)]
    trials = (
        f"SELECT model, instrument, study, language FROM {t}" for t in tables if t.kind == "trials"
    )
    yield read_sql("macros")
    yield _view("trials", "\nUNION ALL ".join(trials))
    yield from published_views(tables)


def published_views(among: Sequence[Table | View]) -> Iterator[str]:
    tables = (step for step in among if isinstance(step, Table) and step.has_published)
    return (_view(f"published_{table}", unpacked(table)) for table in tables)


def definitions(folders: Sequence[StudyFolder], *, portable: bool = False) -> str:
    """A script that defines every macro and view, once every table is there.

    Unless it must suit an older DuckDB, a view is checked only when it is used, which is quicker.
    """
    views = (step.name for step in steps(folders) if isinstance(step, View))
    create = "CREATE OR REPLACE VIEW {} AS" if portable else LAZY_VIEW
    statements = [
        *foundations(folders),
        *(f"{create.format(name)}\n{read_sql(name, *folders)}" for name in views),
    ]
    return ";\n\n".join(statements) + ";\n"


def restrict_to(db: Database, catalog: Catalog, instrument: str, *models: str) -> None:
    """Leave only these labels' stored rows in the connection, so that its views are quick."""
    for table in catalog.of_models:
        if table.kind != "result":
            own = f"FROM {table} WHERE list_contains(?, model) AND instrument = ?"
            db.execute(f"CREATE TABLE own_rows AS {own}", [list(models), instrument])
            db.execute(f"DROP VIEW {table}; ALTER TABLE own_rows RENAME TO {table}")


def _view(name: str, query: str) -> str:
    return f"CREATE OR REPLACE VIEW {name} AS\n{query}"
