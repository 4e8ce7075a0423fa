"""Computing the steps that are `per_model` for a batch of models at a time, and caching each batch.

The last digit of a sum depends on the order of its terms, and so on what else a query reads. A
batch is therefore computed in a database of its own, from sorted copies of its rows, and which
models share a batch depends on their names alone. A build from nothing then gives the same digits.
"""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import pyarrow as pa

from wellbeing.results.computing import Step, compute
from wellbeing.results.queries import read_sql
from wellbeing.results.views import published_views
from wellbeing.store.arrow import arrow_schema, to_arrow
from wellbeing.store.cache import Cache, digest
from wellbeing.store.database import Database
from wellbeing.store.declaration import Table
from wellbeing.store.editing import Rows, working_database
from wellbeing.store.faults import ROWS_PER_BATCH
from wellbeing.store.layout import Workspace
from wellbeing.store.sql import ROWS_DIGEST, quoted
from wellbeing.study_folder import StudyFolder

# Each batch costs a fixed time to plan its queries, and a change to one model costs a whole batch.
MOST_MODELS = 24


def split(models: Sequence[str]) -> Iterator[Sequence[str]]:
    """Cut sorted names where a hash says, so that adding one leaves most batches as they were."""
    if len(models) <= MOST_MODELS:
        yield models
        return
    margin = MOST_MODELS // 3
    cut = min(range(margin, len(models) - margin + 1), key=lambda at: digest(models[at]))
    yield from split(models[:cut])
    yield from split(models[cut:])


class Batches:
    """`inputs` are all that the `steps` can read, apart from each other."""

    def __init__(
        self,
        db: Database,
        workspace: Workspace,
        folders: Sequence[StudyFolder],
        inputs: Sequence[Step],
        steps: Sequence[Step],
    ) -> None:
        self._db, self._workspace, self._folders = db, workspace, folders
        self._inputs, self._steps = inputs, steps
        self._of_models = {each for each in inputs if "model" in db.table(each.name).columns}
        self._kept = [step for step in steps if isinstance(step, Table) or step.kept]

    def outputs(self) -> Iterator[tuple[Step, pa.Table]]:
        """Every model's rows of each result, and of each view that is kept."""
        cache, digests = Cache(self._workspace, "results"), self._digests()
        archives = []
        for batch in split(sorted(filter(None, digests))):
            key = [(model, digests[model]) for model in (None, *batch)]
            content = cache.get_or_make(key, partial(self._compute, batch))
            archives.append(zipfile.ZipFile(io.BytesIO(content)))
        cache.drop_unused()
        for step in self._kept:
            parts = (pa.ipc.open_stream(each.read(step.name)).read_all() for each in archives)
            yield step, pa.concat_tables(parts)

    def _digests(self) -> dict[str | None, list[object]]:
        """Of each model's rows in each input. Rows that belong to no model are under None."""
        digests: defaultdict[str | None, list[object]] = defaultdict(list)
        for each in self._inputs:
            owner = "model" if each in self._of_models else "NULL"
            query = f"SELECT {owner}, {ROWS_DIGEST} FROM {each.name} GROUP BY 1"
            for model, found in self._db.execute(query).fetchall():
                digests[model].append((each.name, found))
        return digests

    def _compute(self, batch: Sequence[str]) -> bytes:
        with working_database(self._workspace, "batch-spill") as own:
            own.execute("SET threads = 1")
            for each in self._inputs:
                _create(own, each.name, self._rows(each, batch))
            own.execute(";".join([read_sql("macros"), *published_views(self._steps)]))
            compute(own, self._steps, self._folders, partial(_replace, own))
            content = io.BytesIO()
            with zipfile.ZipFile(content, "w") as archive:
                for step in self._kept:
                    rows = own.table(step.name).to_arrow_table()
                    with pa.ipc.new_stream(file := io.BytesIO(), rows.schema) as stream:
                        stream.write_table(rows)
                    archive.writestr(step.name, file.getvalue())
        return content.getvalue()

    def _rows(self, source: Step, batch: Sequence[str]) -> pa.RecordBatchReader:
        order = quoted(source.key) if isinstance(source, Table) else "ALL"
        ends = [batch[0], batch[-1]] if batch and source in self._of_models else []
        where = "WHERE model BETWEEN ? AND ?" if ends else ""
        found = self._db.sql(f"FROM {source.name} {where} ORDER BY {order}", params=ends)
        rows: pa.RecordBatchReader = found.to_arrow_reader(ROWS_PER_BATCH)
        return rows


def _replace(db: Database, table: Table, rows: str | Rows) -> None:
    if isinstance(rows, str):
        rows = db.sql(f"SELECT {quoted(table.column_names)} FROM ({rows}\n)").to_arrow_table()
    found = rows if isinstance(rows, pa.Table) else to_arrow(table, rows)
    in_order = found.cast(arrow_schema(table)).sort_by([(name, "ascending") for name in table.key])
    _create(db, table.name, in_order)


def _create(db: Database, name: str, rows: pa.Table | pa.RecordBatchReader) -> None:
    db.register("incoming", rows)
    db.execute(f"CREATE OR REPLACE TABLE {name} AS FROM incoming")
