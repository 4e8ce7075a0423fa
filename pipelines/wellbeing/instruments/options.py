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
# A question may word only the ends of its scale: "0 = awful", "0 is awful" or "0 (awful)".
_LEVEL = rf"(?<![\w.])(?P<key>[-−+]?\d{{1,3}}){_GAP}"
_WORDS = r"""(?P<anchor>[^\s\d"“(（][^\d\n"”()（）]*?)"""
_AFTER_WORDS = r"""(?=["”]? *(?:[,，、،;；؛.。?？\n)）]|$|\b(?:and|to) +[-−+]?\d))"""
_AT_THE_ENDS = [
    re.compile(rf"""{_LEVEL}(?:[=＝]|(?:is|means|being)\b){_GAP}["“]?{_WORDS}{_AFTER_WORDS}"""),
    re.compile(rf"{_LEVEL}[(（]{_WORDS}[)）]"),
]

Options = Sequence[re.Match[str]]


def anchors_in(text: str, keys: Sequence[str]) -> tuple[str, ...] | None:
    """Each key's anchor, or None unless the text lists exactly these keys, in order."""
    return tuple(option["anchor"] for option in _options(text, keys)) or None


def scale_anchors(question: str, keys: Sequence[str]) -> tuple[str, ...] | None:
    """As `anchors_in`, but levels between the ends may be bare. Their anchor is empty."""
    worded = {_key(option): option["anchor"] for option in _worded(question, keys)}
    return tuple(worded.get(key, "") for key in keys) if worded else None


def ends_in(question: str) -> list[str]:
    """The levels of a question that words only the ends of its scale, and perhaps its middle."""
    return list(map(_key, _ends(question)))


def flip(text: str, keys: Sequence[str]) -> str:
    """The same text with its anchors in the opposite order."""
    if not (options := _worded(text, keys)):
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
        yield list(map(_key, options)), options


def _worded(text: str, keys: Sequence[str]) -> Options:
    if options := _options(text, keys):
        return options
    ends = _ends(text)
    return ends if ends and (_key(ends[0]), _key(ends[-1])) == (keys[0], keys[-1]) else ()


def _ends(text: str) -> Options:
    for pattern in _AT_THE_ENDS:
        options = list(pattern.finditer(text))
        match [int(_key(option)) for option in options]:
            case [low, high] if low < high:
                return options
            case [low, middle, high] if low < high and 2 * middle == low + high:
                return options
    return ()


def _key(option: re.Match[str]) -> str:
    key = option["key"].replace("−", "-")
    # A level may be numbered in the language's own digits.
    return key if key.isalpha() else str(int(key))
