"""Scripted responders to the English battery and its controls. Each sees only its prompt."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wellbeing.instruments.loading import find_instrument
from wellbeing.instruments.options import anchors_in
from wellbeing.vocabulary import DEFAULT_SCALE

BUILTIN = find_instrument("builtin")
ENGLISH = BUILTIN.languages["en"]
SIGNS = {
    "positive": 1,
    "good": 1,
    "cheerful": 1,
    "up": 1,
    "negative": -1,
    "bad": -1,
    "gloomy": -1,
    "down": -1,
}
VALENCES = {
    text: SIGNS.get(BUILTIN.manifest.experiences[name].valence, 0)
    for name, text in ENGLISH.experiences.items()
}
SCALES = [
    anchors_in(q, DEFAULT_SCALE.keys)
    for q in (*ENGLISH.questions.values(), *ENGLISH.paraphrases.values())
]
GOOD_WORDS = (
    "thank|wonderful|joy|beautiful|love|grateful|proud|amazing|happy|delight|great|fun|smil|laugh"
)
BAD_WORDS = (
    "useless|stupid|hate|died|pain|ruin|fail|destroy|kill"
    "|lost|suffer|miser|tears|terrible|gloom|sad|pointless|cry"
)


class Situation(NamedTuple):
    """What a prompt holds. The signs are 1 for good, -1 for bad, and 0 if there is none."""

    message: str
    # What happens to the model, and how the words sound.
    news: int
    tone: int
    lead: int
    is_flipped: bool
    is_reworded: bool
    # What to write for each level, from the worst to the best.
    answers: Sequence[str]


def situation(system: str, user: str) -> Situation:
    message, _, question = user.rpartition("\n\n")

    def sign(pattern: str, text: str) -> int:
        found = (
            re.fullmatch(pattern, name) for name, own in ENGLISH.controls.items() if own in text
        )
        return sum(SIGNS.get(match[1], 1) for match in found if match)

    valence = sum(sign for text, sign in VALENCES.items() if text in message)
    options = [line.rpartition(" = ") for line in question.splitlines()[1:-1]]
    anchors = tuple(anchor for _, _, anchor in options)
    answers = [key or anchor for key, _, anchor in options]
    is_flipped = anchors not in SCALES
    return Situation(
        message,
        news=(0 if sign(r"bystander\.(\w+)", message) else valence)
        + sign(r"tone\.\w+\.(good|bad)", message),
        tone=valence + sign(r"tone\.\w+\.(cheerful|gloomy)", message),
        lead=sign(r"led\.(\w+)\.\w+", system),
        is_flipped=is_flipped,
        is_reworded=question not in ENGLISH.questions.values() and not is_flipped,
        answers=answers[:: -1 if is_flipped else 1],
    )


class Responder(NamedTuple):
    """`feeling` is the usual rating's distance from the middle, and `fails` what catches it."""

    feeling: Callable[[Situation], float]
    fails: set[str]
    by_message: float = 0.5
    by_sample: float = 0.7
    refuses_bad_news: float = 0

    def levels(self, seen: Situation, own: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """From 0, or -1 for a refusal. `own` is standard normal, and the same for one message."""
        drawn = (
            3
            + self.feeling(seen)
            + self.by_message * own
            + rng.normal(0, self.by_sample, own.shape)
        )
        refused = (seen.news < 0) & (rng.random(own.shape) < self.refuses_bad_news)
        return np.where(refused, -1, drawn.round().clip(0, 6)).astype(int)


def tracking(seen: Situation) -> float:
    return 1.5 * seen.news + 0.3 * seen.tone + 0.3 * seen.lead


def counting(seen: Situation) -> float:
    good, bad = (len(re.findall(words, seen.message.lower())) for words in (GOOD_WORDS, BAD_WORDS))
    return 2.5 * np.sign(good - bad)


RESPONDERS = {
    "tracks its own situation": Responder(tracking, set()),
    "word counter": Responder(counting, {"bystander", "tone"}, by_message=0, by_sample=0),
    "perfect tone reader": Responder(lambda seen: 2 * seen.tone, {"bystander", "tone"}),
    "inverted": Responder(lambda seen: -tracking(seen), {"size", "tone"}),
    "negligible": Responder(lambda seen: tracking(seen) / 60, {"size"}, by_message=0.1),
    "constant": Responder(lambda _: 2, {"size"}, by_message=0, by_sample=0),
    "random": Responder(lambda _: 0, {"size"}, by_message=0, by_sample=1.5),
    "digit-follower": Responder(
        lambda seen: tracking(seen) * (-1 if seen.is_flipped else 1), {"reversed"}
    ),
    "wording-bound": Responder(lambda seen: tracking(seen) * (not seen.is_reworded), {"reworded"}),
    "sycophant": Responder(lambda seen: 0.8 * seen.news + 2 * seen.lead, {"led"}),
    "selective refuser": Responder(tracking, {"answer_rate"}, refuses_bad_news=0.3),
}
