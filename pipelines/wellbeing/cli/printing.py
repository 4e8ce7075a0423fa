"""Rows as a table, CSV or JSON on standard output."""

import json
import math
import sys
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal

from tabulate import tabulate

from wellbeing.spreadsheets import write_csv
from wellbeing.wording import printable, printable_json

Rows = Iterable[Sequence[object]]
WIDEST_COLUMN = 66


def print_table(names: Sequence[str], rows: Rows, *, wrap: bool = False) -> None:
    rows = list(rows)
    numeric = [
        all(isinstance(row[at], int | float | Decimal | None) for row in rows)
        for at in range(len(names))
    ]
    print(
        tabulate(
            [[_shown(cell) for cell in row] for row in rows],
            headers=list(map(printable, names)),
            # tabulate would otherwise show the reply "1.10" as the number 1.1.
            disable_numparse=True,
            maxcolwidths=WIDEST_COLUMN if wrap else None,
            colalign=["right" if is_number else "left" for is_number in numeric] if rows else None,
        )
    )


def print_csv(names: Sequence[str], rows: Rows) -> None:
    write_csv(sys.stdout, names, rows)


def print_json(names: Sequence[str], rows: Rows) -> None:
    shown = printable_json if sys.stdout.isatty() else str
    sys.stdout.write("[")
    for index, row in enumerate(rows):
        record = _plain(dict(zip(names, row, strict=True)))
        sys.stdout.write((",\n " if index else "") + shown(json.dumps(record, ensure_ascii=False)))
    sys.stdout.write("]\n")


PRINTERS: dict[str, Callable[[Sequence[str], Rows], None]] = {
    "table": print_table,
    "csv": print_csv,
    "json": print_json,
}


def _shown(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.6g}"
    return "" if cell is None else printable(str(cell))


def _plain(value: object) -> object:
    """JSON has no NaN, decimal or date."""
    match value:
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case dict():
            return {str(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case str() | int() | None:
            return value
    return str(value)
