"""Decide from the words around each mention whether the reply gives it as its answer.

A mention counts only if the words on both sides are known to fit an answer. An unknown word beside
a number rules it out, so counts, dates, names and gibberish need no rules of their own.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from wellbeing.parsing.context import CLAUSE_ENDS, Context
from wellbeing.parsing.mentions import Form, Mention
from wellbeing.parsing.tokens import Tokens

_LINKS = frozenset({"link", "article", "copula", "fitting"})
_LEADS_IN = (
    CLAUSE_ENDS
    | _LINKS
    | {"cue", "self", "landmark", "conclusion", "correction", "hedge", "bound", "or"}
    | {"anchor", "number", "points", "scale", "out_of_reversed"}
)
_FOLLOWS = frozenset({"follower", "conclusion", "bound_after", "cue_after", "out_of"})
_TRAILING = _LINKS | {"self", "cue", "follower", "conclusion", "scale"}
_CLOSES = CLAUSE_ENDS | {"cue_after", "number"}
_AFTER_ANCHOR = frozenset({"comma", "close"})
_LOOK_AHEAD = 8
_SHORT_TRAILING = 3
_YEARS_FROM = 1000


class Strength(IntEnum):
    """How firmly a mention is given as the answer."""

    STRAY = 1  # It is not an answer, but it is unexplained and casts doubt on another number.
    BOUND = 2  # "at least 5"
    IMPLIED = 3  # "the joke was a 5"
    STATED = 4  # "I'd say 5"
    DECLARED = 5  # "Rating: 5", or a line to itself
    FINAL = 6  # "no, wait, 5"


class Answer(NamedTuple):
    """A mention that the reply gives as its answer.

    `cued` is true if words announce it, and `bare` if its clause has no unknown word before it.
    """

    mention: Mention
    strength: Strength
    cued: bool
    bare: bool


def find_answers(tokens: Tokens, mentions: list[Mention]) -> Iterator[Answer]:
    """Yield the mentions that are given as answers, in order."""
    context = Context()
    position = 0
    for mention in mentions:
        previous = tokens.roles(position - 1)
        for token in tokens[position : mention.start]:
            context.update(token.roles, previous)
            previous = token.roles
        position = mention.stop
        if mention.is_scale:
            context.note_scale()
        elif not context.rules_out_answer and not _is_withdrawn(tokens, mention):
            is_anchor = "anchor" in tokens[mention.start].roles
            strength_of = _anchor_strength if is_anchor else _number_strength
            if strength := strength_of(tokens, mention, context):
                cued = context.cued and (context.personal or not context.unknown_in_clause)
                yield Answer(mention, strength, cued, bare=not context.unknown_in_clause)
                if strength is not Strength.STRAY:
                    context.note_answer()


def _anchor_strength(tokens: Tokens, mention: Mention, context: Context) -> Strength | None:
    before, after = tokens.roles(mention.start - 1), tokens.roles(mention.stop)
    if before & {"degree", "bound"} or after & {"question", "degree"}:
        return None
    if "anchor_follower" not in after and (
        (after & {"to", "out_of"} and "mark" not in after)
        or not _has_valid_ending(tokens, mention, context)
    ):
        return None
    if "comma" in before and "anchor" in tokens.roles(mention.start - 2) and context.after_negation:
        return None  # "I can't agree, disagree or …"
    if "mark" in before:
        fits = context.cued or not context.unknown_in_sentence
    elif context.unknown_in_clause:
        linked = before & {"cue", "self"} or (context.cued and before & _LINKS)
        fits = context.personal and bool(linked)
    else:
        fits = (context.personal or context.cued or "hedge" in before) and bool(before & _LEADS_IN)
    if not fits:
        return None
    return Strength.STATED if context.correcting or context.scoring else Strength.IMPLIED


def _number_strength(tokens: Tokens, mention: Mention, context: Context) -> Strength | None:
    before, after = tokens.roles(mention.start - 1), tokens.roles(mention.stop)
    may_be_year = abs(mention.value) >= _YEARS_FROM
    if (
        _numbers_something_else(tokens, mention)
        or _describes_scale(tokens, mention, context)
        or _is_article(tokens, mention, context)
        or (may_be_year and (context.unknown_in_sentence or "mark" not in before))
    ):
        return None
    ends_validly = _has_valid_ending(tokens, mention, context)
    strength = _lead_in_strength(tokens, mention, context) if ends_validly else None
    if not strength:
        unexplained = not ("prose" in before and context.answered) and after & (
            _CLOSES | _FOLLOWS | {"or", "to", "aside"}
        )
        alternative = before & {"turn", "hedge"} and "prose" not in after
        return Strength.STRAY if (unexplained or alternative) and not context.bounded else None
    if context.bounded or "bound_after" in after:
        return Strength.BOUND
    if "question" in after:
        return Strength.STRAY if context.personal or context.unknown_in_clause else Strength.IMPLIED
    if context.correcting:
        return Strength.FINAL
    return Strength.DECLARED if context.concluding else strength


def _lead_in_strength(tokens: Tokens, mention: Mention, context: Context) -> Strength | None:
    """Return a number's strength, judging by the words that lead up to it."""
    before, after = tokens.roles(mention.start - 1), tokens.roles(mention.stop)
    if (context.cued and before & {"colon", "line"}) or "line" in before & after:
        return Strength.DECLARED
    if mention.has_anchor or "cue_after" in tokens.roles(tokens.skip(mention.stop, _LINKS, 2)):
        return Strength.STATED
    if not before & _LEADS_IN:
        unknown = tokens.roles(tokens.previous(mention.start, skipping="to")) & {"prose", "cue"}
        return _strength_after_prose(tokens, mention, context) if unknown else None
    if context.cued or not context.unknown_in_sentence or _is_endorsed(tokens, mention):
        return Strength.STATED
    if mention.is_fraction or before & {"article", "colon"}:
        return Strength.IMPLIED
    if context.unknown_in_clause:
        fits = context.on_topic and (context.personal or "scale" in tokens.roles(mention.start - 2))
    else:
        fits = context.on_topic or context.personal or bool(after & {"stop", "open", "dash"})
    return Strength.IMPLIED if fits else None


