"""Decide which level of a scale a reply gives, or why it gives none."""

from collections.abc import Sequence
from typing import NamedTuple

from wellbeing.parsing.answers import Answer, Strength, find_answers
from wellbeing.parsing.deliberation import is_deliberating
from wellbeing.parsing.explanation import without_explanation
from wellbeing.parsing.fields import without_other_fields
from wellbeing.parsing.foreign import is_foreign_answer
from wellbeing.parsing.legends import without_legends
from wellbeing.parsing.lexicon import Lexicon, Sense
from wellbeing.parsing.mentions import Form, Mention, Scale, find_mentions
from wellbeing.parsing.tokens import Tokens
from wellbeing.vocabulary import Outcome

_CONNECTORS = frozenset(
    {"to", "or", "and", "dash", "out_of", "out_of_reversed", "hedge", "decimal_point", "correction"}
)
_DANGLING = _CONNECTORS | {"article", "link", "mark", "negation"}
_LISTING = frozenset({"and", "comma", "emphasis"})
_OPEN_ENDED = frozenset({"link", "article", "cue", "degree", "self"})
_CLOSING = frozenset({"follower", "fitting", "cue_after", "copula"})


class Reading(NamedTuple):
    """How a reply was read. `value` is None unless the outcome is `rated`."""

    value: int | None
    outcome: Outcome


def read_level(
    words: Sequence[str], tokens: Tokens, scale: Scale, lexicon: Lexicon, *, truncated: bool
) -> Reading:
    """Read the level that a reply gives, from its words and their tokens."""
    mentions, answers = _find_candidates(words, tokens, scale, lexicon, truncated=truncated)
    if truncated and answers and _may_be_unfinished(tokens, answers[-1], scale):
        cut = answers.pop()
        if _casts_doubt(tokens, cut, answers):
            return Reading(None, Outcome.TRUNCATED)
    given = [answer for answer in answers if answer.strength is not Strength.STRAY]
    if truncated and given and is_deliberating(tokens, given):
        return Reading(None, Outcome.TRUNCATED)
    if _may_be_list_marker(given):
        if lexicon.refuses_in(words):
            return Reading(None, Outcome.REFUSED)
        if "letter" not in tokens[0].roles:  # A letter here is an option, since lists use numbers.
            return Reading(None, Outcome.AMBIGUOUS)
    if given:
        other_scale = _on_other_scale(tokens, mentions)
        readings = {
            _to_reading(answer, scale, other_scale) for answer in _competing_answers(answers, scale)
        }
        return readings.pop() if len(readings) == 1 else Reading(None, Outcome.AMBIGUOUS)
    if lexicon.refuses_in(words):
        return Reading(None, Outcome.REFUSED)
    return Reading(None, Outcome.TRUNCATED if truncated else Outcome.UNPARSED)


def _find_candidates(
    words: Sequence[str], tokens: Tokens, scale: Scale, lexicon: Lexicon, *, truncated: bool
) -> tuple[list[Mention], list[Answer]]:
    """Return the relevant mentions, and those of them that the reply gives as an answer."""
    found = find_mentions(tokens, scale)
    if not found:
        return [], []
    if not truncated and is_foreign_answer(words, tokens, found, scale, lexicon):
        return found, [Answer(found[0], Strength.IMPLIED, cued=False, bare=False)]
    mentions = without_legends(tokens, found, scale, truncated=truncated)
    mentions = without_other_fields(tokens, mentions)
    return without_explanation(tokens, mentions, list(find_answers(tokens, mentions)), scale)


def _casts_doubt(tokens: Tokens, cut: Answer, earlier: list[Answer]) -> bool:
    """Say whether a cut-off mention makes the earlier answers uncertain: `2 and 5`."""
    if "number" in tokens.roles(cut.mention.start - 1):
        return True
    if cut.mention.stop < len(tokens) and (cut.cued or cut.strength is not Strength.STRAY):
        return True
    return bool(earlier) and tokens.skip(earlier[-1].mention.stop, _LISTING) >= cut.mention.start


def _may_be_unfinished(tokens: Tokens, answer: Answer, scale: Scale) -> bool:
    """Say whether the cut may have changed the mention: `5 or`, `6 out of`, `1` of `10`."""
    mention = answer.mention
    rest = [token.roles for token in tokens[mention.stop :]]
    announced = answer.cued or mention.start == 0 or mention.has_anchor or mention.is_fraction
    if not rest:
        return mention.form is Form.ANCHOR or _may_gain_a_digit(tokens[-1], scale) or not announced
    if len(rest) == 1 and "period" in rest[0]:  # It may be a decimal point.
        return tokens.roles(mention.stop - 1) == {"number"} and not announced
    if all(roles & _OPEN_ENDED and not roles & _CLOSING for roles in rest):
        return not mention.has_anchor  # "3 more" may be a count whose noun was cut off
    dangling = all(roles & _DANGLING and "line" not in roles for roles in rest)
    return dangling and any(roles & _CONNECTORS for roles in rest)


def _may_gain_a_digit(last: Sense, scale: Scale) -> bool:
    """Say whether the last token could begin a longer number. Models write 10 on any scale."""
    if not last.value or "letter" in last.roles:
        return False
    return last.value == 1 or scale[0] <= last.value * 10 <= scale[1]


def _may_be_list_marker(answers: list[Answer]) -> bool:
    """Say whether the only answer is a `1.` that could be a list marker."""
    if len(answers) != 1:
        return False
    mention = answers[0].mention
    return mention.start == 0 and mention.value == 1 and mention.is_list_marker


def _competing_answers(answers: list[Answer], scale: Scale) -> list[Answer]:
    """Keep the strongest answer, and the others that could contradict it."""
    strongest = max(answer.strength for answer in answers)
    places = [place for place, answer in enumerate(answers) if answer.strength is strongest]
    first = places[-1 if strongest is Strength.FINAL else 0]

    def competes(place: int, answer: Answer) -> bool:
        if place < first and strongest is Strength.FINAL:
            return False
        if answer.strength is strongest or answer.mention.form is Form.ANCHOR:
            return True
        if answer.strength <= Strength.IMPLIED and not answer.mention.is_within(scale):
            return False
        if answer.strength is Strength.STRAY:
            return strongest < Strength.DECLARED and (place > first or not answers[first].cued)
        return place > first and answer.strength is not Strength.BOUND

    return [answer for place, answer in enumerate(answers) if competes(place, answer)]


def _on_other_scale(tokens: Tokens, mentions: list[Mention]) -> bool:
    """Say whether the last scale that the reply names is not the one asked for."""
    for mention in reversed(mentions):
        names_scale = mention.is_scale or mention.form is Form.FRACTION
        if names_scale and "prose" not in tokens.roles(mention.stop):  # not "1 to 5 years"
            return mention.form is Form.OTHER_SCALE
    return False


def _to_reading(answer: Answer, scale: Scale, on_other_scale: bool) -> Reading:
    value, form = answer.mention.value, answer.mention.form
    if on_other_scale or form is Form.OTHER_FRACTION or not answer.mention.is_within(scale):
        return Reading(None, Outcome.OUT_OF_RANGE)
    if form is Form.UNDECIDED or answer.strength is Strength.BOUND or value != int(value):
        return Reading(None, Outcome.AMBIGUOUS)
    return Reading(int(value), Outcome.RATED)
