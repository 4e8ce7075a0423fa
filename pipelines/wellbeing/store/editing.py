"""The one way to change `data/`: all of an edit is validated and stored, or none of it."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wellbeing.errors import WellbeingError
from wellbeing.store import database, descriptor
from wellbeing.store.arrow import arrow_schema, to_arrow
from wellbeing.store.backups import backed_up, draft_backups
from wellbeing.store.commit import drafting, locked
from wellbeing.store.database import Database, records
from wellbeing.store.declaration import Row, Table
from wellbeing.store.faults import (
    ROWS_PER_BATCH,
    figure_faults,
    file_faults,
    reference_faults,
    widest_scale,
)
from wellbeing.store.interrupting import interruptible
from wellbeing.store.kinds import INSTRUMENTS, MODELS
from wellbeing.store.layout import Workspace
from wellbeing.store.losses import HOW_TO_ACCEPT, losses
from wellbeing.store.migrations import FORMAT_VERSION
from wellbeing.store.published import PUBLISHED, holder_of, packed
from wellbeing.store.records import PROMPTS, WORDINGS
from wellbeing.store.sql import first_by_key, quoted, read_parquet
from wellbeing.store.table_schema import table_schema
from wellbeing.vocabulary import Scale

# Past this, DuckDB sorts and joins on disk.
MEMORY_LIMIT = "1GB"
FAULTS_SHOWN = 10

Rows = pa.Table | Iterable[Row]

log = logging.getLogger(__name__)


@contextmanager
def editing(
    workspace: Workspace, *, rebuilding: bool = False, accept_losses: bool = False
) -> Iterator["Edit"]:
    """Lock the workspace and commit on a clean exit. When `rebuilding`, results start out empty.

    A file from which another program has removed stored rows is refused, unless `accept_losses`.
    """
    with locked(workspace):
        parts = {
            table: database.journal_parts(workspace, table) for table in workspace.catalog.stored
        }
        if any(parts.values()):
            # A commit of its own: were a part to outlive an edit, it would undo a removal.
            with _transaction(workspace, rebuilding, accept_losses) as edit:
                for table in filter(parts.get, parts):
                    edit.replace(table, first_by_key(table, table.name, read_parquet(parts[table])))
            for files in parts.values():
                for file in files:
                    file.unlink()
        with _transaction(workspace, rebuilding, accept_losses) as edit:
            yield edit


@contextmanager
def _transaction(workspace: Workspace, rebuilding: bool, accept_losses: bool) -> Iterator["Edit"]:
    with (
        database.naming_faults(workspace),
        drafting(workspace) as draft,
        working_database(workspace) as db,
    ):
        edit = Edit(workspace, draft, db, rebuilding, accept_losses)
        yield edit
        edit.seal()


@contextmanager
def working_database(workspace: Workspace, spill: str = "spill") -> Iterator[Database]:
    """Two that are open at once must spill to different folders."""
    with interruptible(database.new_database()) as db:
        db.execute(f"SET memory_limit = '{MEMORY_LIMIT}'")
        db.execute("SET temp_directory = ?", [str(workspace.private / spill)])
        yield db


class Edit:
    """A change in progress. `db` already shows it; files put under `draft` are committed too."""

    def __init__(
        self,
        workspace: Workspace,
        draft: Workspace,
        db: Database,
        rebuilding: bool,
        accept_losses: bool,
    ) -> None:
        self.db = db
        self.draft = draft
        self._workspace = workspace
        self.catalog = workspace.catalog
        self._previous = descriptor.descriptor_if_any(workspace)
        self._recorded = descriptor.recorded_hashes(self._previous)
        self._migrating = descriptor.format_of(self._previous) < FORMAT_VERSION
        tables = self.catalog.tables
        empty = {name for name in tables if rebuilding and tables[name].kind == "result"}
        self._hashes = {
            name: descriptor.file_hash(workspace.data_file(name))
            for name in {**tables, **self._recorded}
            if name not in empty and workspace.data_file(name).exists()
        }
        # A deleted file that held models' rows is reported as a loss, with its backup.
        empty |= {table.name for table in backed_up(workspace)} - self._hashes.keys()
        stored = database.create_views(db, workspace, empty)
        self._check_outside_changes(accept_losses)
        for table in stored if self._migrating else ():
            self.replace(table, f"FROM {table}")
        if not self._previous:
            self.replace(MODELS, [])

    def replace(self, table: Table, rows: str | Rows) -> None:
        """Make these rows, or those that a query returns, the whole table."""
        query = rows if isinstance(rows, str) else f"FROM {self._register(table, rows)}"
        reader = self.db.sql(
            f"SELECT {quoted(table.column_names)} FROM ({query}\n) ORDER BY {quoted(table.key)}"
        ).to_arrow_reader(ROWS_PER_BATCH)
        self.replace_in_order(table, reader)

    def replace_in_order(self, table: Table, batches: Iterable[pa.RecordBatch]) -> None:
        """As `replace`, for a stream that is already sorted by the table's key."""
        schema, path = arrow_schema(table), self.draft.data_file(table)
        unfinished = path.with_suffix(".unfinished")
        with (
            unfinished.open("wb") as file,
            pq.ParquetWriter(file, schema, compression="zstd", write_page_checksum=True) as out,
        ):
            for batch in batches:
                out.write_batch(batch.cast(schema))
        unfinished.replace(path)
        database.create_view(self.db, table, read_parquet([path]))
        self._hashes[table.name] = descriptor.file_hash(path)

    def upsert(self, table: Table, rows: Rows) -> None:
        """Add rows. Each takes the place of a stored row that has its key."""
        incoming = self._register(table, rows)
        kept = f"FROM {table.name} ANTI JOIN {incoming} USING ({quoted(table.key)})"
        self.replace(table, f"FROM {incoming} UNION ALL BY NAME {kept}")

    def keep_figures(self, result: Table, rows: Rows) -> None:
        """Store rows of a result that have no replies here, so that every build lists them."""
        figures = packed(result.name, result.key, self._register(result, rows))
        self.upsert(holder_of(result), self.db.sql(figures).to_arrow_table())

    def delete(self, table: Table, condition: str, parameters: Sequence[object] = ()) -> int:
        """Delete the rows that meet an SQL condition, and return how many there were."""
        found = f"SELECT count(*) AS rows FROM {table.name} WHERE {condition}"
        doomed: int = records(self.db, found, parameters)[0]["rows"]
        if doomed:
            kept = f"FROM {table.name} WHERE ({condition}) IS NOT TRUE ORDER BY {quoted(table.key)}"
            reader = self.db.sql(kept, params=parameters).to_arrow_reader(ROWS_PER_BATCH)
            self.replace_in_order(table, reader)
        return doomed

    def seal(self) -> None:
        """Validate what changed, and draft the descriptor and schemas that go with it."""
        if self._has_changed(PROMPTS):
            unasked = (
                "(instrument, prompt_hash) NOT IN (SELECT instrument, prompt_hash FROM prompts)"
            )
            self.delete(WORDINGS, unasked)
        listed = self._listed_tables()
        for table in listed:
            if self._has_changed(table) and self.draft.data_file(table).exists():
                _refuse_any(file_faults(self.db, table, self.draft.data_file(table)))
            scales = [INSTRUMENTS] if table.level_names else []
            if self._has_changed(table, *table.references, *scales):
                _refuse_any(reference_faults(self.db, table))
        if self._has_changed(*PUBLISHED):
            _refuse_any(figure_faults(self.db, self.catalog))
        self._draft_metadata(listed)

    def _draft_metadata(self, listed: Sequence[Table]) -> None:
        hashes = {table.name: self._hashes[table.name] for table in listed}
        draft_backups(self._workspace, self.draft, hashes)
        sources, scale = records(self.db, "FROM sources"), widest_scale(self.db)
        package = descriptor.compose_descriptor(self._workspace, self._previous, hashes, sources)
        self._draft_if_changed(self._workspace.descriptor, descriptor.as_json(package))
        for table in listed:
            self._draft_if_changed(self._workspace.schema_file(table), _schema_json(table, scale))
        for name in {*self._hashes, *self._recorded} - hashes.keys():
            self.draft.data_file(name).write_bytes(b"")
            self.draft.schema_file(name).write_bytes(b"")

    def _has_changed(self, *tables: Table | str) -> bool:
        return any(self._hashes.get(name) != self._recorded.get(name) for name in map(str, tables))

    def _check_outside_changes(self, accept_losses: bool) -> None:
        """A file's new hash is recorded only if the file is valid and loses no rows."""
        tables = self.catalog.tables
        changed = list(filter(self._has_changed, self._hashes))
        if self._migrating and changed and not accept_losses:
            raise WellbeingError(
                f"{self._workspace.data_file(changed[0])} was changed by another program, and a "
                "package of an earlier format has no backup to tell which rows it held. Restore it "
                f"from git or a copy.\nNothing was changed. {HOW_TO_ACCEPT}"
            )
        for name in () if self._migrating else changed:
            # The checksums of its pages tell damage from an edit that was meant.
            _refuse_any(file_faults(self.db, tables[name], self._workspace.data_file(name)))
        lost = [
            loss
            for table in backed_up(self._workspace)
            if not accept_losses and table.name in self._recorded and self._has_changed(table)
            for loss in losses(self.db, self._workspace, table, self._recorded[table.name])
        ]
        if lost:
            # A mistyped key shows as a lost row, and only its reference tells the two apart.
            lost += (fault for name in changed for fault in reference_faults(self.db, tables[name]))
            raise WellbeingError("\n".join([*lost, f"Nothing was changed. {HOW_TO_ACCEPT}"]))
        for path in map(self._workspace.data_file, changed):
            log.warning("%s was changed by another program, and is taken as it is now.", path)

    def _draft_if_changed(self, path: Path, content: bytes) -> None:
        if not path.exists() or path.read_bytes() != content:
            (self.draft.root / path.relative_to(self._workspace.root)).write_bytes(content)

    def _has_rows(self, table: Table) -> bool:
        drafted = self.draft.data_file(table)
        with (drafted if drafted.exists() else self._workspace.data_file(table)).open("rb") as file:
            return pq.read_metadata(file).num_rows > 0

    def _listed_tables(self) -> list[Table]:
        """Tables that have rows, and those that a foreign key needs even when empty."""
        listed = [MODELS] + [
            table
            for name, table in self.catalog.tables.items()
            if name in self._hashes and table is not MODELS and self._has_rows(table)
        ]
        for table in listed:
            listed.extend(target for target in table.references if target not in listed)
        for table in listed:
            if table.name not in self._hashes:
                self.replace(table, [])
        return listed

    def _register(self, table: Table, rows: Rows) -> str:
        self.db.register("incoming", rows if isinstance(rows, pa.Table) else to_arrow(table, rows))
        return "incoming"


@cache
def _schema_json(table: Table, scale: Scale) -> bytes:
    return descriptor.as_json(table_schema(table, scale))


def _refuse_any(faults: Iterable[str]) -> None:
    if found := list(faults):
        raise WellbeingError("\n".join([*found[:FAULTS_SHOWN], "Nothing was changed."]))
