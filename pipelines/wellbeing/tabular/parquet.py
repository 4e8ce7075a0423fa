"""Read Parquet files."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wellbeing import limits
from wellbeing.errors import WellbeingError
from wellbeing.tabular.header import Wanted, unused
from wellbeing.tabular.sheet import Sheet, row_numbers


def read_parquet(path: Path, wanted: Wanted) -> Sheet:
    try:
        with pq.ParquetFile(path) as file:
            if file.metadata.num_rows > limits.TABLE_ROWS:
                raise WellbeingError(
                    f"{path.name} is over the limit of {limits.TABLE_ROWS:,} rows. Split it."
                )
            header = file.schema_arrow.names
            positions = wanted.positions(header, path.name)
            stored = file.read([header[at] for at in positions.values()])
    except pa.ArrowException as error:
        raise WellbeingError(
            f"{path.name} can't be read as Parquet ({error}). Write or copy it again."
        ) from error
    cells = {name: _texts(path, stored, header[at]) for name, at in positions.items()}
    numbers = row_numbers(1, len(stored))
    return Sheet(path.name, pa.table(cells), numbers, "row", unused(header, positions.values()))


def _texts(path: Path, stored: pa.Table, name: str) -> "pa.ChunkedArray[pa.StringScalar]":
    column = stored[name]
    if pa.types.is_list(column.type) or pa.types.is_large_list(column.type):
        # A list of messages reads as it would in JSON Lines.
        lists = (cell and json.dumps(cell, default=str) for cell in column.to_pylist())
        return pa.chunked_array([pa.array([cell or "" for cell in lists], pa.string())])
    try:
        texts = column.cast(pa.string())
    except pa.ArrowException as error:
        raise WellbeingError(
            f"{path.name}: column {name} holds {column.type}. Store text or numbers in it."
        ) from error
    filled: pa.ChunkedArray[pa.StringScalar] = pc.if_else(
        pc.is_null(column, nan_is_null=True), pa.scalar(""), texts
    )
    return filled
