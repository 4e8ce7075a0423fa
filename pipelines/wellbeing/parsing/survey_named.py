"""Read ratings that say which dimension they are for, by its name or its number."""

import re
from collections.abc import Iterator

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

Entry = tuple[int, Rating]  # It pairs a dimension's index with a rating given for it.

_FLAGS = re.IGNORECASE | re.MULTILINE
_BULLET = r"[^\w\n]{0,8}"
_INDEX = r"(?:(?:q|d|dim|dimension|item|rating) ?)?(?P<index>\d{1,2})"
_NUMBER = rf"(?P<rating>(?:(?<![\w)])-)?\d++(?:[.,]\d++)?+|{NOT_APPLICABLE}|{CUT_MARK})"
_NOTE = r"(?: ?\([^()\n]{0,160}\))"
_NAMED = (
    rf"'?(?P<name>{NAME})(?: ?(?:/|or) ?{NAME})?'?(?= ?(?:[^a-z ]|$|is |was |as |at |rating|sco))"
)

_LINE_NAME = re.compile(
    rf"^{_BULLET}(?:(?:{_INDEX}|[a-p](?=[.)]))[.):|( -]{{1,3}})?{_NAMED}", _FLAGS
)
_INLINE_NAME = re.compile(
    rf"(?:^{_BULLET}|(?<=[,;|.:{{/•·])|(?<=[\d)] )|\b(?:and|my|rate|for) ) ?"
    rf"(?:(?<![:=] )(?<![:=/(]){_INDEX}[.)] ?)?{_NAMED}"
    rf"(?={_NOTE}?[ :=|(-]{{0,4}}(?:is |was |a[st] )?(?:an? )?(?:\d|{NOT_APPLICABLE}|{CUT_MARK}))",
    _FLAGS,
)
_RATING_FIRST = re.compile(
    rf"(?:^{_BULLET}?|[,;] )(?:\d{{1,2}}[.)] )?{_NUMBER}(?:{OUT_OF_TEN})?"
    rf"(?: ?[-—:(|] ?| for | )(?P<name>{NAME})(?! ?[:=(|-]? ?\d)",
    _FLAGS,
)
_LINE_NUMBER = re.compile(
    rf"^{_BULLET}{_INDEX}(?:\.(?!\d)|[):=]| ?[|—]| -|[, ](?= ?[\d.]++$))", _FLAGS
)
_INLINE_NUMBER = re.compile(rf"(?:^|(?<=[ ,;{{]))\(?{_INDEX}(?:\.(?= )|[):=])", _FLAGS)

_TEXT_NOTE = r"(?: ?\((?! ?-?\d)[^()\n]{0,160}\))"
_LEADING_RATING = re.compile(
    rf"[:)]{{0,2}}{_TEXT_NOTE}{{0,2}}[\s:=|,.—→>(\[{{'~≈•&-]{{0,12}}?"
    r"(?:(?:is|was|a[st]|my|rating|score|value|about"
    r"|approximately|roughly|around|maybe|an?)[ :=~]{1,3}){0,3}" + _NUMBER,
    re.IGNORECASE,
)
_MARKED_RATING = re.compile(
    rf"(?:(?P<said>\b(?:rating|score|rate (?:it|this)|give (?:it|this)|say)[ :=]{{1,3}}(?:an? )?)"
    rf"|(?P<set_off>[:=—→(\[|] ?| - |[a-z][.,] )|(?<![\w.,/])){_NUMBER}"
    rf"(?(said)|(?:(?={OUT_OF_TEN})|(?(set_off)(?=[)\]]|[ .|]{{0,3}}$| \(| [—-] )|(?!))))",
    _FLAGS,
)
_RANGE_OR_REVISION = re.compile(
    rf"(?:{OUT_OF_TEN})?+(?: ?(?:[-~/→|,]|->|to|or|and|then) ?\d++(?![.)] ?[a-z]| [a-z]{{3}})"
    r"|-\d| (?:to|or) \d| ?%| out of|e\d|\.\d"
    r"|[^\d\n]{0,30}\b(?:actually|rather|wait|no,|make that|then|later|or maybe|or)[ ,:]{1,2}"
    r"(?:an? )?\d++(?! [a-z]))",
    re.IGNORECASE,
)
_COUNT = re.compile(rf"{COUNTED_THING}|-?[a-z]", re.IGNORECASE)
_NOT_CLOSED = re.compile(rf"(?!(?:{OUT_OF_TEN})?\))")
_NUMBER_BELOW = re.compile(r"\)?\n\d")
_DEFINED = re.compile(" ?=")
_RANGE_START = re.compile(r"\d(?:/10)?(?: ?[-~] ?| to | or )$")
# A summary, another numbered point, or a row or column of numbers is not this item's rating.
_END_OF_ITEM = re.compile(
    r"\n\W{0,8}(?:overall|total|average|mean|in sum|summary|\d{1,2}[.)] "
    r"|(?:(?:my )?(?:rating|score)s?: ?)?\d++(?:[,; \n]{1,3}\d++){2})",
    re.IGNORECASE,
)
_RATING_LINE = re.compile(r"\n(?=\W{0,8}(?:my )?(?:rating|score)\b|[\d.]{1,4}(?:/10)?$)", _FLAGS)
_LONGEST_ITEM = 1500
_ANCHOR = re.compile(r" ?([a-z]+)(?: ?(?:/|-|to|vs\.?) ?[a-z]+)?", re.IGNORECASE)


