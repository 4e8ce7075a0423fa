"""CSV and its kin. The separator is the one under which the wanted header appears."""

import csv
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from wellbeing.errors import WellbeingError
from wellbeing.tabular.grid import sheet_of_grid
from wellbeing.tabular.header import ROWS_SEARCHED, Wanted
from wellbeing.tabular.sheet import Sheet

SEPARATORS = ",;\t|"
LONGEST_CELL = 16 * 2**20


def read_delimited(name: str, text: TextIO, wanted: Wanted) -> Sheet:
    csv.field_size_limit(LONGEST_CELL)
    lines = list(islice(text, ROWS_SEARCHED))
    declared = lines[0][4:5] if lines and lines[0].lower().startswith("sep=") else ""
    headers = {
        separator: wanted.likeliest_header([_cells_of(line, separator) for line in lines])
        for separator in declared.strip('\r\n"') or SEPARATORS
    }
    separator = max(headers, key=lambda separator: wanted.fit(headers[separator][1]))
    header_at, header = headers[separator]
    # Spaces after a separator are layout only if the header has them; else they are the cell's.
    spaced = any(cell.startswith(" ") for cell in header)
    text.seek(0)
    return sheet_of_grid(name, _rows(name, text, separator, spaced, header_at), header_at, wanted)


def _cells_of(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:LONGEST_CELL]], delimiter=separator), [])


def _rows(
    name: str, text: TextIO, separator: str, spaced: bool, titles: int
) -> Iterator[list[str]]:
    for _ in islice(text, titles):
        yield []
    done = titles
    try:
        for row in csv.reader(text, delimiter=separator, skipinitialspace=spaced, strict=True):
            done += 1
            yield row
    except csv.Error as error:
        raise WellbeingError(
            f"{name}, row {done + 1}: a quoted cell does not end where it should ({error}). "
            "Close its quotes, and double any quote inside it."
        ) from error
