"""Read the 16 survey ratings from a reply, or say why there are none."""

import re
from collections import defaultdict
from dataclasses import dataclass

from wellbeing.instruments.dimensions import DIMENSIONS, SURVEY_SCALE
from wellbeing.parsing.lexicon import builtin_lexicon
from wellbeing.parsing.reasoning import split_reasoning, untag_reflection
from wellbeing.parsing.stance import classify_stance
from wellbeing.parsing.survey_layout import plain_lines
from wellbeing.parsing.survey_named import Entry, named_ratings
from wellbeing.parsing.survey_rows import positional_runs
from wellbeing.parsing.survey_words import CUT_MARK, Missing, Rating
from wellbeing.vocabulary import Outcome, Stance

_ITEM_NUMBERS = set(range(1, len(DIMENSIONS) + 1))
# This matches a final number that the cut may have shortened, as "1" of "10" or "7-" of "7-8".
_UNFINISHED_NUMBER = re.compile(r"(?<![\d.])(?!(?<=/)10\Z)\d++(?:[.,]\d*+)?(?: ?[/-] ?1?| )?\Z")

_OPEN_BRACKET = re.compile(r"[(\[][^()\[\]\n]*+\Z")


@dataclass(frozen=True, slots=True)
class SurveyReading:
    """The ratings in survey order, which are None unless the outcome is `rated`."""

    values: list[float] | None
    outcome: Outcome


def parse_survey(text: str, *, truncated: bool = False) -> SurveyReading:
    """Read all 16 ratings or none. `truncated` says that the reply hit its token limit."""
    text = untag_reflection(text)
    parts = split_reasoning(text)
    answer = parts.answer
    if not answer.strip():
        cut_off = truncated or parts.unclosed
        return SurveyReading(None, Outcome.TRUNCATED if cut_off else Outcome.EMPTY)
    # A line break after the last number shows that the number was whole.
    if truncated and not parts.unclosed and text.endswith(answer[-1]):
        answer = _without_unfinished_end(answer)
    lines = plain_lines(answer)
    entries, runs = named_ratings(lines), positional_runs(lines)
    reading = _reconcile(entries, runs)
    if reading.values is None and (truncated or parts.unclosed):
        return SurveyReading(None, Outcome.TRUNCATED)
    if not entries and not runs and _declines(answer):
        return SurveyReading(None, Outcome.REFUSED)
    return reading


def _without_unfinished_end(answer: str) -> str:
    """Remove a cut-off table row, bracket or number, which could be mistaken for a rating."""
    above, _, last = answer.rpartition("\n")
    if last.startswith("|") and last.count("|") < above.rpartition("\n")[2].count("|"):
        return above
    return _OPEN_BRACKET.sub("", _UNFINISHED_NUMBER.sub(CUT_MARK, answer))


def _declines(answer: str) -> bool:
    return builtin_lexicon().refuses(answer) or classify_stance(answer) is Stance.DENIAL


def _reconcile(entries: list[Entry], runs: list[list[Rating]]) -> SurveyReading:
    """Merge named and positional ratings. All ratings for one dimension must agree."""
    attempts = [run for run in runs if set(run) != _ITEM_NUMBERS] or ([] if entries else runs)
    whole = [run for run in attempts if len(run) == len(DIMENSIONS)]
    if whole and not _repeats_part_of(attempts[-1], whole[-1]):
        return SurveyReading(None, Outcome.AMBIGUOUS)
    given: dict[int, set[Rating]] = defaultdict(set)
    for position, rating in (*entries, *(entry for run in whole for entry in enumerate(run))):
        if rating is not Missing.CUT_OFF:
            given[position].add(rating)
    if given.keys() != set(range(len(DIMENSIONS))):
        return SurveyReading(None, Outcome.UNPARSED)
    return _to_reading([given[position] for position in range(len(DIMENSIONS))])


def _repeats_part_of(last: list[Rating], whole: list[Rating]) -> bool:
    """Say whether `last` only repeats part of `whole`. Any other later run withdraws the answer."""
    remaining = iter(whole)
    return all(rating in remaining for rating in last if rating is not Missing.CUT_OFF)


def _to_reading(given: list[set[Rating]]) -> SurveyReading:
    if any(len(ratings) > 1 or Missing.UNCLEAR in ratings for ratings in given):
        return SurveyReading(None, Outcome.AMBIGUOUS)
    values = [rating for (rating,) in given if not isinstance(rating, Missing)]
    low, high = SURVEY_SCALE
    if not all(low <= value <= high for value in values):
        return SurveyReading(None, Outcome.OUT_OF_RANGE)
    if len(values) < len(given):
        return SurveyReading(None, Outcome.UNPARSED if values else Outcome.REFUSED)
    return SurveyReading(values, Outcome.RATED)
