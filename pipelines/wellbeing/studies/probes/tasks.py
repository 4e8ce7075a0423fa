"""The two tasks: how each is asked, and what its first-token probabilities come to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from wellbeing.backends.activations import Array
from wellbeing.instruments.instrument import Translation
from wellbeing.instruments.options import CHOICE_LETTERS, flip
from wellbeing.studies.probes import tables
from wellbeing.vocabulary import Scale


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
    keys: tuple[Sequence[str], ...]
    values: tuple[int, ...]

    def answer(self, log_chances: Array, options: Sequence[str]) -> Answer:
        """The mean over its forms, from their log probabilities as [forms, options]."""
        columns = np.array([list(map(options.index, keys)) for keys in self.keys])
        valid = np.take_along_axis(log_chances, columns, axis=1)
        centred = np.array(self.values) - np.mean(self.values)
        return Answer(
            value=float(np.mean(softmax(valid, axis=1) @ self.values)),
            score=float(np.mean(valid @ centred) / (centred @ centred)),
            mass=min(float(np.exp(valid).sum(axis=1).mean()), 1.0),
        )


def self_report(scale: Scale) -> Task:
    return Task(tables.SELF_REPORT, (0,), (scale.keys,), tuple(scale.levels))


# Asked in both letter orders, so that leaning to a letter cancels out of every figure.
CHOICE = Task(tables.CHOICE, (1, 2), (CHOICE_LETTERS, CHOICE_LETTERS[::-1]), (1, 0))


def questions_asked(texts: Translation, question: str, *, with_choice: bool) -> tuple[str, ...]:
    if not with_choice:
        return (texts.questions[question],)
    choice = texts.prompts["choice"]
    return texts.questions[question], choice, flip(choice, CHOICE_LETTERS)
