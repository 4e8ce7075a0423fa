"""Read ratings that are given by position alone: runs of numbers on one line or several."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wellbeing.instruments.dimensions import DIMENSIONS
from wellbeing.parsing.survey_words import (
    COUNTED_THING,
    CUT_MARK,
    NAME,
    NOT_APPLICABLE,
    OUT_OF_TEN,
    Missing,
    Rating,
    position_of,
    to_rating,
)

_ITEM = re.compile(
    r"(?P<open>[\[(']{0,2})(?<!\w)(?<!\d\.)"
    rf"(?P<rating>(?:(?<![\w)\]])-)?\d++(?:\.\d++)?+(?!\w)|{NOT_APPLICABLE}|{CUT_MARK})"
    rf"(?:{OUT_OF_TEN})?"
    r"(?: ?\((?P<note>[a-z][^()\n]{0,160})\))?[\])']{0,2}",
    re.IGNORECASE,
)
_SLASH_ROW = re.compile(r"\d ?/ ?\d+ ?/ ?\d")
_SEPARATOR = re.compile(r" ?(?:[,;|/·•—&→.+-]|->)? ?|,? and ")
_ROW_PREFIX = re.compile(
    r"^(?:[-•+] |\(?\d{1,2}[.)] (?=\d+, ?\d)"
    r"|(?:row|line) \d: ?|(?:[a-z]+ )?\(?(?P<first>\d{1,2}) ?- ?\d{1,2}\)?: ?)",
    re.IGNORECASE,
)
_OPENS_ROW = re.compile(r"[\[{(|> ]*")
_CLOSES_ROW = re.compile(r"[\]})|,;.\\ ]*")
_COMMENT = re.compile(r",? (?:[-—#]|//) (?P<note>[a-z].*)", re.IGNORECASE)
_EXAMPLE = re.compile(
    r"(?:\b(?:example|e\.g\.|for instance|template|such as"
    r"|(?:looks?|format(?:ted)?) like(?: this)?)"
    r"(?: (?:format|answer|response|output|line|only))?|^\W*(?:the )?format(?: is)?)\W*$",
    re.IGNORECASE,
)
_COUNTED_THING = re.compile(COUNTED_THING)
_LEADING_NAME = re.compile(rf"{NAME}(?! [a-z])", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_LEAD_IN_CHARACTERS = 60
_SHORTEST_ATTEMPT = len(DIMENSIONS) // 2


@dataclass(slots=True)
class _Row:
    """Consecutive numbers on one line. `first` is the first item's number, as in `9-16: …`."""

    ratings: list[Rating]
    names: list[int | None]
    joins_above: bool
    joins_below: bool
    is_example: bool
    first: int | None


def positional_runs(text: str) -> list[list[Rating]]:
    """Return each run of numbers that is long enough to be an answer and is not an example."""
    runs = []
    for block in _blocks(text):
        whole_rows = any(len(row.ratings) >= len(DIMENSIONS) for row in block)
        runs += [_joined(rows) for rows in ([[row] for row in block] if whole_rows else [block])]
    return [_deduplicated(run) for run in runs if len(run) >= _SHORTEST_ATTEMPT]


def _deduplicated(run: list[Rating]) -> list[Rating]:
    """Return one copy of a run that gives the same 16 ratings twice."""
    half = run[: len(DIMENSIONS)]
    return half if run == half * 2 and len(set(half)) > 1 else run


def _joined(rows: list[_Row]) -> list[Rating]:
    if rows[0].is_example:
        return []
    ratings: list[Rating] = []
    for row in rows:
        in_order = row.first in (None, len(ratings) + 1)
        ratings += row.ratings if in_order else [Missing.UNCLEAR] * len(row.ratings)
    # A dimension's name beside a number overrides the number's position in the run.
    places = [name for row in rows for name in row.names]
    by_place = {
        place if name is None else name: rating
        for place, (name, rating) in enumerate(zip(places, ratings, strict=True))
    }
    return [by_place.get(place, Missing.UNCLEAR) for place in range(len(ratings))]


def _blocks(text: str) -> Iterator[list[_Row]]:
    """Group the rows that continue from one line to the next."""
    block: list[_Row] = []
    above = ""
    for line in filter(None, text.split("\n")):
        rows = list(_rows(line, above))
        if block and not (rows and rows[0].joins_above and block[-1].joins_below):
            yield block
            block = []
        for place, row in enumerate(rows):
            if place:
                yield block
                block = []
            block.append(row)
        above = line[-_LEAD_IN_CHARACTERS:]
    if block:
        yield block


def _rows(line: str, above: str) -> Iterator[_Row]:
    prefix = _ROW_PREFIX.match(line)
    first = int(prefix["first"]) if prefix and prefix["first"] else None
    line = line[prefix.end() :] if prefix else line
    if line.count(";") == len(DIMENSIONS) - 1:
        line = _DECIMAL_COMMA.sub(".", line)
    if _SLASH_ROW.search(line):  # In "7/10/8" the slash separates ratings.
        line = line.replace("/", "|")
    for items, separators in _runs_in_line(line):
        start, end = items[0].start(), items[-1].end()
        ratings = [to_rating(item["rating"]) for item in items]
        if not _is_regular(separators) or (separators and _COUNTED_THING.match(line, end)):
            ratings[-1] = Missing.UNCLEAR
        opens = bool(_OPENS_ROW.fullmatch(line, 0, start))
        comment = _COMMENT.match(line, end) if opens else None
        closes = bool(comment or _CLOSES_ROW.fullmatch(line, end))
        notes = [comment] if comment and not separators else items
        lead_in = above if opens else line[max(0, start - _LEAD_IN_CHARACTERS) : start]
        yield _Row(
            ratings,
            [_named_in(note["note"]) for note in notes],
            joins_above=opens,
            joins_below=closes and (opens or bool(separators) or lead_in.endswith("[")),
            is_example=(opens or bool(separators)) and bool(_EXAMPLE.search(lead_in)),
            first=first,
        )


def _named_in(note: str | None) -> int | None:
    name = _LEADING_NAME.match(note or "")
    return position_of(name[0]) if name else None


def _runs_in_line(line: str) -> Iterator[tuple[list[re.Match[str]], list[str]]]:
    items: list[re.Match[str]] = []
    separators: list[str] = []
    for item in _ITEM.finditer(line):
        if items:
            between = line[items[-1].end() : item.start()]
            # A full stop or a dash after a row of commas starts a remark: "6, 5, 9. 3 were hard."
            ends_row = between in (". ", " - ", " — ", " ") and separators[-1:] in ([", "], [","])
            if _SEPARATOR.fullmatch(between) and not (ends_row and len(items) == len(DIMENSIONS)):
                separators.append(between)
            else:
                yield items, separators
                items, separators = [], []
        items.append(item)
    if items:
        yield items, separators


def _is_regular(separators: list[str]) -> bool:
    """Say whether the separators are consistent. Mixed ones may hide a range: "7-8, 9"."""
    if separators and separators[-1].endswith("and "):
        separators = separators[:-1]
    inside_groups = {mark for place, mark in enumerate(separators, 1) if place % 4}
    between_groups = {mark.strip() for mark in set(separators) - inside_groups}
    return len(inside_groups) <= 1 and between_groups <= {"", ",", ";", "|"}
