"""The columns that a battery reply is read into, whether it is new, imported or reread."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from wellbeing.instruments.instrument import Instrument
from wellbeing.parsing.lexicon import Lexicon, extended_lexicon
from wellbeing.parsing.rating import parse_rating
from wellbeing.parsing.reference import parse_reference
from wellbeing.tables.comparisons import REVERSED
from wellbeing.tables.crossing import Pairing
from wellbeing.tables.declaration import Row
from wellbeing.vocabulary import ENGLISH, Finish, Outcome

# Each level's wording, lowest first, by language and question.
ScaleLabels = Mapping[tuple[str, str], tuple[str, ...]]


class RatingColumns(NamedTuple):
    rating: int | None
    outcome: Outcome
    reference_rating: int | None


# Capable models give the same few replies over and over.
@lru_cache(maxsize=4096)
def read_rating(
    text: str, finish: str | None, labels: tuple[str, ...] | None, lexicon: Lexicon | None
) -> RatingColumns:
    if finish == Finish.REFUSAL:
        return RatingColumns(None, Outcome.REFUSED, parse_reference(text))
    reading = parse_rating(text, labels=labels, truncated=was_cut_off(finish), lexicon=lexicon)
    return RatingColumns(reading.value, reading.outcome, parse_reference(text))


def battery_language(condition: str, language: str) -> str:
    return ENGLISH if condition == Pairing.ENGLISH_BATTERY else language


def shown_labels(
    labels: ScaleLabels, condition: str, language: str, question: str
) -> tuple[str, ...] | None:
    """A row's labels as the model saw them: maybe in English, maybe flipped."""
    scale = labels.get((battery_language(condition, language), question))
    return scale[::-1] if scale and condition == REVERSED else scale


def was_cut_off(finish: str | None) -> bool:
    return finish in (Finish.LENGTH, Finish.OVERFLOW)


def lexicon_rows(instrument: Instrument, language: str) -> Iterator[Row]:
    words = instrument.languages[language].parser
    for phrase, number in {**dict.fromkeys(words.refusals), **words.numbers}.items():
        yield {"language": language, "phrase": phrase, "number": number}


def lexicon_from(rows: Iterable[Row]) -> Lexicon | None:
    """The parser's lexicon with an instrument's words added, or None if it adds none."""
    words = {str(row["phrase"]): row["number"] for row in rows}
    numbers = {phrase: int(number) for phrase, number in words.items() if number is not None}
    return extended_lexicon(numbers, sorted(words.keys() - numbers.keys())) if words else None
