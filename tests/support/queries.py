"""The build's own steps on tables in memory, for simulations too large for a workspace."""

import re
from collections.abc import Iterable, Mapping
from pkgutil import resolve_name

import pyarrow as pa

from wellbeing.results.queries import read_sql
from wellbeing.results.views import foundations, steps
from wellbeing.store.arrow import to_arrow
from wellbeing.store.database import Database, new_database
from wellbeing.store.declaration import Row, Table
from wellbeing.store.kinds import INSTRUMENTS
from wellbeing.store.sql import no_rows
from wellbeing.studies.catalog import CATALOG, FOLDERS
from wellbeing.study_folder import View
from wellbeing.vocabulary import DEFAULT_SCALE

_SCOPE = "'i' AS instrument, 'en' AS language, 0 AS replicate"
_FOLDER_OF = {step.name: folder for folder in FOLDERS for step in folder.tables}


def in_memory(tables: Mapping[Table, Iterable[Row]] | None = None) -> Database:
    """The macros and every stored table, with only these rows and the instrument `i`."""
    db = new_database()
    given = {INSTRUMENTS: [{"instrument": "i", **DEFAULT_SCALE.columns}], **(tables or {})}
    db.execute(";".join(f"CREATE TABLE {t} AS FROM {no_rows(t)}" for t in CATALOG.stored))
    for table, rows in given.items():
        db.from_arrow(to_arrow(table, rows)).insert_into(table.name)
    return db.execute(";".join(foundations(FOLDERS)))


def build_up_to(db: Database, last: str) -> Database:
    """Compute this view or result, after the steps that it reads. Those already there are kept."""
    present = {name for (name,) in db.sql("SHOW TABLES").fetchall()}
    for step in _needed_for(last, present):
        if function := _function_of(step):
            rows = resolve_name(f"{_FOLDER_OF[step.name].package}.{function}")(db)
            db.from_arrow(to_arrow(step, rows)).create(step.name)
        else:
            db.execute(f"CREATE TABLE {step.name} AS {read_sql(step.name, *FOLDERS)}")
    return db


def computed(
    table: str, study: str, rows: pa.Table, last: str, *, planned: bool = False
) -> Database:
    """A database with these English rows, built from them up to the step `last`.

    If they are `planned`, they have a plan as a run's rows do. Otherwise it is inferred.
    """
    db = in_memory()
    db.register("drawn", rows)
    db.execute(f"INSERT INTO {table} BY NAME SELECT *, {_SCOPE}, ? AS study FROM drawn", [study])
    if planned:
        db.execute(
            "INSERT INTO prompts BY NAME SELECT model, instrument, study, language, replicate, "
            "concat_ws('/', language, experience_id, question_id) AS prompt_id, valence, "
            f"count(*) AS samples FROM {table} GROUP BY ALL"
        )
    models = f"SELECT DISTINCT model, instrument, 'imported' AS origin FROM {table}"
    db.execute(f"INSERT INTO models BY NAME {models}")
    return build_up_to(db, last)


def _needed_for(last: str, present: set[str]) -> list[Table | View]:
    """A query needs the steps that it names. A function may read any earlier one in its folder."""
    named, needed = {last}, []
    for step in reversed(steps(FOLDERS)):
        if step.name in named and step.name not in present:
            needed.insert(0, step)
            if _function_of(step):
                named.update(other.name for other in _FOLDER_OF[step.name].tables)
            else:
                sql = re.sub("--.*", "", read_sql(step.name, *FOLDERS))
                named.update(re.findall(r"\w+", sql))
    return needed


def _function_of(step: Table | View) -> str | None:
    return step.function if isinstance(step, Table) else None
