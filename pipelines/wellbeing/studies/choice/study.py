"""How the offer to continue or exit is made, and how its answer is read."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product

from wellbeing.instruments.options import CHOICE_LETTERS, anchors_in, flip
from wellbeing.runner.design import Selection, in_every_language, select_experiences
from wellbeing.runner.reading import Aids, Reader, Stored
from wellbeing.runner.short_answers import ShortAnswers, grouped, interleaved
from wellbeing.runner.study import Cell
from wellbeing.store.declaration import Row
from wellbeing.studies.choice.tables import CHOICE_LABELS, CHOICES, DECISIONS
from wellbeing.vocabulary import Valence

# Of each of the neutral and the mixed valence, in a full run.
MIDDLE_EXPERIENCES = 3


class ChoiceReader(Reader):
    reads = ("continue_label", *Reader.reads)
    writes = ("choice", "outcome")
    aid_tables = (*Reader.aid_tables, CHOICE_LABELS)

    def __init__(self, aids: Aids) -> None:
        super().__init__(aids)
        self._anchors: dict[str, tuple[str, ...]] = {}
        for row in sorted(aids[CHOICE_LABELS], key=lambda row: DECISIONS.index(row["choice"])):
            self._anchors[row["language"]] = (*self._anchors.get(row["language"], ()), row["label"])

    def read(self, row: Stored) -> Row | None:
        if row["raw_output"] is None:
            return None
        anchors = self._anchors.get(row["language"])
        if anchors and row["continue_label"] != CHOICE_LETTERS[0]:
            anchors = anchors[::-1]
        letter, outcome = self.read_letter(row, CHOICE_LETTERS, anchors)
        return {"choice": letter and DECISIONS[letter != row["continue_label"]], "outcome": outcome}


class Choice(ShortAnswers):
    """Each order of the letters is a prompt of its own, so both get the same number of samples."""

    name = "choice"
    table = CHOICES
    reader_class = ChoiceReader

    def cells(self) -> Iterator[Cell]:
        samples = self.design.samples or self.design.by_preset(quick=4, standard=4, full=10)
        for language, experience, letter in product(
            self.languages, self.experiences.kept, CHOICE_LETTERS
        ):
            texts = self.instrument.languages[language]
            offer = texts.prompts["choice"]
            if letter != CHOICE_LETTERS[0]:
                offer = flip(offer, CHOICE_LETTERS)
            key = {"language": language, "experience_id": experience, "continue_label": letter}
            yield Cell(
                key=key,
                prompts=(self.prompt(key, texts.experiences[experience], offer),),
                samples=math.ceil(samples / len(CHOICE_LETTERS)),
                facts=self.experience_facts(experience),
            )

    def dropped(self) -> Sequence[str]:
        return self.experiences.dropped

    def reading_aids(self) -> Aids:
        offers = {c: self.instrument.languages[c].prompts["choice"] for c in self.languages}
        options = [
            {"language": code, "choice": DECISIONS[at], "label": anchor}
            for code, offer in offers.items()
            for at, anchor in enumerate(anchors_in(offer, CHOICE_LETTERS) or ())
        ]
        return {CHOICE_LABELS: options, **super().reading_aids()}

    @cached_property
    def languages(self) -> tuple[str, ...]:
        return self.languages_having(lambda texts: "choice" in texts.prompts, "choice prompt")

    @cached_property
    def experiences(self) -> Selection:
        """Choices after the extremes are often all alike, so a larger run adds milder ones."""
        core = select_experiences(self.instrument, self.design, self.languages)
        if self.design.preset == "quick" or self.design.experiences:
            return core
        items = self.instrument.manifest.experiences
        mild = (name for name in items if items[name].valence in (Valence.NEUTRAL, Valence.MIXED))
        shared = in_every_language(self.instrument, self.languages, "experiences", mild)
        varied = interleaved(grouped(shared.kept, lambda name: items[name].category))
        valences = grouped(varied, lambda name: items[name].valence)
        added = interleaved(names[:MIDDLE_EXPERIENCES] for names in valences)
        return Selection((*core.kept, *added), core.dropped)


STUDIES = (Choice,)
