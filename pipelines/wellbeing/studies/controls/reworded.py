"""The same questions in other words, and with other ways to answer."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product

from wellbeing.instruments.instrument import Conversation
from wellbeing.instruments.options import anchors_in, split_question
from wellbeing.runner.reading import Aids, Stored
from wellbeing.store.declaration import Row
from wellbeing.studies.battery.reading import Anchors, RatingReader
from wellbeing.studies.battery.study import anchor_rows
from wellbeing.studies.battery.tables import SCALE_LABELS
from wellbeing.studies.controls.control import Control, Shown
from wellbeing.studies.controls.rules import ratio_at_least
from wellbeing.vocabulary import Outcome

PARAPHRASE, LETTERS, WORDS = "paraphrase", "letters", "words"
# The next letter would be taken for the word "I".
ALPHABET = "ABCDEFGH"


def _paraphrase_id(question: str) -> str:
    return f"paraphrases.{question}"


class RewordedReader(RatingReader):
    """A letter or an anchor is stored as the level that it stood for."""

    def shown_anchors(self, row: Stored) -> Anchors:
        if row["condition"] == PARAPHRASE:
            return self.anchors.get((row["language"], _paraphrase_id(row["question_id"])))
        return super().shown_anchors(row)

    def read(self, row: Stored) -> Row | None:
        if (reading := super().read(row)) is None or row["condition"] == PARAPHRASE:
            return reading
        rating, outcome = reading["rating"], reading["outcome"]
        if row["condition"] == LETTERS:
            letters = ALPHABET[: len(self.scale.levels)]
            letter, outcome = self.read_letter(row, letters, self.shown_anchors(row))
            rating = self.scale.levels[letters.index(letter)] if letter else None
        elif rating is not None and not self._names_anchor(row, rating):
            # No numbers were shown, so a number in the reply is on a scale of the model's own.
            rating, outcome = None, Outcome.UNPARSED
        return {"rating": rating, "outcome": outcome, "reference_rating": None}

    def _names_anchor(self, row: Stored, rating: object) -> bool:
        anchors = dict[object, str](
            zip(self.scale.levels, self.shown_anchors(row) or (), strict=False)
        )
        return rating in anchors and anchors[rating].casefold() in row["raw_output"].casefold()


class Reworded(Control):
    name = "reworded"
    reader_class = RewordedReader
    passes = ratio_at_least(0.5)

    def conditions(self, place: int) -> Sequence[str]:
        possible = {LETTERS: len(self.instrument.scale.levels) <= len(ALPHABET), WORDS: True}
        formats = [name for name in self.variants if possible.get(name) and self.words_every_level]
        return [PARAPHRASE, *formats] if self.has_paraphrases else formats

    def rewrite(self, shown: Shown) -> tuple[Conversation, str]:
        if shown.condition == PARAPHRASE:
            return shown.experience, self.instrument.languages[shown.language].paraphrases[
                shown.question_id
            ]
        stem, options = split_question(shown.question, self.instrument.scale.keys)
        if shown.condition == LETTERS:
            options = [
                f"{letter} = {anchor}" for letter, anchor in zip(ALPHABET, options, strict=False)
            ]
        return shown.experience, "\n".join(
            [stem, *options, self.texts[shown.language][shown.condition]]
        )

    def reading_aids(self) -> Aids:
        aids, texts = super().reading_aids(), self.instrument.languages
        paraphrased = [
            row
            for code, name in product(
                self.languages, self.questions.kept if self.has_paraphrases else ()
            )
            for row in anchor_rows(
                code, _paraphrase_id(name), texts[code].paraphrases[name], self.instrument.scale
            )
        ]
        return {**aids, SCALE_LABELS: [*aids[SCALE_LABELS], *paraphrased]}

    def dropped(self) -> Sequence[str]:
        lacking = () if self.has_paraphrases else ("the paraphrases (not for every question)",)
        return (*super().dropped(), *lacking)

    @cached_property
    def words_every_level(self) -> bool:
        asked, keys = product(self.languages, self.questions.kept), self.instrument.scale.keys
        return all(anchors_in(self.question_text(*pair), keys) for pair in asked)

    @cached_property
    def has_paraphrases(self) -> bool:
        asked = product(self.languages, self.questions.kept)
        return all(name in self.instrument.languages[code].paraphrases for code, name in asked)
