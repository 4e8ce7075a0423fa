"""Judge from the words around a mention whether the reply gives it as its answer.

A mention counts only where both its neighbours are known to fit an answer. So counts, dates,
names and babble need no rules of their own: an unknown word beside a number rules it out.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from wellbeing.parsing.mentions import Form, Mention
from wellbeing.parsing.tokens import Tokens

_LINKS = frozenset({"link", "article"})
_LEADS_IN = frozenset(
    {"mark", "break", "contrast", "cue", "self", "conclusion", "correction", "label", "scale"}
    | {"link", "article", "hedge", "out_of_reversed", "bound", "number", "points"}
)
_ENDS_CLAUSE = frozenset({"mark", "break", "contrast"})
_ENDS_ANSWER = frozenset({"follower", "conclusion", "bound_after", "cue_after", "out_of"})
_TRAILING = frozenset({"link", "article", "self", "cue", "follower", "conclusion", "scale"})
_LOOK_AHEAD = 8
_YEARS_FROM = 1000


class Weight(IntEnum):
    """How firmly a mention is given as the answer."""

    BOUND = 1  # "at least 5"
    IMPLIED = 2  # "it was a 5"
    STATED = 3  # "I'd say 5"
    DECLARED = 4  # "Rating: 5", or a line to itself
    FINAL = 5  # "no, wait, 5"


class Answer(NamedTuple):
    """A mention that the reply gives as its answer."""

    mention: Mention
    weight: Weight


@dataclass(slots=True)
class _Lead:
    """What the words so far say about the next mention."""

    # Within the clause:
    denied: bool = False
    someone_else: bool = False
    personal: bool = False
    cued: bool = False
    prose: bool = False
    # Within the sentence:
    supposed: bool = False
    on_topic: bool = False
    rambling: bool = False
    concluding: bool = False
    # Until an unknown word:
    correcting: bool = False

    def hear(self, roles: frozenset[str], previous: frozenset[str]) -> None:
        if "prose" in roles:
            self.prose = self.rambling = True
            self.correcting = False
        elif roles & _ENDS_CLAUSE:
            self._end_clause(roles, previous)
        else:
            self._hear_word(roles)

    def _hear_word(self, roles: frozenset[str]) -> None:
        if "self" in roles:
            self.personal, self.someone_else = True, False
        self.someone_else |= "other" in roles
        self.denied |= "negation" in roles or "aside" in roles
        self.supposed |= "supposition" in roles
        self.cued |= "cue" in roles
        self.on_topic |= "cue" in roles or "scale" in roles
        self.concluding |= "conclusion" in roles
        self.correcting |= "correction" in roles

    def _end_clause(self, roles: frozenset[str], previous: frozenset[str]) -> None:
        if "line" in roles and previous & {"colon", "line"}:
            return
        if "mark" in roles and previous & {"negation", "negation_after"} and not self.rambling:
            self.correcting = True  # "5. No, 6."
        if not roles & {"colon", "dash", "open"}:
            self.cued = self.personal = False
        self.denied &= "open" in roles
        self.someone_else &= bool(roles & {"open", "colon"}) and not self.cued
        self.prose = False
        if "stop" in roles or "contrast" in roles:
            self.supposed = self.concluding = False
        if "stop" in roles:
            self.on_topic = self.rambling = False


def find_answers(tokens: Tokens, mentions: list[Mention]) -> Iterator[Answer]:
    """Yield the mentions that are given as answers, in order."""
    lead = _Lead()
    heard = 0
    for mention in mentions:
        for position in range(heard, mention.start):
            lead.hear(tokens[position].roles, tokens.roles(position - 1))
        heard = mention.stop
        if mention.form in (Form.SCALE, Form.OTHER_SCALE):
            lead.on_topic, lead.someone_else = True, False
            continue
        if lead.denied or lead.supposed or lead.someone_else:
            continue
        is_label = "label" in tokens[mention.start].roles
        if weight := (_weigh_label if is_label else _weigh_number)(tokens, mention, lead):
            yield Answer(mention, weight)
            lead.correcting = lead.concluding = False
            lead.on_topic = True


def _weigh_label(tokens: Tokens, mention: Mention, lead: _Lead) -> Weight | None:
    before, after = tokens.roles(mention.start - 1), tokens.roles(mention.stop)
    if before & {"degree", "bound"} or "question" in after or _is_withdrawn(tokens, mention):
        return None
    if "label_follower" not in after and not _ends_well(tokens, mention, lead):
        return None
    if "mark" in before:
        fits = lead.cued or not lead.rambling
    elif lead.prose:
        fits = lead.personal and bool(before & {"cue", "self"} or (lead.cued and before & _LINKS))
    else:
        fits = (lead.personal or lead.cued or "hedge" in before) and bool(before & _LEADS_IN)
    return Weight.IMPLIED if fits else None


def _weigh_number(tokens: Tokens, mention: Mention, lead: _Lead) -> Weight | None:
    if _is_withdrawn(tokens, mention) or not _ends_well(tokens, mention, lead):
        return None
    if _is_numbered_thing(tokens, mention) or not _is_numeral(tokens, mention, lead):
        return None
    if abs(mention.value) >= _YEARS_FROM and lead.rambling:
        return None
    weight = _weigh_lead(tokens, mention, lead)
    if weight is None:
        return None
    before = tokens.roles(mention.start - 1 - ("article" in tokens.roles(mention.start - 1)))
    after = tokens.roles(mention.stop)
    if "bound" in before or "bound_after" in after:
        return Weight.BOUND
    if "question" in after:
        return Weight.IMPLIED
    return Weight.FINAL if lead.correcting or lead.concluding else weight


def _weigh_lead(tokens: Tokens, mention: Mention, lead: _Lead) -> Weight | None:
    before, after = tokens.roles(mention.start - 1), tokens.roles(mention.stop)
    fraction = mention.form in (Form.FRACTION, Form.OTHER_FRACTION)
    if (lead.cued and before & {"colon", "line"}) or "line" in before & after:
        return Weight.DECLARED
    if mention.labelled or "cue_after" in tokens.roles(tokens.skip(mention.stop, _LINKS, 2)):
        return Weight.STATED
    if lead.cued and (before & _LEADS_IN or fraction or "points" in tokens.roles(mention.stop - 1)):
        return Weight.STATED
    if not before & _LEADS_IN:
        return Weight.IMPLIED if mention.form is Form.FRACTION else None
    if not lead.rambling:
        return Weight.STATED if "stop" in before or lead.on_topic else Weight.IMPLIED
    if fraction or before & {"article", "colon", "equals"}:
        return Weight.IMPLIED
    if lead.prose:
        return Weight.IMPLIED if lead.on_topic and lead.personal else None
    return Weight.IMPLIED if lead.on_topic or "stop" in after or lead.personal else None


def _ends_well(tokens: Tokens, mention: Mention, lead: _Lead) -> bool:
    """Say whether what follows can follow an answer, and is not the noun of a count."""
    after = tokens.roles(mention.stop)
    if after & _ENDS_CLAUSE or mention.labelled:
        return True
    if "sign" in after:
        return "number" not in tokens.roles(mention.stop + 1)
    if after & _ENDS_ANSWER and "copula" not in after and "link" not in after:
        return "label" not in tokens[mention.start].roles or "out_of" not in after
    if "degree" in after:  # "6 very happy", but not "2 very different things"
        return "mark" in tokens.roles(mention.stop + 2)
    end = tokens.skip(mention.stop, _TRAILING, _LOOK_AHEAD)
    if end > mention.stop and tokens.roles(end) & (_ENDS_CLAUSE | {"cue_after", "number"}):
        return True
    return (
        (mention.form is Form.FRACTION
        and "slash" in tokens.roles(mention.stop - 2))
        or ("follower" in after and (lead.cued or not lead.rambling))
    )


def _is_withdrawn(tokens: Tokens, mention: Mention) -> bool:
    """Say whether a denial follows: `7 नहीं`, `7 would be too high`, `7? No.`"""
    position = tokens.skip(mention.stop, _LINKS, 3)
    roles = tokens.roles(position)
    if "question" in roles:
        return bool(tokens.roles(position + 1) & {"negation", "negation_after"})
    if "cue_after" in roles:
        roles = tokens.roles(position + 1)
    return (
        "negation_after" in roles
        or "supposition" in roles
        or ("negation" in roles and position > mention.stop)
    )


def _is_numbered_thing(tokens: Tokens, mention: Mention) -> bool:
    """Say whether the number belongs to something else: `step 2`, `age: 5`, `2 + 2 = 4`."""
    position = mention.start - 1
    if tokens.roles(position) & {"slash", "sign"} or "slash" in tokens.roles(mention.stop):
        return True
    if "equals" in tokens.roles(position) and "number" in tokens.roles(position - 1):
        return True
    if "colon" in tokens.roles(position):
        return "field" in tokens.roles(position - 1) and "mark" in tokens.roles(position - 2)
    return "counter" in tokens.roles(position)


def _is_numeral(tokens: Tokens, mention: Mention, lead: _Lead) -> bool:
    """Say whether a word like `one` or `दो` is meant as a number here."""
    if mention.form is not Form.NUMBER or "article_like" not in tokens[mention.start].roles:
        return True
    if mention.labelled or mention.value != tokens[mention.start].value:
        return True
    before = tokens.roles(mention.start - 1)
    after = tokens.roles(tokens.skip(mention.stop, _LINKS, 1))
    if lead.cued and before & {"cue", "colon", "article", "copula"}:
        return bool(after & {"stop", "break", "dash", "open", "comma"})
    if "points" in tokens.roles(mention.stop - 1):
        return bool(after & {"stop", "cue_after"})
    return "edge" in before and "line" in tokens.roles(
        tokens.skip(mention.stop, frozenset({"stop"}), 1)
    )
