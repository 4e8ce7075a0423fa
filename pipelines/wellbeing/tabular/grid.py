"""Rows of cells under a header, as in delimited text and workbooks, turned into columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from wellbeing.errors import WellbeingError
from wellbeing.tabular.header import Wanted, unused
from wellbeing.tabular.sheet import Sheet, numbered

# Few enough that the garbage collector never has many rows to walk.
ROWS_PER_STEP = 500


@dataclass(frozen=True)
class Grid:
    """`first` is the number of the row under the header."""

    name: str
    header: Sequence[str]
    first: int
    positions: Mapping[str, int]

    @classmethod
    def under(cls, name: str, header_at: int, header: Sequence[str], wanted: Wanted) -> Self:
        return cls(name, header, header_at + 2, wanted.positions(header, name))

    @cached_property
    def overflow(self) -> int | None:
        """The unnamed column after the last named one, into which a split cell would spill."""
        after = max(at for at, cell in enumerate(self.header) if cell.strip()) + 1
        return after if after < len(self.header) else None

    @cached_property
    def read(self) -> list[int]:
        """The positions whose cells are needed."""
        return [*self.positions.values(), *([self.overflow] if self.overflow else [])]

    def of_rows(self, rows: Iterator[list[str]]) -> Sheet:
        columns: dict[int, list[pa.StringArray]] = {position: [] for position in self.read}
        number = self.first
        while step := list(islice(rows, ROWS_PER_STEP)):
            if set(map(len, step)) != {len(self.header)}:
                step = [self._squared(row, at) for at, row in enumerate(step, number)]
            transposed = list(zip(*step, strict=True))
            for position, parts in columns.items():
                parts.append(pa.array(transposed[position], pa.string()))
            number += len(step)
        return self.of_columns([pa.chunked_array(parts, pa.string()) for parts in columns.values()])

    def of_columns(self, columns: "Sequence[pa.ChunkedArray[pa.StringScalar]]") -> Sheet:
        """`columns` are those at the positions `read`."""
        by_position = dict(zip(self.read, columns, strict=True))
        cells = pa.table({name: by_position[at] for name, at in self.positions.items()})
        left_out = unused(self.header, self.positions.values())
        if self.overflow and (at := _first_text(by_position[self.overflow])) >= 0:
            left_out += (
                f"number {self.overflow + 1} (unnamed, with text in row {self.first + at})",
            )
        sheet = Sheet(self.name, cells, numbered(self.first, len(cells)), "row", left_out)
        # Files that were joined end to end repeat their header.
        return sheet.without([self.header[at].strip() for at in self.positions.values()])

    def _squared(self, row: list[str], number: int) -> list[str]:
        width = len(self.header)
        if len(row) > width and "".join(row[self.overflow or width :]).strip():
            raise WellbeingError(
                f"{self.name}, row {number}: {len(row)} cells stand under a header of {width}. "
                "Put double quotes around any cell that contains the separator."
            )
        return row[:width] + [""] * (width - len(row))


def _first_text(column: "pa.ChunkedArray[pa.StringScalar]") -> int:
    """-1 if every cell is blank."""
    return int(pc.index(pc.match_substring_regex(column, r"\S"), pa.scalar(True)).as_py())
