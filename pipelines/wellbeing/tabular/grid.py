"""Rows of cells under a header, as in delimited text and workbooks, turned into columns."""

from collections.abc import Iterator, Sequence
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from wellbeing.errors import WellbeingError
from wellbeing.tabular.header import Wanted, unused
from wellbeing.tabular.sheet import Sheet

# Few enough that the garbage collector never has many rows to walk.
ROWS_PER_STEP = 500


def sheet_of_grid(name: str, rows: Iterator[list[str]], header_at: int, wanted: Wanted) -> Sheet:
    """`rows` start at the top of the file, and the header is the one at index `header_at`."""
    header = next(islice(rows, header_at, None), [])
    positions = wanted.positions(header, name)
    first = header_at + 2
    columns: dict[str, list[pa.StringArray]] = {column: [] for column in positions}
    numbers: list[pa.Array[pa.Int64Scalar]] = []
    while step := list(islice(rows, ROWS_PER_STEP)):
        if set(map(len, step)) != {len(header)}:
            step = [_squared(name, at, row, len(header)) for at, row in enumerate(step, first)]
        transposed = list(zip(*step, strict=True))
        for column, position in positions.items():
            columns[column].append(pa.array(transposed[position], pa.string()))
        numbers.append(pa.arange(first, first + len(step)))
        first += len(step)
    cells = pa.table({column: pa.chunked_array(columns[column], pa.string()) for column in columns})
    # Files that were joined end to end repeat their header.
    kept = pc.invert(rows_that_read(cells, [header[at].strip() for at in positions.values()]))
    numbered = pa.chunked_array(numbers, pa.int64()).filter(kept)
    return Sheet(name, cells.filter(kept), numbered, "row", unused(header, positions.values()))


def rows_that_read(cells: pa.Table, texts: Sequence[str]) -> "pa.ChunkedArray[pa.BooleanScalar]":
    """Which rows hold these texts, column by column, but for spaces around them."""
    alike = pa.chunked_array([pa.repeat(True, len(cells))])
    for column, text in zip(cells.columns, texts, strict=True):
        if pc.any(alike).as_py():
            trimmed = pc.utf8_trim_whitespace(pc.utf8_ltrim(column, "\ufeff"))
            alike = pc.and_(alike, pc.equal(trimmed, pa.scalar(text)))
    return alike


def _squared(name: str, number: int, row: list[str], width: int) -> list[str]:
    if "".join(row[width:]).strip():
        raise WellbeingError(
            f"{name}, row {number}: {len(row)} cells stand under a header of {width}. "
            "Put double quotes around any cell that contains the separator."
        )
    return row[:width] + [""] * (width - len(row))
