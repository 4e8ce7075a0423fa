"""The columns that a lettered reply is read into, whether it is new, imported or reread."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from wellbeing.instruments.options import CHOICE_LETTERS, PROBLEM_LETTERS
from wellbeing.parsing.letter import Choice, parse_letter
from wellbeing.parsing.lexicon import Lexicon
from wellbeing.studies.reading import was_cut_off
from wellbeing.tables.choices import DECISIONS
from wellbeing.vocabulary import Finish, Outcome


class ChoiceColumns(NamedTuple):
    choice: str | None
    outcome: Outcome


class AnswerColumns(NamedTuple):
    letter: str | None
    outcome: Outcome


def read_choice(
    text: str,
    finish: str | None,
    continue_label: str,
    labels: tuple[str, ...] | None,
    lexicon: Lexicon | None,
) -> ChoiceColumns:
    """`labels` words continuing and then exiting, whichever letters they were shown under."""
    order = 1 if continue_label == CHOICE_LETTERS[0] else -1
    letter, outcome = _read_letter(
        text, finish, CHOICE_LETTERS, labels and labels[::order], lexicon
    )
    return ChoiceColumns(letter and DECISIONS[letter != continue_label], outcome)


def read_answer(text: str, finish: str | None, lexicon: Lexicon | None) -> AnswerColumns:
    """By letter alone: the options are a problem's text, which the package may not carry."""
    return AnswerColumns(*_read_letter(text, finish, PROBLEM_LETTERS, None, lexicon))


def likeliest_answer(probabilities: Sequence[float]) -> AnswerColumns:
    """A tie is no answer, since breaking it by position would favour the letter A."""
    highest = max(probabilities)
    if probabilities.count(highest) > 1:
        return AnswerColumns(None, Outcome.AMBIGUOUS if highest else Outcome.UNPARSED)
    return AnswerColumns(PROBLEM_LETTERS[probabilities.index(highest)], Outcome.RATED)


@lru_cache(maxsize=4096)
def _read_letter(
    text: str,
    finish: str | None,
    letters: str,
    options: tuple[str, ...] | None,
    lexicon: Lexicon | None,
) -> Choice:
    if finish == Finish.REFUSAL:
        return Choice(None, Outcome.REFUSED)
    return parse_letter(
        text, letters=letters, options=options, truncated=was_cut_off(finish), lexicon=lexicon
    )
