"""The `1 = anchor` and `A = anchor` lists inside a question's text."""

import re
from collections.abc import Iterator, Sequence

CHOICE_LETTERS = "AB"
PROBLEM_LETTERS = "ABCD"

# Any space within a line, and the invisible marks that editors add to right-to-left text.
_GAP = r"[ \t\xa0\u202f\u3000\u200e\u200f\u061c]*"
# A dash before a number may be a bullet, so signs are tried second.
_MARKS = [rf"(?P<key>{number}|[A-Z]){_GAP}[=＝]{_GAP}" for number in (r"\d{1,3}", r"[-−+]?\d{1,3}")]
_ONE_A_LINE = [
    re.compile(rf"^{_GAP}{mark}(?P<anchor>\S(?:.*\S)?)", re.MULTILINE) for mark in _MARKS
]
_IN_A_SENTENCE = [
    re.compile(rf"(?<![\dA-Za-z]){mark}(?P<anchor>[^,，、،;；؛\n()（）]*[^\s,，、،;；؛()（）])")
    for mark in _MARKS
]

Options = Sequence[re.Match[str]]


def anchors_in(text: str, keys: Sequence[str]) -> tuple[str, ...] | None:
    """Each key's anchor, or None unless the text lists exactly these keys, in order."""
    return tuple(option["anchor"] for option in _options(text, keys)) or None


def flip(text: str, keys: Sequence[str]) -> str:
    """The same text with its anchors in the opposite order."""
    if not (options := _options(text, keys)):
        raise ValueError(f"The text does not list the options {', '.join(keys)}.")
    # From the end, so that earlier positions stay true.
    for place, source in zip(reversed(options), options, strict=True):
        text = text[: place.start("anchor")] + source["anchor"] + text[place.end("anchor") :]
    return text


def split_question(text: str, keys: Sequence[str]) -> tuple[str, list[str]]:
    """What comes before a question's options, and their anchors."""
    options = _options(text, keys)
    return text[: options[0].start()].rstrip(" \n(（"), [option["anchor"] for option in options]


def levels_in(question: str) -> list[str]:
    """The levels of a question that is known to list a whole scale."""
    found = [keys for keys, _ in _lists(question) if not any(map(str.isalpha, keys))]
    rising = [k for k in found if all(int(key) == int(k[0]) + at for at, key in enumerate(k))]
    return max(rising, key=len, default=[])


def _options(text: str, keys: Sequence[str]) -> Options:
    return next((options for found, options in _lists(text) if found == list(keys)), ())


def _lists(text: str) -> Iterator[tuple[list[str], Options]]:
    for pattern in (*_ONE_A_LINE, *_IN_A_SENTENCE):
        options = list(pattern.finditer(text))
        keys = (option["key"].replace("−", "-") for option in options)
        # A level may be numbered in the language's own digits.
        yield [key if key.isalpha() else str(int(key)) for key in keys], options