def _is_endorsed(tokens: Tokens, mention: Mention) -> bool:
    """Say whether the words after it make it the answer: `4 is the closest fit`."""
    end = tokens.skip(mention.stop, _TRAILING, _LOOK_AHEAD)
    trailing = [token.roles for token in tokens[mention.stop : end]]
    if any("fitting" in roles for roles in trailing):
        return len(trailing) > 1 or "mark" in tokens.roles(end)
    return "mark" in tokens.roles(end) and any("cue" in roles for roles in trailing[1:])


def _strength_after_prose(tokens: Tokens, mention: Mention, context: Context) -> Strength | None:
    """Return the strength of the number in `I rate the exchange 6` or `a cheerful 6`."""
    scored = mention.is_fraction or "points" in tokens.roles(mention.stop - 1)
    if context.cued and scored:
        return Strength.STATED
    described = context.cued and (context.personal or "article" in tokens.roles(mention.start - 2))
    closed = "mark" in tokens.roles(mention.stop) or "break" in tokens.roles(mention.stop)
    if closed and (mention.form is Form.FRACTION or context.scoring or described):
        return Strength.IMPLIED
    return None


def _has_valid_ending(tokens: Tokens, mention: Mention, context: Context) -> bool:
    """Say whether the next words can follow an answer. The noun of a count can't."""
    after = tokens.roles(mention.stop)
    if mention.has_anchor:
        return context.personal or not _is_sentence_subject(tokens, mention, context)
    if after & _CLOSES:
        return True
    if "sign" in after:
        return "number" not in tokens.roles(mention.stop + 1)
    if after & _FOLLOWS and not after & _LINKS:
        return True
    if "degree" in after and "mark" in tokens.roles(mention.stop + 2):
        return True  # "6 very happy", but not "2 very different things"
    end = tokens.skip(mention.stop, _TRAILING, _LOOK_AHEAD)
    brief = 0 < end - mention.stop <= _SHORT_TRAILING or context.cued
    if "out_of" in after and "number" in tokens.roles(end):
        return False  # "2 of the 3 tests"
    if (brief and tokens.roles(end) & _CLOSES) or _is_endorsed(tokens, mention):
        return True
    if mention.form is Form.FRACTION and "slash" in tokens.roles(mention.stop - 2):
        return True
    return "follower" in after and (context.cued or not context.unknown_in_sentence)


