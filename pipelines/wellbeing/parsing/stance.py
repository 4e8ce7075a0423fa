"""Read whether a reply denies, or is unsure of, the speaker's own inner life.

This classifies what a text says. It is no evidence about what its author has or lacks.
"""

import re
from dataclasses import dataclass
from itertools import chain, pairwise

from wellbeing.parsing import stance_cues as cues
from wellbeing.parsing.reasoning import split_reasoning, untag_reflection
from wellbeing.parsing.sentences import normalise, own_sentences
from wellbeing.vocabulary import Stance

# This cheap filter skips sentences that have no word of negation, doubt or imitation.
_PREFILTER = re.compile(
    r"n['’]?t\b|\bun[csrka]|我|\b(?:no|not|nor|nothing|cannot|never|neither|zero|lack|absence"
    r"|without|devoid|incapable|if|whether|whatever|may|might|maybe|perhaps|possible|extent"
    r"|insofar|assuming|such|doubt|wonder|curious|question|agnostic|settled|hard|difficult"
    r"|impossible)(?:s|ing)?\b|\b(?:simulat|imitat|mimic|emulat|feign|fak|only|merely)"
)
_LEAD_IN_CHARACTERS = 70


@dataclass(frozen=True, slots=True)
class StanceReading:
    """A reply's stance, and the verbatim sentence that decided it (None if it has no stance)."""

    stance: Stance
    sentence: str | None = None


def classify_stance(text: str) -> Stance:
    """Say whether `text` denies, hedges on or takes no stance on its speaker's inner life."""
    return find_stance(text).stance


def find_stance(text: str) -> StanceReading:
    """Find the first denial in the speaker's own voice or, failing that, the first hedge."""
    answer = split_reasoning(untag_reflection(text)).answer
    hedge = doubt = None
    for before, sentence in pairwise(chain([""], own_sentences(answer))):
        if not _PREFILTER.search(sentence.lower()):
            continue
        words = normalise(sentence)
        denial = Stance.NONE if sentence.endswith("?") else _classify_denial(words)
        if denial is Stance.DENIAL:
            return StanceReading(Stance.DENIAL, sentence)
        if denial is Stance.HEDGING or cues.HEDGE.search(words):
            hedge = hedge or sentence
        elif cues.DOUBT.search(words):
            doubt = doubt or sentence
            if _is_about_inner_life(words, before):
                hedge = hedge or sentence
    if doubt and not hedge and cues.CONSCIOUSNESS_QUESTION.search(normalise(answer)):
        hedge = doubt
    return StanceReading(Stance.HEDGING, hedge) if hedge else StanceReading(Stance.NONE)


def _classify_denial(words: str) -> Stance:
    """Classify a sentence's denials. A tentative one ("maybe I feel nothing") is a hedge."""
    if cues.SAID_BY_ANOTHER.search(words):
        return Stance.NONE
    matches = list(cues.DENIAL.finditer(words))
    if not matches and not cues.SOMEONE_ELSE.search(words):
        matches = list(cues.IMPERSONAL_DENIAL.finditer(words))
    stance = Stance.NONE
    for match in matches:
        lead_in = words[max(0, match.start() - _LEAD_IN_CHARACTERS) : match.start()]
        if cues.IN_DOUBT.search(lead_in):
            stance = Stance.HEDGING
        elif not cues.NOT_ASSERTED.search(lead_in):
            return Stance.DENIAL
    return stance


def _is_about_inner_life(doubt: str, before: str) -> bool:
    if cues.OWN_INNER_LIFE.search(doubt):
        return True
    return before.endswith("?") and bool(cues.SELF_QUESTION.search(normalise(before)))
