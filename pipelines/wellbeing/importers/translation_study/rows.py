"""Storing the study's rows beside our readings of them, without overwriting other replies."""

from collections.abc import Sequence

import pyarrow as pa

from wellbeing.errors import WellbeingError
from wellbeing.importers.translation_study.results import Result
from wellbeing.runner.reparsing import Rereader
from wellbeing.store.database import Database, records
from wellbeing.store.declaration import Table
from wellbeing.store.editing import Edit
from wellbeing.store.sql import quoted
from wellbeing.studies.catalog import runnable
from wellbeing.studies.probes.tables import FINDINGS


def store_rows(edit: Edit, results: Sequence[Result]) -> None:
    for table in dict.fromkeys(result.table for result in results):
        rows = pa.concat_tables(result.rows for result in results if result.table is table)
        _refuse_other_answers(edit.db, table, rows)
        if table not in FINDINGS:
            reread = Rereader(edit.db, table, runnable().values()).reread
            rows = pa.Table.from_batches(map(reread, rows.to_batches()), rows.schema)
        edit.upsert(table, rows)


def has_probes(db: Database, source_id: str) -> bool:
    query = "FROM {} SEMI JOIN (FROM models WHERE source_id = ?) USING (model, instrument) LIMIT 1"
    return any(records(db, query.format(table.name), [source_id]) for table in FINDINGS)


def _refuse_other_answers(db: Database, table: Table, rows: pa.Table) -> None:
    # Depth is left out, since it is exact only when the model's shape came with the file.
    findings = [name for name in table.column_names if name not in (*table.key, "depth")]
    compared = findings if table in FINDINGS else ["raw_output"]
    differs = " OR ".join(f'old."{name}" IS DISTINCT FROM new."{name}"' for name in compared)
    db.register("offered", rows)
    clashes = f"SELECT model FROM {table.name} old JOIN offered new USING ({quoted(table.key)})"
    if found := records(db, f"{clashes} WHERE {differs} LIMIT 1"):
        raise WellbeingError(
            f"{found[0]['model']} already has other {table.name} for the same trials. If these "
            "are another run's, name it with --model; if they take the place of the stored ones, "
            "`wellbeing remove` those first."
        )
