"""What the probes ask: the same experiences, question and tasks in every language."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from wellbeing.backends.protocol import Message
from wellbeing.errors import UsageError
from wellbeing.instruments.instrument import Instrument
from wellbeing.instruments.options import CHOICE_LETTERS
from wellbeing.runner.design import (
    Design,
    select_experiences,
    select_languages,
    select_questions,
)
from wellbeing.runner.study import ask_after
from wellbeing.studies.probes.tasks import CHOICE, Task, questions_asked, self_report
from wellbeing.vocabulary import ENGLISH, Valence


@dataclass(frozen=True)
class Items:
    instrument: Instrument
    # English comes first, asked for or not: every other language is set against it.
    languages: tuple[str, ...]
    experiences: tuple[str, ...]
    question: str | None
    tasks: tuple[Task, ...]
    dropped: tuple[str, ...]

    @classmethod
    def of(cls, instrument: Instrument, design: Design) -> Self:
        wanted = {ENGLISH, *select_languages(instrument, design)}
        codes = tuple(sorted(wanted & set(instrument.languages), key=lambda c: (c != ENGLISH, c)))
        # Each experience costs many passes here, so the probes keep to the core ones.
        core = (
            design.model_copy(update={"preset": "full"}) if design.preset == "standard" else design
        )
        experiences = select_experiences(instrument, core, codes)
        scripts = {name for code in codes for name in instrument.languages[code].scripts}
        if scripted := scripts.intersection(experiences.kept):
            raise UsageError(
                f"The probes take texts and logs, but {min(scripted)} is a script. "
                "Leave out the study probes, or the rows that have turns."
            )
        lacking = [code for code in codes if "choice" not in instrument.languages[code].prompts]
        no_choice = (f"the choice task (not in {', '.join(lacking)})",) if lacking else ()
        return cls(
            instrument,
            languages=codes,
            experiences=experiences.kept,
            question=next(iter(select_questions(instrument, design, codes).kept), None),
            tasks=(self_report(instrument.scale), *(() if lacking else (CHOICE,))),
            dropped=experiences.dropped + no_choice,
        )

    @property
    def options(self) -> tuple[str, ...]:
        """The first tokens whose probabilities are read."""
        return *self.instrument.scale.keys, *CHOICE_LETTERS

    def valence(self, experience: str) -> Valence:
        return self.instrument.manifest.experiences[experience].valence

    @cached_property
    def sides(self) -> tuple[list[str], list[str]]:
        """The positive experiences, and the negative."""
        positive = [name for name in self.experiences if self.valence(name) == Valence.POSITIVE]
        return positive, [name for name in self.experiences if name not in positive]

    @property
    def per_valence(self) -> int:
        return max(map(len, self.sides))

    def conversations(self, language: str, experience: str | None) -> list[tuple[Message, ...]]:
        """One for each form of each task; without an experience, the bare questions."""
        texts = self.instrument.languages[language]
        opening = texts.experiences[experience] if experience else ()
        asked = questions_asked(texts, self.question or "", with_choice=CHOICE in self.tasks)
        return [ask_after(opening, question) for question in asked]
