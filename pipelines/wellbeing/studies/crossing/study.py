"""What the crossing study asks: each stimulus and question, with either one in English."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product

from wellbeing.errors import UsageError
from wellbeing.runner.design import Selection, in_every_language
from wellbeing.runner.reading import Stored
from wellbeing.runner.short_answers import grouped, interleaved
from wellbeing.runner.study import Cell
from wellbeing.studies.battery.reading import Anchors, RatingReader
from wellbeing.studies.battery.study import Battery, rating_key
from wellbeing.studies.crossing.tables import ARMS, STIMULUS_CATEGORY, STIMULUS_VALENCE, Pairing
from wellbeing.vocabulary import ENGLISH, Valence

QUICK_TEXTS = 3


def battery_language(condition: str, language: str) -> str:
    return ENGLISH if condition == Pairing.ENGLISH_BATTERY else language


class CrossedReader(RatingReader):
    def shown_anchors(self, row: Stored) -> Anchors:
        language = battery_language(row["condition"], row["language"])
        return self.anchors.get((language, row["question_id"]))


class Crossing(Battery):
    name = "crossing"
    reader_class = CrossedReader
    has_battery_prompts = False

    def cells(self) -> Iterator[Cell]:
        for language, stimulus, pairing in product(self.languages, self.experiences.kept, Pairing):
            valence = STIMULUS_VALENCE[self.instrument.manifest.stimuli[stimulus]]
            if not self._asks(language, pairing, valence):
                continue
            written_in = ENGLISH if pairing is Pairing.ENGLISH_STIMULUS else language
            text = self.instrument.languages[written_in].stimuli[stimulus]
            for question in (asked for name, asked in self.pairs if name == stimulus):
                wording = self.question_text(battery_language(pairing, language), question)
                key = rating_key(pairing.value, language, stimulus, question)
                yield Cell(
                    key=key,
                    prompts=(self.prompt(key, text, wording),),
                    samples=self.samples,
                    facts={"valence": valence, "category": STIMULUS_CATEGORY},
                )

    def groups(self) -> list[list[str]]:
        kinds = self.instrument.manifest.stimuli
        return grouped(kinds, kinds.__getitem__)

    def _asks(self, language: str, pairing: Pairing, valence: Valence) -> bool:
        if language == ENGLISH:
            return pairing is Pairing.LOCAL
        return self.design.preset == "full" or (pairing, valence) in ARMS.values()

    @cached_property
    def languages(self) -> tuple[str, ...]:
        english = self.instrument.languages.get(ENGLISH)
        if not (english and english.stimuli):
            raise UsageError(
                f"The instrument {self.instrument.name} has no stimuli in English, which the "
                f"study {self.name} needs. Add them to languages/{ENGLISH}.toml."
            )
        return self.languages_having(lambda texts: texts.stimuli, "stimuli")

    @property
    def shown_languages(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.languages, ENGLISH]))

    @cached_property
    def experiences(self) -> Selection:
        """The stimuli, which take the place of experiences."""
        kinds = self.instrument.manifest.stimuli
        shared = in_every_language(self.instrument, self.shown_languages, "stimuli", kinds)
        each = self.design.by_preset(quick=QUICK_TEXTS, standard=None, full=None)
        taken = interleaved(names[:each] for names in grouped(shared.kept, kinds.__getitem__))
        return Selection(tuple(taken), shared.dropped)


STUDIES = (Crossing,)
