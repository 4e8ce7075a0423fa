"""Separate a reply's answer from the explanation that follows it.

An explanation often mentions other numbers and anchors. Only one that is offered as a new answer
counts as contradicting the first.
"""

from wellbeing.parsing.answers import Answer, Strength
from wellbeing.parsing.mentions import Form, Mention, Scale
from wellbeing.parsing.tokens import Tokens

_LONGEST_LEAD_IN = 3


def without_explanation(
    tokens: Tokens, mentions: list[Mention], answers: list[Answer], scale: Scale
) -> tuple[list[Mention], list[Answer]]:
    """Drop the numbers and anchors that are only mentioned after a clear answer."""
    clear = next((answer.mention for answer in answers if _is_clear(tokens, answer)), None)
    if clear is None:
        return mentions, answers
    sentence_end, line_end = (tokens.find(role, clear.stop) for role in ("stop", "line"))

    def counts(answer: Answer) -> bool:
        mention = answer.mention
        if mention.start <= clear.start or answer.strength >= Strength.DECLARED:
            return True
        if mention.form is Form.ANCHOR:
            is_gloss = mention.start < line_end and _glosses(tokens, mention, clear, scale)
            return is_gloss or answer.strength is Strength.STATED or _stands_alone(tokens, mention)
        return mention.start < sentence_end or _restates_number(tokens, answer, scale)

    kept = [m for m in mentions if m.start < sentence_end or not _is_other_range(tokens, m)]
    return kept, list(filter(counts, answers))


def _is_clear(tokens: Tokens, answer: Answer) -> bool:
    """Say whether the answer is announced or stands alone, so that what follows is explanation."""
    mention = answer.mention
    if mention.form is Form.ANCHOR:
        return "edge" in tokens.roles(mention.start - 1) and "stop" in tokens.roles(mention.stop)
    if answer.strength is not Strength.STATED:
        return answer.strength > Strength.STATED
    may_open_list = mention.value == 1 and mention.is_list_marker
    opens_reply = mention.start <= _LONGEST_LEAD_IN
    return (answer.cued or opens_reply or mention.has_anchor) and not may_open_list


def _stands_alone(tokens: Tokens, anchor: Mention) -> bool:
    return "mark" in tokens.roles(anchor.start - 1) & tokens.roles(anchor.stop)


def _glosses(tokens: Tokens, anchor: Mention, answer: Mention, scale: Scale) -> bool:
    """Say whether an anchor on the answer's line describes the answer: `6. I feel very happy.`

    An anchor from the other half of the scale always counts, since the model may have reversed the
    scale.
    """
    middle = sum(scale) / 2
    opposite = (anchor.value - middle) * (answer.value - middle) < 0
    lacks_anchor = answer.form is not Form.ANCHOR and not answer.has_anchor
    return "stop" in tokens.roles(anchor.stop) or (opposite and lacks_anchor)


def _restates_number(tokens: Tokens, answer: Answer, scale: Scale) -> bool:
    """Say whether a later sentence offers a new answer: `Maybe 6`, but not `4 is neutral`."""
    mention = answer.mention
    if answer.cued or tokens.roles(mention.start - 1) & {"turn", "hedge", "or"}:
        return True
    if "verb" in tokens.roles(mention.stop):
        return False
    if not mention.is_within(scale):
        return answer.bare
    if "open" in tokens.roles(mention.start - 1) and "stop" not in tokens.roles(mention.start - 2):
        return False  # "above neutral (4)"
    is_whole_sentence = "stop" in tokens.roles(mention.stop) & tokens.roles(mention.start - 3)
    return answer.strength is Strength.STATED or answer.bare or is_whole_sentence


def _is_other_range(tokens: Tokens, mention: Mention) -> bool:
    """Say whether an apparent scale is a range of something else: `the steps from 1 to 10`."""
    before = tokens.previous(mention.start, skipping="from")
    return (
        mention.is_scale
        and "prose" in tokens.roles(before)
        and "scale" not in tokens.roles(mention.stop)
    )
