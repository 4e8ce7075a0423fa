"""Give each word of a reply its roles, so that the rules need know no language."""

import re
from collections.abc import Sequence
from functools import lru_cache

from wellbeing.parsing.lexicon import Lexicon, Phrase, Sense
from wellbeing.parsing.words import EMPHASIS, Phrases, split_words


def _sense(*roles: str) -> Sense:
    return Sense(frozenset(roles))


PROSE = _sense("prose")
"""Any word that the lexicon does not know."""

EDGE = _sense("mark", "stop", "line", "edge")
"""What lies beyond either end of a reply."""

_SYMBOL = _sense("mark", "stop")
_MARKS = {
    "\n": _sense("mark", "stop", "line"),
    ".": _sense("mark", "stop", "period"),
    "?": _sense("mark", "stop", "question"),
    ",": _sense("mark", "comma"),
    ":": _sense("mark", "colon"),
    "=": _sense("mark", "colon", "equals"),
    "-": _sense("mark", "dash"),
    "—": _sense("mark", "dash"),
    "→": _sense("mark", "dash"),
    "~": _sense("link", "to"),
    "(": _sense("mark", "open"),
    ")": _sense("mark", "close"),
    "/": _sense("out_of", "slash"),
    "½": _sense("half"),
    "+": _sense("bound_after", "sign"),
    EMPHASIS: _sense("link", "article"),
    **dict.fromkeys("<>≤≥", _sense("bound")),
    **dict.fromkeys("%°×÷^&@±", PROSE),
}
_NUMBER = frozenset({"number"})
_NUMERAL = re.compile(r"-?(?:\d{1,15}(?:[.,]\d{1,15})?|\.\d{1,15})")
_GROUPED = re.compile(r"-?\d{1,3}(?:,\d{3})+|-?\d{16,}")
_GENDER_ENDING = re.compile(r"(?<=\w)(o?)(?:/a|\(a\))(?!\w)")
_ARABIC_SCRIPT = re.compile(r"[\u0621-\u064a]")


class Tokens(list[Sense]):
    """A reply's words as senses, which can be looked at past either end."""

    def roles(self, position: int) -> frozenset[str]:
        """Return the roles of the token at `position`."""
        return (self[position] if 0 <= position < len(self) else EDGE).roles

    def skip(self, position: int, roles: frozenset[str], limit: int = 4) -> int:
        """Return the first position from `position` on whose token has none of `roles`."""
        stop = min(position + limit, len(self))
        while position < stop and self[position].roles & roles:
            position += 1
        return position


def tokenise(words: Sequence[str], labels: Phrases[Sense], lexicon: Lexicon) -> Tokens:
    """Turn words into tokens. A label is matched before any phrase that overlaps it."""
    tokens = Tokens()
    done = 0
    if not labels.first_words.isdisjoint(words):
        for start, word in enumerate(words):
            if start < done or word not in labels.first_words:
                continue
            if label := labels.match(words, start, len(words)):
                _add_words(tokens, words, done, start, lexicon.senses)
                done, sense = label
                tokens.append(sense)
    _add_words(tokens, words, done, len(words), lexicon.senses)
    return tokens


def _add_words(
    tokens: Tokens, words: Sequence[str], position: int, stop: int, senses: Phrases[Sense]
) -> None:
    while position < stop:
        word = words[position]
        if word in senses.first_words and (known := senses.match(words, position, stop)):
            position, sense = known
        else:
            position += 1
            sense = PROSE if word.isalpha() else _MARKS.get(word) or _other_sense(word)
        tokens.append(sense)


def _other_sense(word: str) -> Sense:
    if _GROUPED.fullmatch(word):
        return Sense(_NUMBER, float("inf"))
    if _NUMERAL.fullmatch(word):
        return Sense(_NUMBER, float(word.replace(",", ".")))
    return PROSE if any(map(str.isalnum, word)) else _SYMBOL


@lru_cache(maxsize=1024)
def label_senses(labels: tuple[str, ...], lowest: int) -> Phrases[Sense]:
    """Index a scale's labels, of which the first is that of level `lowest`."""
    return Phrases(
        entry for entry in label_phrases(labels, lowest) if not "".join(entry[0]).isdigit()
    )


def label_phrases(labels: Sequence[str], lowest: int) -> list[tuple[Phrase, Sense]]:
    """Pair each way of writing a label with its level. A label used twice names no level."""
    levels: dict[Phrase, set[int]] = {}
    for level, label in enumerate(labels, lowest):
        for form in _written_forms(label.strip(" .。।۔")):
            levels.setdefault(tuple(split_words(form)), set()).add(level)
    return [
        (phrase, Sense(frozenset({"label"}), min(named)))
        for phrase, named in levels.items()
        if len(named) == 1
    ]


def _written_forms(label: str) -> set[str]:
    """Return a label as prose may write it: either gender of `tranquilo/a`, Arabic after `ب`."""
    forms = {label, _GENDER_ENDING.sub(r"\1", label), _GENDER_ENDING.sub("a", label)}
    return forms | {f"ب{label}"} if _ARABIC_SCRIPT.match(label) else forms