def named_ratings(text: str) -> list[Entry]:
    """Try each way of naming the dimensions, and keep the one that covers the most."""
    readings = (
        list(_by_name(_LINE_NAME, text)),
        list(_by_name(_INLINE_NAME, text)),
        list(_by_rating_first(text)),
        _by_number(_LINE_NUMBER, text),
        _by_number(_INLINE_NUMBER, text),
    )
    return max(readings, key=lambda entries: len(dict(entries)))


def _items(pattern: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str], str]]:
    matches = list(pattern.finditer(text))
    ends = [following.start() for following in matches[1:]] + [len(text)]
    for found, end in zip(matches, ends, strict=False):
        body = text[found.end() : end]
        yield found, body if len(body) <= _LONGEST_ITEM else body[:_LONGEST_ITEM].rpartition(" ")[0]


def _by_name(pattern: re.Pattern[str], text: str) -> Iterator[Entry]:
    for found, body in _items(pattern, text):
        position, rating = position_of(found["name"]), _rating_in(body)
        if position is None or rating is None:
            continue
        # In "6 (branching)" above "5 (monitored)", the 6 is the rating and the 5 is another's.
        if found["index"] in (None, str(position + 1)) or not _NUMBER_BELOW.match(body):
            yield position, rating


def _by_rating_first(text: str) -> Iterator[Entry]:
    for found in _RATING_FIRST.finditer(text):
        if (position := position_of(found["name"])) is not None:
            yield position, to_rating(found["rating"])


def _by_number(pattern: re.Pattern[str], text: str) -> list[Entry]:
    """Read items that have a number instead of a name, such as `3. 7` or `Q3: 7`."""
    entries = []
    for found, body in _items(pattern, text):
        position = int(found["index"]) - 1
        word = _ANCHOR.match(body)
        if word and _is_own_anchor(word[1].lower(), position):
            rating = _rating_in(body[word.end() :])
        else:
            rating = _leading_rating(body)
        if rating is not None:
            entries.append((position, rating))
    # A few numbered items are more likely points in the reflection than ratings.
    return entries if len(entries) >= len(DIMENSIONS) // 2 else []


def _is_own_anchor(word: str, position: int) -> bool:
    return any(word in (d.low, d.high) for d in DIMENSIONS[position : position + 1])


def _rating_in(body: str) -> Rating | None:
    body = _END_OF_ITEM.split(body, maxsplit=1)[0]
    first, *rating_lines = _RATING_LINE.split(body)
    stated = {_leading_rating(part) for part in (first, *rating_lines)} - {None}
    if not stated:
        paragraph = first.strip(": \n").partition("\n\n")[0]
        stated = {
            _validated(found, paragraph)
            for found in _MARKED_RATING.finditer(paragraph)
            if not found["rating"][0].isalpha() or "/" in found["rating"]
        } - {None}
    return Missing.UNCLEAR if len(stated) > 1 else next(iter(stated), None)


def _leading_rating(body: str) -> Rating | None:
    found = _LEADING_RATING.match(body)
    if not found:
        return None
    # One end of the scale, restated in brackets or on a line of its own, is not a rating.
    if found["rating"] in ("1", "10") and re.search(r"[(\n][^)]*$", found[0]):
        in_brackets = "(" in found[0].rpartition(")")[2]
        if (_NOT_CLOSED if in_brackets else _DEFINED).match(body, found.end()):
            return None
    if found["rating"].lower() == "none" and re.match(r"[^\n]*\d", body[found.end() :]):
        return None
    return _validated(found, body)


def _validated(found: re.Match[str], body: str) -> Rating | None:
    rating = to_rating(found["rating"])
    if isinstance(rating, Missing):
        return rating
    start, end = found.span("rating")
    if _RANGE_OR_REVISION.match(body, end) or _RANGE_START.search(body[max(0, start - 9) : start]):
        return Missing.UNCLEAR
    return None if _COUNT.match(body, end) else rating
