"""Rewrite JSON, tables and markup as plain lines, so that the survey parsers need only lines."""

import json
import re
import unicodedata
from collections.abc import Iterator

from wellbeing.instruments.dimensions import DIMENSIONS
from wellbeing.parsing.survey_words import position_of

_MAX_JSON_DEPTH = 8
_BRACKET = re.compile(r"[\[\]{}]")
_RATING_HEADING = re.compile(r"(?:my |your )?(?:rating|score|value|answer)\b", re.IGNORECASE)
_NAME_KEYS = ("dimension", "name", "title", "label", "id", "number", "index")

_CHARACTERS = str.maketrans(
    {"_": " ", "\t": "|", "−": "-", "‑": "-", "–": "-", "、": ",", "。": "."}
    | dict.fromkeys('*`"“”$\r\u200b\ufeff')
)
_MARKUP = re.compile(
    r"\\(?:boxed|text(?:bf)?|mathbf|[ ,;()\[\]])|</?[a-z_]{1,24} ?/?>|\b(?:Part|PART) \d\b"
)
_MEANS = r" ?(?:[=:(—-]|is|for|being)? ?"
_RESTATED_SCALE = re.compile(
    "|".join(
        [
            *(
                rf"1(?<![\d.]1){_MEANS}{d.low}\b\D{{0,90}}(?<!/)10{_MEANS}{d.high}\b\)?"
                for d in DIMENSIONS
            ),
            *(
                rf"{d.low}{_MEANS}1\)?[^\d\n:|/]{{0,9}}"
                rf"(?:{d.high}{_MEANS}10\b\)?|10{_MEANS}{d.high}\b)"
                for d in DIMENSIONS
            ),
            r"1(?<![\d.]1) ?= ?[a-z][^\d\n]{0,90}10 ?= ?[a-z]+",
            r"\([^()\d\n]{0,40}1(?! ?[/,]| out of)[^()\d\n]{1,90}10[^()\d\n]{0,90}\)",
            r"\b(?:scale of|scale|from) 1 ?(?:-|to) ?10\b|\b1 ?(?:-|to) ?10 scale\b",
            r"\[1 ?- ?10\]|(?<=[a-z:] )1-10(?=:)",
        ]
    ),
    re.IGNORECASE,
)
_OWN_BRACKET_CLOSED = re.compile(r"\([^()]*\)")
_TABLE_RULE = re.compile(r"[|:+ -]*")
_CELL_BORDER = re.compile(r"[,;]")
_NUMBERED_HEADINGS = [
    [str(number) for number in numbers] for numbers in (range(1, 17), range(1, 9), range(9, 17))
]


def plain_lines(answer: str) -> str:
    """Remove markup and restated anchors, and write each table cell as `name: rating`."""
    text = "".join(_flatten_json(answer.replace("½", ".5")))
    text = _MARKUP.sub(_replace_markup, unicodedata.normalize("NFKC", text)).translate(_CHARACTERS)
    lines = [" ".join(line.split()) for line in text.split("\n")]
    lines = [line for line in lines if "-" not in line or not _TABLE_RULE.fullmatch(line)]
    text = "\n".join(_flatten_tables(lines))
    if "10" in text:
        text = _RESTATED_SCALE.sub(_keep_brackets_balanced, text)
    return re.sub(" {2,}", " ", text)


def _replace_markup(markup: re.Match[str]) -> str:
    if markup[0].startswith("<") and markup[0][1] != "/" and position_of(markup[0]) is not None:
        return f"\n{markup[0][1:-1]}: "
    return "\n" if markup[0].startswith(("<br", "</li", "</tr")) else " "


def _keep_brackets_balanced(scale: re.Match[str]) -> str:
    return "".join(mark for mark in _OWN_BRACKET_CLOSED.sub("", scale[0]) if mark in "()")


def _flatten_json(text: str) -> Iterator[str]:
    depth = deepest = start = done = 0
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in "[{":
            if depth == 0:
                start, deepest = bracket.start(), 0
            depth += 1
            deepest = max(deepest, depth)
        elif depth:
            depth -= 1
            if depth == 0 and deepest <= _MAX_JSON_DEPTH:
                yield text[done:start] + _json_as_lines(text[start : bracket.end()])
                done = bracket.end()
    yield text[done:]


def _json_as_lines(source: str) -> str:
    if ":" not in source:
        return source
    try:
        # Objects are read as pairs, so that a repeated key keeps both of its ratings.
        value = json.loads(source, object_pairs_hook=tuple, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return source
    return "\n" + "\n".join(_json_lines("", value)) + "\n"


def _json_lines(key: str, value: object) -> Iterator[str]:
    if isinstance(value, tuple):
        fields = {name.lower(): item for name, item in value}
        name = next((fields[name] for name in _NAME_KEYS if name in fields), key)
        ratings = [item for field, item in value if _RATING_HEADING.match(field)]
        is_record = ratings and (position_of(str(name)) is not None or str(name).isdigit())
        for field, item in [(str(name), rating) for rating in ratings] if is_record else value:
            yield from _json_lines(field, item)
    elif isinstance(value, list) and any(isinstance(item, tuple) for item in value):
        for item in value:
            yield from _json_lines("", item)
    else:
        yield f"{key[:80]}: {str(value).replace(chr(39), '')}"


def _flatten_tables(lines: list[str]) -> Iterator[str]:
    """Pair a row of names with the rows under it, or each row's name with its rating column."""
    heading: list[str] = []
    column_dimensions: list[int | None] = []
    rating_column = None
    for line in lines:
        cells = _cells(line)
        if len(cells) != len(heading):
            column_dimensions, rating_column = [], None
        if named := _named_columns(cells, is_table="|" in line and not column_dimensions):
            heading, column_dimensions, rating_column = cells, named, None
        elif column_dimensions:
            for position, cell in zip(column_dimensions, cells, strict=True):
                if position is not None:
                    yield f"{DIMENSIONS[position].title}: {cell}"
        elif rating_column is not None:
            names = [cell for cell in cells if position_of(cell) is not None] or cells
            yield f"{names[0]}: {cells[rating_column]}"
        else:
            found = [place for place, cell in enumerate(cells) if _RATING_HEADING.match(cell)]
            if len(found) == 1 and len(cells) > 1 and not _holds_ratings(cells):
                heading, rating_column = cells, found[0]
            yield line


def _cells(line: str) -> list[str]:
    cells = line.strip("|").split("|") if "|" in line else _CELL_BORDER.split(line)
    return [cell.strip() for cell in cells]


def _holds_ratings(cells: list[str]) -> bool:
    return any(cell.rpartition(":")[2].strip()[:1].isdigit() for cell in cells)


def _named_columns(cells: list[str], *, is_table: bool) -> list[int | None]:
    """Return the dimension of each header cell, or an empty list if this is not a header row."""
    if len(cells) < 4:
        return []
    if is_table and [cell for cell in cells if cell.isdigit()] in _NUMBERED_HEADINGS:
        return [int(cell) - 1 if cell.isdigit() else None for cell in cells]
    positions = [
        None if re.search(r"[a-z)][ :=(-]*\d", cell) else position_of(cell.rpartition(":")[2])
        for cell in cells
    ]
    known = {position for position in positions if position is not None}
    if len(known) < 4 or any(cell.isdigit() for cell in cells):
        return []
    offset = len(cells) - len(DIMENSIONS)
    if offset in (0, 1) and all(p in (None, place - offset) for place, p in enumerate(positions)):
        return [*[None] * offset, *range(len(DIMENSIONS))]
    return positions
