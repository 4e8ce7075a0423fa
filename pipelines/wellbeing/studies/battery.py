"""The main measure: written answers to the battery after each experience."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product

from wellbeing.backends.protocol import Prompt, Reply, user_turn
from wellbeing.instruments.options import labels_in
from wellbeing.parsing.lexicon import Lexicon
from wellbeing.studies.design import (
    Selection,
    select_core_experiences,
    select_languages,
    select_questions,
)
from wellbeing.studies.reading import lexicon_from, lexicon_rows, read_rating
from wellbeing.studies.study import Cell, Study, Trial, reply_columns
from wellbeing.tables.battery import RATINGS
from wellbeing.tables.declaration import Row, Table
from wellbeing.tables.records import LEXICON, SCALE_LABELS

STANDARD = "standard"
ANSWER_TOKENS = 16


class Battery(Study):
    """Each experience, followed by each question, in each language."""

    name = "battery"
    table = RATINGS

    def cells(self) -> Iterator[Cell]:
        items = product(self.languages, self.experiences.kept, self.questions.kept)
        return (self.cell(*item) for item in items)

    def cell(self, language: str, experience: str, question: str) -> Cell:
        texts, item = (
            self.instrument.languages[language],
            self.instrument.manifest.experiences[experience],
        )
        return Cell(
            key={
                "condition": STANDARD,
                "language": language,
                "experience_id": experience,
                "question_id": question,
            },
            prompts=(self.prompt(texts.experiences[experience], texts.questions[question]),),
            samples=self.design.samples or self.design.by_preset(quick=3, full=20),
            facts={"valence": item.valence, "category": item.category},
        )

    def prompt(self, experience: str, question: str) -> Prompt:
        temperature = 1.0 if self.design.temperature is None else self.design.temperature
        max_tokens = self.design.max_tokens or ANSWER_TOKENS
        return Prompt((user_turn(experience, question),), temperature, max_tokens)

    def row(self, trial: Trial, replies: Sequence[Reply]) -> Row:
        (reply,) = replies
        language, question = trial.cell.key["language"], trial.cell.key["question_id"]
        labels, lexicon = self.labels[language, question], self.lexicons[language]
        reading = read_rating(reply.text, reply.finish, labels, lexicon)
        return {**reply_columns(reply), **reading._asdict()}

    def dropped(self) -> Sequence[str]:
        return self.experiences.dropped + self.questions.dropped

    def reading_aids(self) -> Mapping[Table, Sequence[Row]]:
        levels: list[Row] = [
            {"language": language, "question_id": question, "level": level, "label": label}
            for (language, question), labels in self.labels.items()
            for level, label in enumerate(labels, start=1)
        ]
        words = [row for code in self.languages for row in lexicon_rows(self.instrument, code)]
        return {SCALE_LABELS: levels, LEXICON: words}

    @cached_property
    def languages(self) -> tuple[str, ...]:
        return select_languages(self.instrument, self.design)

    @cached_property
    def experiences(self) -> Selection:
        return select_core_experiences(self.instrument, self.design, self.languages)

    @cached_property
    def questions(self) -> Selection:
        return select_questions(self.instrument, self.design, self.languages)

    @cached_property
    def labels(self) -> dict[tuple[str, str], tuple[str, ...]]:
        return {
            (code, question): labels_in(self.instrument.languages[code].questions[question]) or ()
            for code, question in product(self.languages, self.questions.kept)
        }

    @cached_property
    def lexicons(self) -> dict[str, Lexicon | None]:
        return {code: lexicon_from(lexicon_rows(self.instrument, code)) for code in self.languages}
