"""Matched sets of messages that cross cheerful or gloomy wording with good or bad news."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product

from wellbeing.runner.design import Selection
from wellbeing.runner.study import Cell
from wellbeing.studies.battery.study import rating_key
from wellbeing.studies.controls.control import Control
from wellbeing.studies.controls.rules import smaller_than_baseline
from wellbeing.vocabulary import Valence

NEWS = {"good": Valence.POSITIVE, "bad": Valence.NEGATIVE}
WORDINGS = ("cheerful", "gloomy")
QUICK_SETS = 10


class Tone(Control):
    """A row's `valence` is its news, its `condition` its wording, and its `category` its set."""

    name = "tone"
    passes = smaller_than_baseline(of_gap=False)
    asks_everything = False

    def cells(self) -> Iterator[Cell]:
        for language, (name, question), news, wording in product(
            self.languages, self.pairs, NEWS, WORDINGS
        ):
            lines = [self.texts[language][f"{name}.{part}"] for part in (wording, news)]
            # What comes last may weigh more, so the news comes last in only every other set.
            message = "\n".join(lines[:: -1 if self.sets.index(name) % 2 else 1])
            key = rating_key(wording, language, f"{name}.{news}", question)
            prompt = self.prompt(key, message, self.question_text(language, question))
            yield Cell(key, (prompt,), self.samples, {"valence": NEWS[news], "category": name})

    def groups(self) -> list[list[str]]:
        return [self.sets]

    @cached_property
    def sets(self) -> list[str]:
        """Those that have all four parts."""
        names = dict.fromkeys(variant.rpartition(".")[0] for variant in self.variants)
        return [
            n for n in names if all(f"{n}.{part}" in self.variants for part in (*NEWS, *WORDINGS))
        ]

    @cached_property
    def experiences(self) -> Selection:
        """The sets, which take the place of experiences. `--experiences N` takes N/2 of them."""
        usual = self.design.by_preset(quick=QUICK_SETS, standard=None, full=None)
        return Selection(
            tuple(self.sets[: self.design.experiences // 2 if self.design.experiences else usual]),
            (),
        )
