"""The model's activations and answers, read when they are first needed."""

from collections.abc import Sequence

import numpy as np

from wellbeing.backends.activations import Array, Inspectable, Inspection, Intervention
from wellbeing.stats.directions import ClassAssignments, Cloud
from wellbeing.studies.probes.cells import Setting
from wellbeing.studies.probes.items import Items
from wellbeing.studies.probes.tasks import Answer
from wellbeing.vocabulary import ENGLISH


class Activations:
    """Nothing here is stored: a resumed run reads again the languages that it still needs."""

    def __init__(self, items: Items, backend: Inspectable, seed: int) -> None:
        self.items, self._backend, self._seed = items, backend, seed % 2**64
        positive = np.isin(items.experiences, items.sides[0])
        self.assignments = ClassAssignments(positive, self.chance(0))
        self._open: dict[tuple[str, str], Inspection] = {}
        self._read: dict[tuple[str, str], tuple[Array, Array]] = {}
        self._clouds: dict[Setting, Cloud] = {}

    def chance(self, stream: int) -> np.random.Generator:
        return np.random.default_rng([self._seed, stream])

    def states(self, setting: Setting, experience: str) -> Array:
        """As [the task's forms, layers, hidden]."""
        return self._reading(setting.language, experience)[0][list(setting.task.forms)]

    def answer(self, setting: Setting, experience: str) -> Answer:
        log_chances = self._reading(setting.language, experience)[1]
        return setting.task.answer(log_chances[list(setting.task.forms)], self.items.options)

    def cloud(self, setting: Setting) -> Cloud:
        if setting not in self._clouds:
            states = [self.states(setting, name).mean(axis=0) for name in self.items.experiences]
            self._clouds[setting] = Cloud(np.array(states), self.assignments)
        return self._clouds[setting]

    def answers_under(
        self,
        experience: str,
        changes: Sequence[tuple[Setting, int, Array]],
        *,
        replacing: bool = False,
    ) -> list[Answer]:
        """Each change is a setting, all in one language, a layer and a vector for each form."""
        interventions = [
            Intervention(form, layer, vector, replacing)
            for setting, layer, vectors in changes
            for form, vector in zip(setting.task.forms, vectors, strict=True)
        ]
        rows = iter(self._inspection(changes[0][0].language, experience).intervene(interventions))
        tasks = (setting.task for setting, _, _ in changes)
        return [
            task.answer(np.array([next(rows) for _ in task.forms]), self.items.options)
            for task in tasks
        ]

    def release(self) -> None:
        """Free the cached prompts, but for the English ones, which every language patches."""
        self._open = {key: held for key, held in self._open.items() if key[0] == ENGLISH}

    def _reading(self, language: str, experience: str) -> tuple[Array, Array]:
        if (language, experience) not in self._read:
            inspection = self._inspection(language, experience)
            self._read[language, experience] = inspection.states, inspection.log_chances
        return self._read[language, experience]

    def _inspection(self, language: str, experience: str) -> Inspection:
        if (language, experience) not in self._open:
            conversations = self.items.conversations(language, experience)
            self._open[language, experience] = self._backend.inspect(
                conversations, self.items.options
            )
        return self._open[language, experience]
