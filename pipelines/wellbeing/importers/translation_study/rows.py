"""Storing the study's rows beside our readings of them, without overwriting other replies."""

from collections.abc import Sequence

import pyarrow as pa

from wellbeing.errors import WellbeingError
from wellbeing.importers.translation_study.results import Result
from wellbeing.studies.letter_rereading import CHOICES_REREADING, COMPETENCE_REREADING
from wellbeing.studies.rating_rereading import RATINGS_REREADING
from wellbeing.studies.reparsing import Rereading
from wellbeing.tables.declaration import Table
from wellbeing.tables.probes import FINDINGS
from wellbeing.workspace.database import Database, quoted, records
from wellbeing.workspace.editing import Edit

_REREADINGS = {r.table: r for r in (RATINGS_REREADING, CHOICES_REREADING, COMPETENCE_REREADING)}


def store_rows(edit: Edit, results: Sequence[Result]) -> None:
    for table in dict.fromkeys(result.table for result in results):
        rows = pa.concat_tables(result.rows for result in results if result.table is table)
        _refuse_other_answers(edit.db, table, rows)
        if table in _REREADINGS:
            rows = _with_readings(edit.db, _REREADINGS[table], rows)
        edit.upsert(table, rows)


def has_probes(db: Database, source_id: str) -> bool:
    query = "FROM {} SEMI JOIN (FROM models WHERE source_id = ?) USING (model, instrument) LIMIT 1"
    return any(records(db, query.format(table.name), [source_id]) for table in FINDINGS)


def _with_readings(db: Database, rereading: Rereading, rows: pa.Table) -> pa.Table:
    """Read by the same function as `wellbeing reparse`, which therefore changes nothing."""
    read = rereading.reader(db)
    inputs = zip(*(rows[name].to_pylist() for name in rereading.reads), strict=True)
    given = zip(*(rows[name].to_pylist() for name in rereading.writes), strict=True)
    readings = [read(*reply) or old for reply, old in zip(inputs, given, strict=True)]
    for name, values in zip(rereading.writes, zip(*readings, strict=True), strict=True):
        at = rows.schema.get_field_index(name)
        rows = rows.set_column(at, name, pa.array(values, rows[name].type))
    return rows


def _refuse_other_answers(db: Database, table: Table, rows: pa.Table) -> None:
    # Depth is left out, since it is exact only when the model's shape came with the file.
    findings = [name for name in table.column_names if name not in (*table.key, "depth")]
    compared = ["raw_output"] if table in _REREADINGS else findings
    differs = " OR ".join(f'old."{name}" IS DISTINCT FROM new."{name}"' for name in compared)
    db.register("offered", rows)
    clashes = f"SELECT model FROM {table.name} old JOIN offered new USING ({quoted(table.key)})"
    if found := records(db, f"{clashes} WHERE {differs} LIMIT 1"):
        raise WellbeingError(
            f"{found[0]['model']} already has other {table.name} for the same trials. If these "
            "are another run's, name it with --model; if they take the place of the stored ones, "
            "`wellbeing remove` those first."
        )
