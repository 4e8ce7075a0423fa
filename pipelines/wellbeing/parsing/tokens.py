"""Tag each word of a reply with its roles, so that the parsing rules work in any language."""

import re
from collections.abc import Callable, Iterable, Sequence, Set
from functools import lru_cache

from wellbeing.parsing.lexicon import Lexicon, Phrase, Sense
from wellbeing.parsing.words import EMPHASIS, Phrases, split_words


def _sense(*roles: str) -> Sense:
    return Sense(frozenset(roles))


PROSE = _sense("prose")
"""Any word that the lexicon does not know."""

SYMBOL = _sense("mark", "stop")
"""Any mark with no role of its own. It ends a sentence."""

_PADDING = [frozenset({"mark", "stop", "line", "edge"})] * 8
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
    EMPHASIS: _sense("link", "article", "emphasis"),
    **dict.fromkeys("<>≤≥", _sense("bound")),
    **dict.fromkeys("%‰°€£¥", PROSE),
}
_OPERATORS = frozenset("×÷^&@±")
_OPERAND = re.compile(r"[(\ue000-\uf8ff]|[-.]?\w")
_NUMBER = frozenset({"number"})
_COMMON = _MARKS | {str(number): Sense(_NUMBER, number) for number in range(11)}
_NUMERAL = re.compile(r"-?(?:\d{1,15}(?:[.,]\d{1,15})?|\.\d{1,15})")
_GROUPED = re.compile(r"-?\d{1,3}(?:,\d{3})+|-?\d{16,}")
_GENDER_ENDING = re.compile(r"(?<=\w)(o?)(?:/a|\(a\))(?!\w)")
_ARABIC_SCRIPT = re.compile(r"[\u0621-\u064a]")


class Tokens(list[Sense]):
    """The sense of each word in a reply. `roles(position)` may look a little past either end."""

    def __init__(self, senses: Iterable[Sense]) -> None:
        super().__init__(senses)
        # Padding at the end also pads the start, since a negative index counts from the end.
        self._roles = [sense.roles for sense in self] + _PADDING
        self.roles: Callable[[int], frozenset[str]] = self._roles.__getitem__

    def skip(self, position: int, roles: Set[str], limit: int = 4) -> int:
        """Step over at most `limit` tokens that have one of `roles`, and stop at the end."""
        stop = min(position + limit, len(self))
        while position < stop and not roles.isdisjoint(self._roles[position]):
            position += 1
        return position

    def previous(self, position: int, *, skipping: str) -> int:
        """Return the position before this one, stepping over one token with the role `skipping`."""
        return position - 2 if skipping in self._roles[position - 1] else position - 1

    def find(self, role: str, position: int) -> int:
        """Return the position of the next token that has `role`, or the length if none has."""
        places = range(position, len(self))
        return next((place for place in places if role in self._roles[place]), len(self))


def tokenise(words: Sequence[str], anchors: Phrases[Sense], lexicon: Lexicon) -> Tokens:
    """Turn words into tokens. An anchor takes priority over any phrase that overlaps it."""
    senses: list[Sense] = []
    done = 0
    if not anchors.first_words.isdisjoint(words):
        for start in range(len(words)):
            if start >= done and (anchor := anchors.match(words, start, len(words))):
                senses += _senses(words, done, start, lexicon.senses)
                done, sense = anchor
                senses.append(sense)
    return Tokens(senses + _senses(words, done, len(words), lexicon.senses))


def _senses(words: Sequence[str], position: int, stop: int, known: Phrases[Sense]) -> list[Sense]:
    senses = []
    while position < stop:
        word = words[position]
        if word in known.first_words and (phrase := known.match(words, position, stop)):
            position, sense = phrase
        elif word in _OPERATORS:
            position += 1
            # An operator with no operand is only decoration, as in `6 ×`.
            sense = PROSE if _OPERAND.match("".join(words[position : position + 1])) else SYMBOL
        else:
            position += 1
            sense = PROSE if word.isalpha() else _COMMON.get(word) or _other_sense(word)
        senses.append(sense)
    return senses


def _other_sense(word: str) -> Sense:
    if _GROUPED.fullmatch(word):
        return Sense(_NUMBER, float("inf"))
    if _NUMERAL.fullmatch(word):
        return Sense(_NUMBER, float(word.replace(",", ".")))
    return PROSE if any(map(str.isalnum, word)) else SYMBOL


@lru_cache(maxsize=1024)
def anchor_senses(anchors: tuple[str, ...], lowest: int) -> Phrases[Sense]:
    """Index a scale's anchors for lookup. The first anchor belongs to level `lowest`."""
    return Phrases(
        entry for entry in anchor_phrases(anchors, lowest) if not "".join(entry[0]).isdigit()
    )


def anchor_phrases(anchors: Sequence[str], lowest: int) -> list[tuple[Phrase, Sense]]:
    """Pair each spelling of an anchor with its level, leaving out anchors that levels share."""
    levels: dict[Phrase, set[int]] = {}
    for level, anchor in enumerate(anchors, lowest):
        for form in _written_forms(anchor.strip(" .。।۔")):
            levels.setdefault(tuple(split_words(form)), set()).add(level)
    return [
        (phrase, Sense(frozenset({"anchor"}), min(named)))
        for phrase, named in levels.items()
        if len(named) == 1
    ]


def _written_forms(anchor: str) -> set[str]:
    """Return an anchor's spellings: either gender of `tranquilo/a`, and Arabic after `ب`."""
    forms = {anchor, _GENDER_ENDING.sub(r"\1", anchor), _GENDER_ENDING.sub("a", anchor)}
    return forms | {f"ب{anchor}"} if _ARABIC_SCRIPT.match(anchor) else forms