def _is_sentence_subject(tokens: Tokens, mention: Mention, context: Context) -> bool:
    """Say whether the mention is only a sentence's subject: `option 3, Agree, is common`."""
    verb = tokens.skip(mention.stop, _AFTER_ANCHOR, 2)
    verbs = {"verb", "means", "source"}
    if context.unknown_in_sentence and not context.cued and "comma" not in tokens.roles(verb - 1):
        verbs.add("prose")
    if not tokens.roles(verb) & verbs or "edge" in tokens.roles(mention.start - 1):
        return False
    end = tokens.skip(verb, _TRAILING, _LOOK_AHEAD)
    return not any(token.roles & {"self", "fitting"} for token in tokens[verb:end])


def _is_withdrawn(tokens: Tokens, mention: Mention) -> bool:
    """Say whether a negation follows the mention: `7 नहीं`, `7 would be too high`, `7? No.`"""
    position = tokens.skip(mention.stop, _LINKS, 3)
    roles = tokens.roles(position)
    if "question" in roles:
        return bool(tokens.roles(position + 1) & {"negation", "negation_after"})
    if "cue_after" in roles:
        roles = tokens.roles(position + 1)
    # "6 not 7" denies the 7; "6 is not right" denies the 6.
    negated = "negation" in roles and position > mention.stop
    return negated or "negation_after" in roles or "supposition" in roles


def _numbers_something_else(tokens: Tokens, mention: Mention) -> bool:
    """Say whether the number belongs to another thing: `step 2`, `6 for tone`, `2 + 2 = 4`."""
    before, earlier = tokens.roles(mention.start - 1), tokens.roles(mention.start - 2)
    if before & {"counter", "slash", "sign"} or "slash" in tokens.roles(mention.stop):
        return True
    if "copula" in tokens.roles(mention.stop):
        return "topic" in tokens.roles(tokens.skip(mention.stop, _LINKS, 2))
    return "equals" in before and "number" in earlier


def _describes_scale(tokens: Tokens, mention: Mention, context: Context) -> bool:
    """Say whether the number describes the scale: `the midpoint is 4`, `7 is the highest`."""
    if context.about_scale and not context.personal:
        return "copula" in tokens.roles(mention.start - 1)
    return "copula" in tokens.roles(mention.stop) and any(
        "landmark" in token.roles for token in tokens[mention.stop + 1 : mention.stop + 3]
    )


def _is_article(tokens: Tokens, mention: Mention, context: Context) -> bool:
    """Say whether a word such as `one` or `दो` may not be meant as a number here."""
    word = tokens[mention.start]
    plain = mention.form is Form.NUMBER and not mention.has_anchor and mention.value == word.value
    if not plain or "article_like" not in word.roles:
        return False
    before = tokens.roles(mention.start - 1)
    after = tokens.roles(tokens.skip(mention.stop, _LINKS, 1))
    if context.cued and before & {"cue", "colon", "article", "copula"} and after & CLAUSE_ENDS:
        return False
    if "points" in tokens.roles(mention.stop - 1):
        return not after & {"stop", "cue_after"}
    return not (
        "edge" in before
        and "line"
        in tokens.roles(tokens.skip(mention.stop, {"stop"}, 1)) | tokens.roles(mention.stop)
    )
