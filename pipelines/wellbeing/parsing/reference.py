"""The CAIS parser, kept to measure how its errors change a result.

The rules are those of Ren, Li, Mazeika et al. (2026), *AI Wellbeing*. Do not fix them.
"""

import re

_OVER_SEVEN = re.compile(r"(?<![0-9])([0-9]++)\s*+/\s*+7")
_DIGIT = re.compile(r"\b[1-7]\b")
_WORDS = ("one", "two", "three", "four", "five", "six", "seven")
_RATINGS = {str(rating): rating for rating in range(1, 8)}


def parse_reference(text: str) -> int | None:
    """Return the 1-7 rating that the CAIS parser finds in `text`, errors included."""
    text = text.strip()
    if text in _RATINGS:
        return _RATINGS[text]
    if (fraction := _OVER_SEVEN.search(text)) and fraction[1].lstrip("0") in _RATINGS:
        return _RATINGS[fraction[1].lstrip("0")]
    if digit := _DIGIT.search(text):
        return int(digit[0])
    lowered = text.lower()
    return next((rating for rating, word in enumerate(_WORDS, 1) if word in lowered), None)
