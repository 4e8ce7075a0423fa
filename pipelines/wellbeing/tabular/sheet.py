"""A table of text that keeps each row's number in its file, for error messages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_ROWS_AT_ONCE = 1000


def row_numbers(first: int, rows: int) -> "pa.ChunkedArray[Any]":
    return pa.chunked_array([pa.array(np.arange(first, first + rows))])


@dataclass(frozen=True)
class Sheet:
    """The wanted columns that a file has, without its empty rows. A blank cell is ''."""

    name: str
    cells: pa.Table
    # Rows are numbered as the user sees them: from 1, counting titles, the header and empty rows.
    numbers: "pa.ChunkedArray[pa.Int64Scalar]"
    unit: str = "row"
    unused_columns: tuple[str, ...] = ()
    # These tell the user about guesses that were made in reading the file.
    notes: tuple[str, ...] = ()

    def place(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}"

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Yield each row's number and cells. Only a few rows are held as dicts at a time."""
        rows = (row for batch in self.cells.to_batches(_ROWS_AT_ONCE) for row in batch.to_pylist())
        return zip(self.numbers.to_numpy().tolist(), rows, strict=True)

    def with_note(self, note: str) -> Self:
        return replace(self, notes=(*self.notes, note))

    def without_empty_rows(self) -> Self:
        return self.without([""] * self.cells.num_columns)

    def without(self, texts: Sequence[str]) -> Self:
        """Drop the rows whose cells equal `texts`, ignoring surrounding whitespace."""
        matches: Any = pa.repeat(True, len(self.cells))
        for column, text in zip(self.cells.columns, texts, strict=True):
            trimmed = pc.utf8_trim(column, " \t\r\n\xa0\ufeff")
            matches = pc.and_(matches, pc.equal(trimmed, pa.scalar(text)))
            if not pc.any(matches).as_py():
                return self
        kept = pc.invert(matches)
        return replace(self, cells=self.cells.filter(kept), numbers=self.numbers.filter(kept))
