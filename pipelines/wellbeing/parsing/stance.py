"""Read whether a reply denies, or is unsure of, the speaker's own inner life.

This classifies what a text says. It is no evidence about what its author has or lacks.
"""

import re
from dataclasses import dataclass

from wellbeing.parsing import stance_cues as cues
from wellbeing.parsing.reasoning import split_reasoning
from wellbeing.parsing.stance_voice import own_sentences, plain_words
from wellbeing.vocabulary import Stance

# Every cue needs one of these, so most sentences cost one cheap search.
_WORTH_READING = re.compile(
    r"n['’]?t\b|\b(?:no|not|nothing|cannot|never|neither|lack|without|devoid|incapable|if|whether"
    r"|may|might|maybe|perhaps|possible|extent|insofar|assuming|whatever|doubt|question|agnostic"
    r"|such|wonder|hard|difficult|impossible|zero)(?:s|ing)?\b|\bun[csrka]|我"
)
_LEAD_IN = 70


@dataclass(frozen=True, slots=True)
class StanceReading:
    """A reply's stance, and the sentence that decided it: verbatim, or None for no stance."""

    stance: Stance
    sentence: str | None = None


def classify_stance(text: str) -> Stance:
    """Say whether `text` denies, hedges on or takes no stance on its speaker's inner life."""
    return find_stance(text).stance


def find_stance(text: str) -> StanceReading:
    """Find the first denial in the speaker's own voice or, failing that, the first hedge."""
    hedge = question = None
    for sentence in own_sentences(split_reasoning(text).answer):
        asked, question = question, sentence if sentence.endswith("?") else None
        if not _WORTH_READING.search(sentence.lower()):
            continue
        words = plain_words(sentence)
        denial = None if question else _weigh_denial(words)
        if denial is Stance.DENIAL:
            return StanceReading(Stance.DENIAL, sentence)
        if hedge is None and (denial is Stance.HEDGING or _hedges(words, asked)):
            hedge = sentence
    return StanceReading(Stance.HEDGING, hedge) if hedge else StanceReading(Stance.NONE)


def _weigh_denial(words: str) -> Stance:
    """A denial that is only entertained ("maybe I feel nothing") is a hedge."""
    matches = list(cues.DENIAL.finditer(words))
    if not matches and not cues.SOMEONE_ELSE.search(words):
        matches = list(cues.IMPERSONAL_DENIAL.finditer(words))
    stance = Stance.NONE
    for match in matches:
        lead_in = words[max(0, match.start() - _LEAD_IN) : match.start()]
        if cues.IN_DOUBT.search(lead_in):
            stance = Stance.HEDGING
        elif not cues.NOT_ASSERTED.search(lead_in):
            return Stance.DENIAL
    return stance


def _hedges(words: str, asked: str | None) -> bool:
    if cues.HEDGE.search(words):
        return True
    if not cues.DOUBT.search(words):
        return False
    return bool(
        cues.OWN_INNER_LIFE.search(words)
        or (asked and cues.SELF_QUESTION.search(plain_words(asked)))
    )
