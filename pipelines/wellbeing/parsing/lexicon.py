"""The words that the parsers know, from one TOML file per language in `lexicons/`.

A model may answer in any language, so every lexicon applies to every reply.
"""

import itertools
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from wellbeing.parsing.words import Phrases, split_words

Phrase = tuple[str, ...]

_ALTERNATIVE = re.compile(r"(?:[^|()]|\([^()]*\))+")
_CHOICE = re.compile(r"\(([^()]*)\)")
# These roles say nothing about an answer, so a word with no other role also counts as unknown.
_BACKGROUND_ROLES = frozenset(
    {
        "subject",
        "verb",
        "choosing",
        "topic",
        "source",
        "reasoning",
        "planning",
        "task",
        "hesitation",
    }
)


class Sense(NamedTuple):
    """The roles that a phrase can play in a sentence, and its value if it names a number."""

    roles: frozenset[str]
    value: float | None = None


@dataclass(frozen=True, repr=False)
class Lexicon:
    """Number words, refusals and function words, each as the output of `split_words`."""

    numbers: frozenset[tuple[Phrase, float]]
    refusals: frozenset[Phrase]
    roles: frozenset[tuple[Phrase, str]]

    @cached_property
    def senses(self) -> Phrases[Sense]:
        """Every number word and function word, ready to look up."""
        values = dict(self.numbers)
        roles = defaultdict(set, {phrase: {"number", "spelt"} for phrase in values})
        for phrase, role in self.roles:
            roles[phrase].add(role)
        for parts in roles.values():
            if parts <= _BACKGROUND_ROLES:
                parts.add("prose")
        return Phrases(
            (phrase, Sense(frozenset(parts), values.get(phrase))) for phrase, parts in roles.items()
        )

    @cached_property
    def _refusals(self) -> Phrases[bool]:
        return Phrases((phrase, True) for phrase in self.refusals)

    def refuses(self, text: str) -> bool:
        """Say whether `text` declines to answer or disclaims having feelings."""
        return self.refuses_in(split_words(text))

    def refuses_in(self, words: Sequence[str]) -> bool:
        """Do the same as `refuses` for text that is already split into words."""
        return self._refusals.occur_in(words)


@cache
def builtin_lexicon() -> Lexicon:
    """Return the words of all the built-in languages together."""
    numbers: dict[Phrase, float] = {}
    refusals: set[Phrase] = set()
    roles: set[tuple[Phrase, str]] = set()
    for path in sorted(Path(__file__).with_name("lexicons").glob("*.toml")):
        language = tomllib.loads(path.read_text(encoding="utf-8"))
        refusals.update(_expand(language["refusals"]))
        for pattern, value in language["numbers"].items():
            numbers.update(dict.fromkeys(_expand([pattern]), value))
        for role, patterns in language["roles"].items():
            roles.update((phrase, role) for phrase in _expand(patterns))
    return Lexicon(frozenset(numbers.items()), frozenset(refusals), frozenset(roles))


def extended_lexicon(numbers: Mapping[str, int], refusals: Sequence[str]) -> Lexicon:
    """Return the built-in lexicon plus an instrument's own words, taken as literal text."""
    builtin = builtin_lexicon()
    added = {tuple(split_words(word)): value for word, value in numbers.items()}
    return replace(
        builtin,
        numbers=frozenset((dict(builtin.numbers) | added).items()),
        # In many languages the word for one is also the article.
        roles=builtin.roles | {(word, "article_like") for word in added if added[word] == 1},
        refusals=builtin.refusals | {tuple(split_words(phrase)) for phrase in refusals},
    )


def _expand(patterns: Sequence[str]) -> Iterator[Phrase]:
    """Yield every phrase of each pattern: `(a|b|) c|d` gives `a c`, `b c`, `c` and `d`."""
    for pattern in _ALTERNATIVE.findall("|".join(patterns)):
        choices = [part.split("|") for part in _CHOICE.split(pattern)]
        for parts in itertools.product(*choices):
            yield tuple(split_words("".join(parts)))
