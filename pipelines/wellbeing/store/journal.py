"""Finished trials on their way to disk, in small files that appear whole or not at all."""

import io
import time
import uuid
from collections import defaultdict
from collections.abc import Iterable
from typing import Self

import pyarrow.parquet as pq

from wellbeing.errors import WellbeingError
from wellbeing.store.arrow import to_arrow
from wellbeing.store.checks import row_faults
from wellbeing.store.commit import write_whole
from wellbeing.store.declaration import Row, Table
from wellbeing.store.layout import Workspace

# Fast backends finish many batches a second; a file for each would cost more than they do.
SECONDS_BETWEEN_PARTS = 0.5


class Journal:
    """Collects a run's rows. It takes no lock, so that runs never wait for each other."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._waiting: defaultdict[Table, list[Row]] = defaultdict(list)
        self._last_written = float("-inf")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.flush()

    def add(self, table: Table, rows: Iterable[Row]) -> None:
        self._waiting[table].extend(rows)

    def flush_if_due(self) -> None:
        if self._waiting and time.monotonic() - self._last_written >= SECONDS_BETWEEN_PARTS:
            self.flush()

    def flush(self) -> None:
        """Write tables in the order they were first added to."""
        for table, rows in list(self._waiting.items()):
            if rows:
                self._write_part(table, rows)
            del self._waiting[table]
        self._last_written = time.monotonic()

    def _write_part(self, table: Table, rows: list[Row]) -> None:
        part = to_arrow(table, rows)
        if fault := next(row_faults(table, part), None):
            raise WellbeingError(f"A batch of replies was not stored, as it is invalid. {fault}")
        folder = self._workspace.journal / table.name
        folder.mkdir(parents=True, exist_ok=True)
        content = io.BytesIO()
        pq.write_table(part, content)
        write_whole(folder / f"{uuid.uuid4().hex}.parquet", content.getvalue())
