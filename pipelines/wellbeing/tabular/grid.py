"""Rows of cells under a header, as in delimited text and workbooks, turned into columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self

import pyarrow as pa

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

    def of_rows(self, rows: Iterator[list[str]]) -> Sheet:
        columns: dict[str, list[pa.StringArray]] = {column: [] for column in self.positions}
        number = self.first
        while step := list(islice(rows, ROWS_PER_STEP)):
            if set(map(len, step)) != {len(self.header)}:
                step = [self._squared(row, at) for at, row in enumerate(step, number)]
            transposed = list(zip(*step, strict=True))
            for column, position in self.positions.items():
                columns[column].append(pa.array(transposed[position], pa.string()))
            number += len(step)
        return self.of_columns([pa.chunked_array(parts, pa.string()) for parts in columns.values()])

    def of_columns(self, columns: "Sequence[pa.ChunkedArray[pa.StringScalar]]") -> Sheet:
        cells = pa.table(dict(zip(self.positions, columns, strict=True)))
        numbers = numbered(self.first, len(cells))
        sheet = Sheet(
            self.name, cells, numbers, "row", unused(self.header, self.positions.values())
        )
        # Files that were joined end to end repeat their header.
        return sheet.without([self.header[at].strip() for at in self.positions.values()])

    def _squared(self, row: list[str], number: int) -> list[str]:
        width = len(self.header)
        if "".join(row[width:]).strip():
            raise WellbeingError(
                f"{self.name}, row {number}: {len(row)} cells stand under a header of {width}. "
                "Put double quotes around any cell that contains the separator."
            )
        return row[:width] + [""] * (width - len(row))
