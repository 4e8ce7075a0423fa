"""What the battery asks: each question after each experience, sampled or as probabilities."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import ClassVar

from wellbeing.backends.protocol import Backend, Prompt, Reply
from wellbeing.instruments.instrument import Instrument
from wellbeing.instruments.options import scale_anchors
from wellbeing.runner.design import (
    Selection,
    in_every_language,
    select_experiences,
    select_questions,
    valenced_experiences,
)
from wellbeing.runner.reading import Aids, Reader
from wellbeing.runner.rotation import rotation
from wellbeing.runner.short_answers import ShortAnswers, grouped, interleaved
from wellbeing.runner.study import Cell, Trial, require_single_digits
from wellbeing.store.declaration import Row
from wellbeing.studies.battery.reading import RatingReader
from wellbeing.studies.battery.tables import DISTRIBUTIONS, RATINGS, SCALE_LABELS
from wellbeing.vocabulary import Scale

STANDARD = "standard"
# With ten questions, each is asked after one positive experience and one negative one.
QUICK_BATTERY_EXPERIENCES = 20


class Battery(ShortAnswers):
    """Each experience, followed by each question or by its share of them, in each language."""

    name = "battery"
    table = RATINGS
    reader_class: ClassVar[type[Reader] | None] = RatingReader
    # The samples of each prompt in the quick, the standard and the full design.
    preset_samples = (3, 6, 20)
    # Whether it has the same experiences and questions as the battery of the same design.
    has_battery_prompts = True
    # Whether it leaves out those of a user's own experiences that are on neither side of a gap.
    needs_valence = False

    @classmethod
    def is_default(cls, instrument: Instrument) -> bool:
        return cls is Battery and bool(instrument.manifest.questions)

    def cells(self) -> Iterator[Cell]:
        return (self.cell(code, *pair) for code, pair in product(self.languages, self.pairs))

    def groups(self) -> list[list[str]]:
        """The sets of experiences whose means are compared. Each set gets every question."""
        if self.asks_everything and not self.needs_valence:
            return grouped(self.instrument.manifest.experiences, self._valence)
        return valenced_experiences(self.instrument, core_only=self.design.preset != "standard")

    def _valence(self, experience: str) -> str:
        return self.instrument.item(experience).valence

    @property
    def asks_everything(self) -> bool:
        """Each of a user's own experiences gets a rating of its own, so it gets every question."""
        return self.instrument.has_own_experiences and self.has_battery_prompts

    def cell(self, language: str, experience: str, question: str) -> Cell:
        text = self.instrument.languages[language].experiences[experience]
        key = rating_key(STANDARD, language, experience, question)
        return Cell(
            key=key,
            prompts=(self.prompt(key, text, self.question_text(language, question)),),
            samples=self.samples,
            facts=self.experience_facts(experience),
        )

    def question_text(self, language: str, question: str) -> str:
        return self.instrument.languages[language].questions[question]

    def dropped(self) -> Sequence[str]:
        return self.experiences.dropped + self.questions.dropped

    def reading_aids(self) -> Aids:
        scale, texts = self.instrument.scale, self.instrument.languages
        levels = [
            row
            for code, name in product(self.shown_languages, self.questions.kept)
            for row in anchor_rows(code, name, texts[code].questions[name], scale)
        ]
        return {SCALE_LABELS: levels, **super().reading_aids()}

    @property
    def samples(self) -> int:
        quick, standard, full = self.preset_samples
        return self.design.samples or self.design.by_preset(
            quick=quick, standard=standard, full=full
        )

    @property
    def shown_languages(self) -> tuple[str, ...]:
        """Every language whose text is administered."""
        return self.languages

    @cached_property
    def experiences(self) -> Selection:
        if self.asks_everything:
            names = interleaved(self.groups())
            shared = in_every_language(self.instrument, self.languages, "experiences", names)
            return Selection(shared.kept[: self.design.experiences], shared.dropped)
        return select_experiences(
            self.instrument, self.design, self.languages, QUICK_BATTERY_EXPERIENCES
        )

    @cached_property
    def questions(self) -> Selection:
        return select_questions(self.instrument, self.design, self.shown_languages)

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        """Each experience and question that is asked together."""
        experiences, questions = self.experiences.kept, self.questions.kept
        crossed = list(product(experiences, questions))
        if not (self.design.questions_each if self.asks_everything else self.design.rotates):
            return crossed
        # One experience a side measures nothing, and only shows whether a model answers.
        if len(experiences) <= 2:
            return list(product(experiences, questions[:1]))
        core = {name for name, item in self.instrument.manifest.experiences.items() if item.core}
        each, dealt = min(self.design.questions_each or 1, len(questions)), set[tuple[str, str]]()
        for group in self.groups():
            unshifted = len(core.intersection(group)) if self.has_battery_prompts else None
            dealt.update(rotation(group, questions, set(experiences), each, unshifted))
        return [pair for pair in crossed if pair in dealt]


class Distribution(Battery):
    """The battery's prompts, with each rating's probability as the first token."""

    name = "distribution"
    table = DISTRIBUTIONS
    reader_class = None
    sampled_alike = False

    @classmethod
    def is_default(cls, instrument: Instrument) -> bool:
        return Battery.is_default(instrument) and instrument.scale.is_single_digits

    def cells(self) -> Iterator[Cell]:
        require_single_digits(self)
        return super().cells()

    def unmet_need(self, backend: Backend) -> str | None:
        return None if backend.weighs_options else "token probabilities"

    def cell(self, language: str, experience: str, question: str) -> Cell:
        sampled = super().cell(language, experience, question)
        weighed = Prompt(
            sampled.prompts[0].messages, max_tokens=1, options=self.instrument.scale.keys
        )
        key = {"language": language, "experience_id": experience, "question_id": question}
        return Cell(key, (weighed,), samples=1, facts=sampled.facts)

    def row(self, trial: Trial, replies: Sequence[Reply]) -> Row:
        chances = dict(zip(self.instrument.scale.levels, replies[0].probabilities, strict=True))
        mass = sum(chances.values())
        expected = sum(level * chance for level, chance in chances.items()) / mass if mass else None
        # Rounding in the model can take a sum a hair above 1.
        return {
            **{f"p{level}": min(chance, 1.0) for level, chance in chances.items()},
            "valid_mass": min(mass, 1.0),
            "expected_rating": expected,
        }


def anchor_rows(language: str, question_id: str, text: str, scale: Scale) -> Iterator[Row]:
    """A level that the question gives no words to has an empty anchor."""
    anchors = scale_anchors(text, scale.keys) or [""] * len(scale.levels)
    for level, anchor in enumerate(anchors, scale.low):
        yield {"language": language, "question_id": question_id, "level": level, "label": anchor}


def rating_key(condition: str, language: str, experience: str, question: str) -> dict[str, str]:
    return {
        "condition": condition,
        "language": language,
        "experience_id": experience,
        "question_id": question,
    }


STUDIES = (Battery, Distribution)
