"""Read CSV, TSV and similar text. The separator is the one that yields the wanted header."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TextIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from wellbeing.errors import WellbeingError
from wellbeing.tabular.grid import Grid
from wellbeing.tabular.header import ROWS_SEARCHED, Wanted
from wellbeing.tabular.sheet import Sheet

SEPARATORS = ",;\t|"
MAX_CELL_LENGTH = 16 * 2**20
_R_HEADER = re.compile(r'"[^"]*"( "[^"]*")+\s*')


def read_delimited(name: str, text: TextIO, wanted: Wanted) -> Sheet:
    csv.field_size_limit(MAX_CELL_LENGTH)
    lines = list(islice(text, ROWS_SEARCHED))
    declared = lines[0][4:5] if lines and lines[0].lower().startswith("sep=") else ""
    # R's write.table separates with spaces, which is safe only because it quotes all text.
    usual = SEPARATORS + " " * bool(lines and _R_HEADER.fullmatch(lines[0]))
    headers = {
        separator: wanted.find_header([_split_line(line, separator) for line in lines])
        for separator in declared.strip('\r\n"') or usual
    }
    separator = max(headers, key=lambda separator: wanted.count_required(headers[separator][1]))
    header_at, header = headers[separator]
    # Spaces after a separator are padding only if the header has them too. Otherwise they are data.
    padded = any(cell.startswith(" ") for cell in header)
    grid = Grid.from_header(name, header_at, header, wanted)
    text.seek(0)
    for _ in range(header_at + 1):
        text.readline()
    body = text.tell()
    if _has_row_names(_rows(grid, text, separator, padded), header, lines[header_at]):
        grid = Grid.from_header(name, header_at, ["", *header], wanted)
    text.seek(body)
    if not padded and (sheet := _read_with_arrow(grid, text.read().encode(), separator)):
        return sheet
    text.seek(body)
    return grid.read_rows(_rows(grid, text, separator, padded))


def _has_row_names(rows: Iterator[list[str]], header: Sequence[str], header_line: str) -> bool:
    """Detect the output of R's write.table, whose first column of row names has no header."""
    names: set[str] = set()
    ends_in_a_value = False
    last = max(at for at, cell in enumerate(header) if cell.strip()) + 1
    for row in rows:
        if not "".join(row).strip():
            continue
        if len(row) != len(header) + 1 or row[0] in names:
            return False
        names.add(row[0])
        ends_in_a_value |= bool(row[last].strip())
    # An extra cell could also come from a trailing separator, or from one inside the last cell.
    written_by_r = header_line.startswith('"') or all(map(str.isdecimal, names))
    return ends_in_a_value and written_by_r


def _split_line(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:MAX_CELL_LENGTH]], delimiter=separator), [])


def _read_with_arrow(grid: Grid, body: bytes, separator: str) -> Sheet | None:
    """Read with Arrow, which is much faster. Return None for short rows or unbalanced quotes."""
    ends = re.escape(separator) + r"\r\n"
    cell = rf'(?:"(?:[^"]|"")*"|[^"{ends}][^{ends}]*|)'
    whole = rf"^{cell}(?:[{ends}]{cell})*$"
    if (
        b'"' in body
        and not pc.match_substring_regex(pa.scalar(body, pa.large_binary()), whole).as_py()
    ):
        return None
    names = [str(at) for at in range(len(grid.header))]
    read = [names[at] for at in grid.needed]
    try:
        cells = arrow_csv.read_csv(
            pa.BufferReader(body),  # type: ignore[arg-type]
            arrow_csv.ReadOptions(column_names=names),
            arrow_csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(read, pa.string()), include_columns=read
            ),
        )
    except ValueError:
        return None
    return grid.read_columns(cells.columns)


def _rows(grid: Grid, text: TextIO, separator: str, padded: bool) -> Iterator[list[str]]:
    number = grid.first_row
    try:
        for row in csv.reader(text, delimiter=separator, skipinitialspace=padded, strict=True):
            number += 1
            yield row
    except csv.Error as error:
        raise WellbeingError(
            f"{grid.name}, row {number}: a quoted cell does not end where it should ({error}). "
            "Close its quotes, and double any quote inside it (in R: qmethod = 'double')."
        ) from error
