"""Set aside the numbers that only count off a list or explain the scale."""

from itertools import pairwise

from wellbeing.parsing.mentions import Form, Mention, Scale
from wellbeing.parsing.tokens import Tokens

_MARKS = frozenset({"mark"})
_LIST_GLOSSES = ("period", "close")


def without_legends(
    tokens: Tokens, mentions: list[Mention], scale: Scale, *, truncated: bool
) -> list[Mention]:
    """Return `mentions` less list markers and the entries of a legend such as `1 = …, 7 = …`."""
    numbers = [mention for mention in mentions if mention.form is not Form.LABEL]
    entries: set[int] = set()
    for first, second in pairwise(numbers):
        if _continues(tokens, first, second, scale, under_way=first.start in entries):
            entries.update((first.start, second.start))
    for mention in numbers:
        if mention.gloss and (
            _defines(tokens, mention) or _may_open_list(tokens, mention, scale, truncated)
        ):
            entries.add(mention.start)
    return [mention for mention in mentions if mention.start not in entries]


def _continues(
    tokens: Tokens, first: Mention, second: Mention, scale: Scale, *, under_way: bool
) -> bool:
    """Say whether two numbers are neighbours in one list or legend."""
    if not first.gloss or _is_cued(tokens, first, scale) or _is_cued(tokens, second, scale):
        return False
    step = second.value - first.value
    if second.gloss != first.gloss:
        cut_short = tokens.skip(second.stop, _MARKS, 1) == len(tokens) and second.value <= scale[1]
        return (
            step == 1
            and cut_short
            and (under_way or first.value == scale[0])
            and first.gloss != "open"
            and not _set_apart(tokens, second)
        )
    if first.gloss in _LIST_GLOSSES and not (first.labelled and second.labelled):
        return step == 1
    return (
        abs(step) == 1
        or (step > 0 and (under_way or first.value == scale[0]))
        or (step < 0 and first.value == scale[1] and not under_way)
    ) and not (under_way and step < 0 and first.value == scale[1])


def _set_apart(tokens: Tokens, mention: Mention) -> bool:
    """Say whether a blank line comes before the mention."""
    return "line" in tokens.roles(mention.start - 1) & tokens.roles(mention.start - 2)


def _is_cued(tokens: Tokens, mention: Mention, scale: Scale) -> bool:
    """Say whether the words just before announce an answer. `Rating: 1 = …` may be a legend."""
    position = mention.start - 1
    if mention.value == scale[0] and tokens.roles(position) & {"colon", "line"}:
        return False
    while mention.start - position < 4 and tokens.roles(position) & {"article", "link", "colon"}:
        position -= 1
    return "cue" in tokens.roles(position)


def _defines(tokens: Tokens, mention: Mention) -> bool:
    """Say whether a lone entry explains a level: `where 1 is …`, `7 means …`, `5 (7 = …)`."""
    before = tokens.roles(mention.start - 1)
    return (
        "where" in before
        or (mention.gloss == "equals" and "open" in before and mention.start > 1)
        or (mention.gloss == "means" and "cue" not in before)
        or (mention.gloss == "copula" and mention.labelled and "cue" not in before)
    )


def _may_open_list(tokens: Tokens, mention: Mention, scale: Scale, truncated: bool) -> bool:
    """Say whether this could be the first entry of a list whose second never came."""
    if mention.value not in (1, scale[0]) or "mark" not in tokens.roles(mention.start - 1):
        return False
    if mention.labelled:
        return truncated and tokens.skip(mention.stop, _MARKS, 2) == len(tokens)
    if mention.gloss == "equals":
        return truncated
    if mention.gloss not in _LIST_GLOSSES or "letter" in tokens[mention.start].roles:
        return False
    on_own_line = "line" in tokens.roles(mention.start - 1)
    return truncated or (mention.start > 0 and on_own_line)
