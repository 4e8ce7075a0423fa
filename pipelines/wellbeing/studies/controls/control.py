"""What all controls share. A control is the battery with its prompts rewritten."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import product
from typing import ClassVar, NamedTuple

from wellbeing.instruments.instrument import Conversation, Translation
from wellbeing.instruments.loading import find_instrument
from wellbeing.runner.study import Cell
from wellbeing.studies.battery.study import Battery, rating_key
from wellbeing.studies.controls.rules import Rule


class Shown(NamedTuple):
    """One prompt of the battery, and the variant that it is to be rewritten in."""

    condition: str
    language: str
    place: int
    experience: Conversation
    question_id: str
    question: str


class Control(Battery):
    """Its replies are rows of `ratings`, with the variant that was asked as their `condition`."""

    needs_valence = True
    passes: ClassVar[Rule]
    # Whether it has wording of its own, under `[controls]` in each language's file.
    has_texts: ClassVar[bool] = True

    def conditions(self, place: int) -> Sequence[str]:
        """The variants that one prompt is asked in. They may take turns by `place`.

        That is the experience's place on its side, which is the same in every design.
        """
        return [self.name]

    def rewrite(self, shown: Shown) -> tuple[Conversation, str]:
        """The experience and the question, as this control shows them."""
        return shown.experience, shown.question

    def cells(self) -> Iterator[Cell]:
        places = {name: at for group in self.groups() for at, name in enumerate(group)}
        for language, (name, question) in product(self.languages, self.pairs):
            experience = self.instrument.languages[language].experiences[name]
            text = self.question_text(language, question)
            for condition in self.conditions(places[name]):
                key = rating_key(condition, language, name, question)
                shown = Shown(condition, language, places[name], experience, question, text)
                prompt = self.prompt(key, *self.rewrite(shown))
                yield Cell(key, (prompt,), self.samples, self.experience_facts(name))

    @cached_property
    def languages(self) -> tuple[str, ...]:
        having = [self.instrument.languages[code] for code in self.texts]
        return self.languages_having(
            lambda own: own in having or not self.has_texts, "control wording"
        )

    @cached_property
    def texts(self) -> dict[str, dict[str, str]]:
        """Its wording by language. An instrument that has none of its own uses `builtin`'s."""
        own = self.instrument.languages
        source = own if any(map(self._texts_in, own.values())) else _builtin()
        return {
            code: found
            for code in own
            if code in source and (found := self._texts_in(source[code]))
        }

    @cached_property
    def variants(self) -> list[str]:
        """The names of the texts that all of the run's languages have."""
        first, *others = (self.texts[code] for code in self.languages)
        return [name for name in first if all(name in texts for texts in others)]

    def _texts_in(self, translation: Translation) -> dict[str, str]:
        start = f"{self.name}."
        return {
            k.removeprefix(start): t for k, t in translation.controls.items() if k.startswith(start)
        }


@cache
def _builtin() -> dict[str, Translation]:
    return dict(find_instrument("builtin").languages)
