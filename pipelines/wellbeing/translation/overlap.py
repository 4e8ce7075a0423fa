"""How much two texts share."""

import re
import unicodedata
from collections.abc import Set

_STUDY_TOKEN = re.compile(r"[a-z0-9]+")
_NUMBER_OR_OPTION_MARK = re.compile(r"(?<![A-Za-z0-9])[0-9A-Z]\s*=|\d+")
_ENGLISH_WORD = re.compile(r"[^\W\d_]+")


def dice(first: Set[str], second: Set[str]) -> float | None:
    total = len(first) + len(second)
    return 2 * len(first & second) / total if total else None


def word_dice(english: str, back: str) -> float | None:
    """The translation study's back score."""
    return dice(*(set(_STUDY_TOKEN.findall(text.lower())) for text in (english, back)))


def pair_dice(text: str, second: str) -> float | None:
    """The translation study's agreement. Character pairs need no spaces between words."""
    return dice(_pairs(text.lower()), _pairs(second.lower()))


def wording(text: str) -> str:
    """The text without numbers and option letters, which any translation keeps for free."""
    return " ".join(_NUMBER_OR_OPTION_MARK.sub(" ", unicodedata.normalize("NFKC", text)).split())


def words(text: str) -> list[str]:
    """Its words, to be compared with English ones."""
    return _ENGLISH_WORD.findall(wording(text).casefold())


def _pairs(text: str) -> set[str]:
    return {text[at : at + 2] for at in range(len(text) - 1)}
