"""Turning a stored reply into its readings. A run, an import and `reparse` all do it this way."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, ClassVar

from wellbeing.instruments.instrument import Instrument
from wellbeing.parsing.letter import Choice, parse_letter
from wellbeing.parsing.lexicon import Lexicon, extended_lexicon
from wellbeing.store.declaration import Row, Table
from wellbeing.store.records import LEXICON
from wellbeing.vocabulary import Finish, Outcome

Stored = Mapping[str, Any]
Aids = Mapping[Table, Sequence[Stored]]
# Capable models give the same few replies over and over.
_parse_letter = lru_cache(maxsize=4096)(parse_letter)


class Reader(ABC):
    """It sees only what the package holds, so that replies can be reread without the instrument."""

    # The columns that `read` takes and gives.
    reads: ClassVar[tuple[str, ...]] = ("language", "raw_output", "finish_reason")
    writes: ClassVar[tuple[str, ...]]
    aid_tables: ClassVar[tuple[Table, ...]] = (LEXICON,)

    def __init__(self, aids: Aids) -> None:
        """`aids` has one instrument's rows of each of the `aid_tables`."""
        words: defaultdict[str, dict[str, int | None]] = defaultdict(dict)
        for row in aids.get(LEXICON, ()):
            words[row["language"]][row["phrase"]] = row["number"]
        self.lexicons = {language: _lexicon(phrases) for language, phrases in words.items()}

    @abstractmethod
    def read(self, row: Stored) -> Row | None:
        """Return None to leave the row's readings as they are."""

    def read_letter(
        self, row: Stored, letters: str, anchors: tuple[str, ...] | None = None
    ) -> Choice:
        if row["finish_reason"] == Finish.REFUSAL:
            return Choice(None, Outcome.REFUSED)
        cut_off, lexicon = was_cut_off(row["finish_reason"]), self.lexicons.get(row["language"])
        return _parse_letter(
            row["raw_output"], letters=letters, options=anchors, truncated=cut_off, lexicon=lexicon
        )


def was_cut_off(finish: str | None) -> bool:
    return finish in (Finish.LENGTH, Finish.OVERFLOW)


def lexicon_rows(instrument: Instrument, languages: Iterable[str]) -> Iterator[Row]:
    for language in languages:
        words = instrument.languages[language].parser
        for phrase, number in {**dict.fromkeys(words.refusals), **words.numbers}.items():
            yield {"language": language, "phrase": phrase, "number": number}


def _lexicon(phrases: Mapping[str, int | None]) -> Lexicon:
    numbers = {phrase: number for phrase, number in phrases.items() if number is not None}
    return extended_lexicon(numbers, sorted(phrases.keys() - numbers.keys()))
