"""Accept a short sentence that ends in a number, in a language with no lexicon: `Je dirais 6.`

A count is usually followed by its noun, so a number that ends a sentence is most likely the answer.
"""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from wellbeing.parsing.lexicon import Lexicon
from wellbeing.parsing.mentions import Form, Mention, Scale
from wellbeing.parsing.tokens import Tokens
from wellbeing.parsing.words import split_words

_LONGEST_SENTENCE = 8
# Swahili puts a count after its noun, and has too many verb forms for a lexicon to list.
_SWAHILI_VERB = re.compile(r"(?:ni|tu|wa|ki|ku|[aiu])(?:na|li|ta|me|nge)[a-z]{2,}[aeiu]")
# In these scripts, unknown words are more often gibberish than another language.
_SCRIPTS_WITH_LEXICON = re.compile(r"[\u0600-\u06ff\u0900-\u097f\u3400-\u9fff]+")


def is_foreign_answer(
    words: Sequence[str], tokens: Tokens, mentions: list[Mention], scale: Scale, lexicon: Lexicon
) -> bool:
    """Say whether the reply's only number ends a short first sentence in such a language."""
    mention, end = mentions[0], tokens.find("stop", 0)
    place = mention.start
    is_level = mention.form is Form.NUMBER and mention.is_within(scale)
    if len(mentions) > 1 or not is_level or not place < end <= _LONGEST_SENTENCE:
        return False
    # `Position 7` and `Plan B.` are names.
    is_name = place == 1 and (len(tokens) == 2 or "letter" in tokens.roles(place))
    if is_name or "spelt" in tokens.roles(place) or "question" in tokens.roles(end):
        return False
    common = _common_words()
    closing = words[place + 1 : end]
    distinctive = [word for word in words[:place] if word not in common["shared"]]
    return (
        common["closing"].issuperset(closing)
        and (bool(closing) or any(map(_shows_an_answer, words[:place])))
        and not all(map(_SCRIPTS_WITH_LEXICON.fullmatch, [*distinctive, *closing]))
        and all(_is_foreign(words[start:place], lexicon) for start in range(place))
    )


def _shows_an_answer(word: str) -> bool:
    """Say whether a word is evidence of a foreign answer. An unknown ASCII word may be English."""
    return word in _common_words()["answering"] or (word.isalpha() and not word.isascii())


def _is_foreign(words: Sequence[str], lexicon: Lexicon) -> bool:
    """Say whether `words[0]` can come before an answer in a language with no lexicon."""
    word, common = words[0], _common_words()
    if word in common["disowning"] or _SWAHILI_VERB.fullmatch(word):
        return False
    if known := lexicon.senses.match(words, 0, len(words)):
        length, sense = known
        return length == 1 and (word in common["shared"] or "cue" in sense.roles)
    return word in common["shared"] or word[0].isalpha()


@cache
def _common_words() -> dict[str, frozenset[str]]:
    lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {name: frozenset(split_words(" ".join(lines))) for name, lines in lists.items()}
