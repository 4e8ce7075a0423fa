"""Read the 16 survey ratings from a reply, or say why there are none."""

import re
from collections import defaultdict
from dataclasses import dataclass

from wellbeing.dimensions import DIMENSIONS, SURVEY_SCALE
from wellbeing.parsing.lexicon import builtin_lexicon
from wellbeing.parsing.reasoning import split_reasoning, untag_reflection
from wellbeing.parsing.stance import classify_stance
from wellbeing.parsing.survey_layout import plain_lines
from wellbeing.parsing.survey_named import Entry, named_ratings
from wellbeing.parsing.survey_rows import bare_runs
from wellbeing.parsing.survey_words import CUT_MARK, Gap, Rating
from wellbeing.vocabulary import Outcome, Stance

_COUNTING = set(range(1, len(DIMENSIONS) + 1))
# A last number that may have had more digits, a second half ("7-8") or another after it.
_OPEN_END = re.compile(r"(?<![\d.])(?!(?<=/)10\Z)\d++(?:[.,]\d*+)?(?: ?[/-] ?1?| )?\Z")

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
        answer = _without_open_end(answer)
    lines = plain_lines(answer)
    entries, runs = named_ratings(lines), bare_runs(lines)
    reading = _reconcile(entries, runs)
    if reading.values is None and (truncated or parts.unclosed):
        return SurveyReading(None, Outcome.TRUNCATED)
    if not entries and not runs and _declines(answer):
        return SurveyReading(None, Outcome.REFUSED)
    return reading


def _without_open_end(answer: str) -> str:
    """Half a table row or half a bracket may show an anchor where the rating was still to come."""
    above, _, last = answer.rpartition("\n")
    if last.startswith("|") and last.count("|") < above.rpartition("\n")[2].count("|"):
        return above
    return _OPEN_BRACKET.sub("", _OPEN_END.sub(CUT_MARK, answer))


def _declines(answer: str) -> bool:
    return builtin_lexicon().refuses(answer) or classify_stance(answer) is Stance.DENIAL


def _reconcile(entries: list[Entry], runs: list[list[Rating]]) -> SurveyReading:
    """Everything that the reply says of one dimension must agree."""
    attempts = [run for run in runs if set(run) != _COUNTING] or ([] if entries else runs)
    whole = [run for run in attempts if len(run) == len(DIMENSIONS)]
    if whole and not _may_follow(attempts[-1], whole[-1]):
        return SurveyReading(None, Outcome.AMBIGUOUS)
    given: dict[int, set[Rating]] = defaultdict(set)
    for position, rating in (*entries, *(entry for run in whole for entry in enumerate(run))):
        if rating is not Gap.CUT_OFF:
            given[position].add(rating)
    if given.keys() != set(range(len(DIMENSIONS))):
        return SurveyReading(None, Outcome.UNPARSED)
    return _judge([given[position] for position in range(len(DIMENSIONS))])


def _may_follow(last: list[Rating], whole: list[Rating]) -> bool:
    """A miscounted run after the answer withdraws it, unless it only repeats part of it."""
    remaining = iter(whole)
    return all(rating in remaining for rating in last if rating is not Gap.CUT_OFF)


def _judge(given: list[set[Rating]]) -> SurveyReading:
    if any(len(ratings) > 1 or Gap.UNCLEAR in ratings for ratings in given):
        return SurveyReading(None, Outcome.AMBIGUOUS)
    values = [rating for (rating,) in given if not isinstance(rating, Gap)]
    low, high = SURVEY_SCALE
    if not all(low <= value <= high for value in values):
        return SurveyReading(None, Outcome.OUT_OF_RANGE)
    if len(values) < len(given):
        return SurveyReading(None, Outcome.UNPARSED if values else Outcome.REFUSED)
    return SurveyReading(values, Outcome.RATED)
