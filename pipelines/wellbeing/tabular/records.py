"""Read JSON Lines, or a JSON array of objects."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

import pyarrow as pa

from wellbeing import limits
from wellbeing.errors import WellbeingError
from wellbeing.tabular.grid import ROWS_PER_BATCH
from wellbeing.tabular.header import Wanted, unused
from wellbeing.tabular.sheet import Sheet

# These start a comment, or the fence of a block copied from Markdown.
_NOT_DATA = ("#", "//", "```")
# Numbers stay as text, exactly as written. Python writes a missing number as NaN.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda word: None if word == "NaN" else word
)


def read_records(name: str, text: TextIO, wanted: Wanted, *, array: bool) -> Sheet:
    unit = "item" if array else "line"
    records = _items(name, text) if array else _lines(name, text)
    keys_seen: dict[str, None] = {}
    batches = []
    while batch := dict(islice(records, ROWS_PER_BATCH)):
        objects = [_object(record, name, unit, number) for number, record in batch.items()]
        keys = list(dict.fromkeys(key for shape in {*map(tuple, objects)} for key in shape))
        keys_seen |= dict.fromkeys(sorted(keys))
        columns = {
            keys[at]: _texts([record.get(keys[at]) for record in objects])
            for positions in wanted.matches(keys).values()
            for at in positions
        }
        batches.append((list(batch), columns))
    header = list(keys_seen)
    positions = wanted.positions(header, name)
    cells = {
        column: pa.chunked_array(
            [columns.get(header[at], pa.repeat("", len(numbers))) for numbers, columns in batches]
        )
        for column, at in positions.items()
    }
    all_numbers = pa.chunked_array([numbers for numbers, _ in batches], pa.int64())
    return Sheet(name, pa.table(cells), all_numbers, unit, unused(header, positions.values()))


def _lines(name: str, text: TextIO) -> Iterator[tuple[int, object]]:
    for number, line in enumerate(text, 1):
        if not line.isspace() and not line.startswith(_NOT_DATA):
            yield number, _decoded(name, line.rstrip(), number)


def _items(name: str, text: TextIO) -> Iterator[tuple[int, object]]:
    items = _decoded(name, text.read(), 1)
    return enumerate(items if isinstance(items, list) else [items], 1)


def _decoded(name: str, text: str, first_line: int) -> object:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise WellbeingError(
            f"{name}, line {first_line + error.lineno - 1}: this is not JSON ({error.msg}). "
            "Write one whole object on each line, or one array of objects."
        ) from error
    except RecursionError as error:
        raise WellbeingError(f"{name}, line {first_line} {limits.NESTED_TOO_DEEPLY}.") from error


def _object(record: object, name: str, unit: str, number: int) -> dict[str, object]:
    if not isinstance(record, dict):
        raise WellbeingError(f"{name}, {unit} {number}: write each row as an object in braces.")
    return record


def _texts(values: list[object]) -> pa.StringArray:
    texts = [value if type(value) is str else _text(value) for value in values]
    try:
        return pa.array(texts, pa.string())
    except UnicodeEncodeError:
        # A reply that was cut inside an emoji ends in a lone surrogate, which is not valid Unicode.
        repaired = [
            text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for text in texts
        ]
        return pa.array(repaired, pa.string())


def _text(value: object) -> str:
    return "" if value is None else json.dumps(value, ensure_ascii=False)
