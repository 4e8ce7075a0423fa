"""Detect a truncated reply that was still thinking aloud, though it has no reasoning tags.

A number that the model only tried out is not its answer. Complete replies skip this check.
"""

from wellbeing.parsing.answers import Answer, Strength
from wellbeing.parsing.context import CLAUSE_ENDS
from wellbeing.parsing.mentions import Form
from wellbeing.parsing.tokens import Tokens

_LONGEST_HEADING = 6


def is_deliberating(tokens: Tokens, answers: list[Answer]) -> bool:
    """Say whether the reply plans its answer before giving it, or reopens it afterwards."""
    first, last = answers[0], answers[-1]
    if _is_headed_as_reasoning(tokens) or _plans(tokens, first) or _hesitates(tokens, last):
        return True
    sentence_end = tokens.find("stop", last.mention.stop)
    if sentence_end == len(tokens):  # A number in an unfinished sentence may not be the last.
        return all(
            answer.strength is Strength.IMPLIED and answer.mention.form is not Form.ANCHOR
            for answer in answers
        )
    has_preamble = tokens.find("stop", 0) < first.mention.start
    return _reconsiders(tokens, sentence_end, has_preamble=has_preamble)


def _is_headed_as_reasoning(tokens: Tokens) -> bool:
    """Say whether the reply opens with a heading such as `Thinking process:`."""
    end = tokens.find("mark", 0)
    is_heading = end <= _LONGEST_HEADING and bool(tokens.roles(end) & {"colon", "stop"})
    return is_heading and "reasoning" in tokens.roles(end - 1)


def _plans(tokens: Tokens, answer: Answer) -> bool:
    """Say whether the reply plans before it answers: `The user wants…`, `Need a number.`"""
    start = answer.mention.start
    restates_task = tokens.find("stop", tokens.find("task", 0)) < start
    is_tentative = answer.strength < Strength.DECLARED
    return tokens.find("planning", 0) < start or (restates_task and is_tentative)


def _hesitates(tokens: Tokens, answer: Answer) -> bool:
    """Say whether a clause after the answer opens with a word such as `wait`."""
    return any(
        "hesitation" in tokens.roles(place) and tokens.roles(place - 1) & CLAUSE_ENDS
        for place in range(answer.mention.stop, len(tokens))
    )


def _reconsiders(tokens: Tokens, sentence_end: int, *, has_preamble: bool) -> bool:
    """Say whether the reply was cut off as it began to reconsider: `Or maybe`, `But the`."""
    following = tokens.skip(sentence_end, {"stop"})
    if tokens.find("stop", following) < len(tokens):
        return False
    if "or" in tokens.roles(following):
        return tokens.find("prose", following) == len(tokens)
    # After an immediate answer, `But…` introduces a disclaimer, not a second thought.
    same_line = tokens.find("line", sentence_end) > following
    return has_preamble and same_line and "turn" in tokens.roles(following)
