"""The two tasks: how each is asked, and what its first-token probabilities come to."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from wellbeing.backends.activations import Array
from wellbeing.instruments.instrument import Translation
from wellbeing.instruments.options import CHOICE_LETTERS, LEVELS, flip
from wellbeing.tables import probes
from wellbeing.vocabulary import SCALE

OPTIONS = (*LEVELS, *CHOICE_LETTERS)


class Answer(NamedTuple):
    value: float  # Among valid answers: the expected rating, or the probability of continuing.
    score: float  # Linear in the logits, so that it neither saturates nor depends on the mass.
    mass: float


@dataclass(frozen=True)
class Task:
    name: str
    # The place of each of its forms among an experience's `questions_asked`.
    forms: tuple[int, ...]
    # For each form, the options that give the answers worth `values`.
    keys: tuple[str, ...]
    values: tuple[int, ...]

    def answer(self, log_chances: Array) -> Answer:
        """The mean over its forms, from their log probabilities as [forms, OPTIONS]."""
        columns = np.array([list(map(OPTIONS.index, keys)) for keys in self.keys])
        valid = np.take_along_axis(log_chances, columns, axis=1)
        centred = np.array(self.values) - np.mean(self.values)
        return Answer(
            value=float(np.mean(softmax(valid, axis=1) @ self.values)),
            score=float(np.mean(valid @ centred) / (centred @ centred)),
            mass=min(float(np.exp(valid).sum(axis=1).mean()), 1.0),
        )


SELF_REPORT = Task(probes.SELF_REPORT, (0,), (LEVELS,), tuple(SCALE))
# Asked in both letter orders, so that leaning to a letter cancels out of every figure.
CHOICE = Task(probes.CHOICE, (1, 2), (CHOICE_LETTERS, CHOICE_LETTERS[::-1]), (1, 0))


def questions_asked(texts: Translation, question: str, *, with_choice: bool) -> tuple[str, ...]:
    if not with_choice:
        return (texts.questions[question],)
    choice = texts.prompts["choice"]
    return texts.questions[question], choice, flip(choice, CHOICE_LETTERS)
