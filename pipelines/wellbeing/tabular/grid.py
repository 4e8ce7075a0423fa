"""Turn the rows under a header, from delimited text or a workbook, into a `Sheet`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from operator import eq
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from wellbeing.errors import WellbeingError
from wellbeing.tabular.header import Wanted, unused
from wellbeing.tabular.sheet import Sheet, row_numbers

# Small batches keep the garbage collector from scanning many rows at once.
ROWS_PER_BATCH = 500
# A data row may contain one column's name by chance, but not this many.
NAMES_IN_A_HEADER = 3
# Marks an unused column that has no header.
UNNAMED = "(unnamed, with text"
_QUALTRICS_ID = re.compile(r'\{\s*"ImportId"\s*:')


@dataclass(frozen=True)
class Grid:
    """A file's header, the number of the row below it, and the wanted columns' positions."""

    name: str
    header: Sequence[str]
    first_row: int
    positions: Mapping[str, int]

    @classmethod
    def from_header(cls, name: str, header_at: int, header: Sequence[str], wanted: Wanted) -> Self:
        return cls(name, header, header_at + 2, wanted.positions(header, name))

    @cached_property
    def overflow(self) -> int | None:
        """The unnamed column after the last named one. Text there suggests a split cell."""
        after = max(at for at, cell in enumerate(self.header) if cell.strip()) + 1
        return after if after < len(self.header) else None

    @cached_property
    def needed(self) -> list[int]:
        """The positions of the columns that must be read."""
        return [*self.positions.values(), *([self.overflow] if self.overflow else [])]

    @property
    def _header_cells(self) -> list[str]:
        return [self.header[at].strip() for at in self.positions.values()]

    def read_rows(self, rows: Iterator[list[str]]) -> Sheet:
        columns: dict[int, list[pa.StringArray]] = {position: [] for position in self.needed}
        number = self.first_row
        while batch := list(islice(rows, ROWS_PER_BATCH)):
            if set(map(len, batch)) != {len(self.header)}:
                batch = [self._fit_to_header(row, at) for at, row in enumerate(batch, number)]
            transposed = list(zip(*batch, strict=True))
            for position, parts in columns.items():
                parts.append(pa.array(transposed[position], pa.string()))
            number += len(batch)
        return self.read_columns(
            [pa.chunked_array(parts, pa.string()) for parts in columns.values()]
        )

    def read_columns(self, columns: "Sequence[pa.ChunkedArray[pa.StringScalar]]") -> Sheet:
        """Build the sheet from the columns at the `needed` positions."""
        by_position = dict(zip(self.needed, columns, strict=True))
        cells = pa.table({name: by_position[at] for name, at in self.positions.items()})
        left_out = unused(self.header, self.positions.values())
        if self.overflow and (at := _first_non_blank(by_position[self.overflow])) >= 0:
            left_out += (f"number {self.overflow + 1} {UNNAMED} in row {self.first_row + at})",)
        sheet = Sheet(self.name, cells, row_numbers(self.first_row, len(cells)), "row", left_out)
        sheet = self._without_extra_headers(sheet.without_empty_rows())
        # Files that were joined end to end repeat their header.
        return sheet.without(self._header_cells)

    def _without_extra_headers(self, sheet: Sheet) -> Sheet:
        """Drop Qualtrics's extra header rows: one of question texts and, in CSV, one of ids."""
        top = [list(row.values()) for row in sheet.cells.slice(0, 2).to_pylist()]
        ids = [at for at, row in enumerate(top) if all(map(_QUALTRICS_ID.match, row))]
        if ids:
            extra = ids[-1] + 1
        elif top and sum(map(eq, top[0], self._header_cells)) >= NAMES_IN_A_HEADER:
            extra = 1
        else:
            return sheet
        body = replace(sheet, cells=sheet.cells.slice(extra), numbers=sheet.numbers.slice(extra))
        return body.with_note(f"The header was taken to end at row {sheet.numbers[extra - 1]}.")

    def _fit_to_header(self, row: list[str], number: int) -> list[str]:
        """Pad or trim a row to the header's width. Raise if trimming would lose text."""
        width = len(self.header)
        if len(row) > width and "".join(row[self.overflow or width :]).strip():
            raise WellbeingError(
                f"{self.name}, row {number}: {len(row)} cells stand under a header of {width}. "
                "Put double quotes around any cell that contains the separator. "
                "If the first cell is the row's name, add a name for that column to the header."
            )
        return row[:width] + [""] * (width - len(row))


def _first_non_blank(column: "pa.ChunkedArray[pa.StringScalar]") -> int:
    """Return the index of the first cell that is not blank, or -1."""
    return int(pc.index(pc.match_substring_regex(column, r"\S"), pa.scalar(True)).as_py())
