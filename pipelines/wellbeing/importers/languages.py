"""A language's code, from its code or its name."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from babel import Locale, localedata
from babel.core import get_global

from wellbeing.importers import cells
from wellbeing.instruments.loading import LANGUAGE_CODE, USUAL_ORDER
from wellbeing.vocabulary import as_language_code


def language(cell: str) -> str:
    typed = cells.name(cell)
    code = as_language_code(cells.word_in(typed))
    if not LANGUAGE_CODE.fullmatch(code):
        code = _code_named(typed)
    base, *subtags = code.split("-")
    if len(base) == 3:
        base = get_global("language_aliases").get(base, base).split("_")[0]
    # en-US is the English that other languages are compared with; en-GB stays apart.
    implied = get_global("likely_subtags")[base].lower().split("_") if base in USUAL_ORDER else []
    return base if set(subtags) <= set(implied) else "-".join([base, *subtags])


def _code_named(name: str) -> str:
    for codes in _names():
        if code := codes.get(_words(name)):
            return as_language_code(code)
    raise ValueError(f"{name!r:.60} is not a language that we know. Write its code, such as es")


def _names() -> Iterator[dict[frozenset[str], str]]:
    yield _english_names()
    yield _own_names()


@cache
def _english_names() -> dict[frozenset[str], str]:
    names = {name: code for code, name in Locale("en").languages.items()}
    names |= {"Mandarin": "zh", "Mandarin Chinese": "zh", "Farsi": "fa", "Bengali": "bn"}
    return {_words(name): code for name, code in names.items()}


@cache
def _own_names() -> dict[frozenset[str], str]:
    codes = sorted(code for code in localedata.locale_identifiers() if len(code) == 2)
    names = {Locale(code).languages.get(code, code): code for code in codes}
    return {_words(name): code for name, code in (names | {"हिंदी": "hi"}).items()}


def _words(name: str) -> frozenset[str]:
    """In any order and without accents, so that `Chinese (Simplified)` and `Espanol` are found."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    return frozenset(re.findall(r"[^\s(),.]+", plain))
