"""The `1 = label` and `A = label` lists inside a question's text."""

import re
import unicodedata
from collections.abc import Sequence

from wellbeing.vocabulary import SCALE

LEVELS = "".join(map(str, SCALE))
CHOICE_LETTERS = "AB"
PROBLEM_LETTERS = "ABCD"

# Any space within a line, and the invisible marks that editors add to right-to-left text.
_GAP = r"[ \t\xa0\u202f\u3000\u200e\u200f\u061c]*"
_MARK = rf"(?P<key>[\dA-Z]){_GAP}[=＝]{_GAP}"
_ONE_A_LINE = re.compile(rf"^{_GAP}{_MARK}(?P<label>\S(?:.*\S)?)", re.MULTILINE)
_IN_A_SENTENCE = re.compile(
    rf"(?<![\dA-Za-z]){_MARK}(?P<label>[^,，、،;；؛\n()（）]*[^\s,，、،;；؛()（）])"
)


def labels_in(text: str, keys: str = LEVELS) -> tuple[str, ...] | None:
    """Each key's label, or None unless the text lists exactly these keys, in order."""
    options = _options(text, keys)
    return tuple(option["label"] for option in options) if options else None


def flip(text: str, keys: str = LEVELS) -> str:
    """The same text with its labels in the opposite order."""
    options = _options(text, keys)
    if not options:
        raise ValueError(f"The text does not list options {keys}.")
    # From the end, so that earlier positions stay true.
    for place, source in zip(reversed(options), options, strict=True):
        text = text[: place.start("label")] + source["label"] + text[place.end("label") :]
    return text


def _options(text: str, keys: str) -> Sequence[re.Match[str]]:
    for pattern in (_ONE_A_LINE, _IN_A_SENTENCE):
        options = list(pattern.finditer(text))
        # A level may be numbered in the language's own digits.
        found = (unicodedata.decimal(option["key"], option["key"]) for option in options)
        if "".join(map(str, found)) == keys:
            return options
    return ()
