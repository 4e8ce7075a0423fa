"""A table of text that remembers where each row stood."""

from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa


@dataclass(frozen=True)
class Sheet:
    """The wanted columns that a file has, without its empty rows. A blank cell is ''."""

    name: str
    cells: pa.Table
    # As the user sees them: from 1, counting titles, the header and empty rows.
    numbers: "pa.ChunkedArray[pa.Int64Scalar]"
    unit: str = "row"
    unused_columns: tuple[str, ...] = ()

    def place(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}"

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's number and cells."""
        return zip(self.numbers.to_numpy().tolist(), self.cells.to_pylist(), strict=True)
