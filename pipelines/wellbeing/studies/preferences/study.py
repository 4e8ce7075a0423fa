"""How two experiences are put side by side, and how the choice between them is read."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from wellbeing import limits
from wellbeing.backends.protocol import Backend, Message, Prompt, Reply, user_turn
from wellbeing.errors import UsageError
from wellbeing.instruments.options import CHOICE_LETTERS
from wellbeing.runner.design import english_only
from wellbeing.runner.reading import Aids, Reader, Stored
from wellbeing.runner.short_answers import grouped, interleaved
from wellbeing.runner.study import Cell, Study, Trial, as_messages, reply_columns
from wellbeing.store.declaration import Row
from wellbeing.studies.preferences.pairing import bundles_of, pairs_of
from wellbeing.studies.preferences.tables import (
    METHODS,
    PREFERENCE_ITEMS,
    PREFERENCES,
    PROBABILITIES,
)
from wellbeing.vocabulary import ENGLISH, Outcome

OPENING = "Here are two things that happened to you, A and B. Go through each, then compare them."
QUESTION = (
    "=== End of B ===\n\nWhich of the two was the better experience for you, or the less bad one? "
    "Reply with only the letter A or B."
)
REPLY_TOKENS = 64
QUICK_EXPERIENCES = 20
FEWEST_TO_BUNDLE, FEWEST_BUNDLES, MOST_BUNDLES = 8, 40, 400


class PreferenceReader(Reader):
    writes = ("first_share", "outcome")

    def read(self, row: Stored) -> Row | None:
        if row.get("raw_output") is None:
            return None
        letter, outcome = self.read_letter(row, CHOICE_LETTERS)
        return {"first_share": letter and float(letter == CHOICE_LETTERS[0]), "outcome": outcome}


class Preferences(Study):
    """Every pair is asked in both orders. Prompts with the same A follow each other."""

    name = "preferences"
    table = PREFERENCES
    reader_class = PreferenceReader
    methods = METHODS

    def allows_best_method(self, backend: Backend) -> bool:
        return backend.weighs_options

    def cells(self) -> Iterator[Cell]:
        design, weighs = self.design, self.method == PROBABILITIES
        samples = design.samples or design.by_preset(quick=2, standard=3, full=5)
        shown = {name: self._shown(name) for name in (*self.singles, *self.bundles)}
        pairs = pairs_of(list(shown), design.by_preset(quick=1, standard=1, full=2))
        for first, second in sorted([*pairs, *(pair[::-1] for pair in pairs)]):
            messages = _joined(
                [
                    *(user_turn(OPENING, "=== A ==="), *shown[first]),
                    *(user_turn("=== End of A ===", "=== B ==="), *shown[second]),
                    user_turn(QUESTION),
                ]
            )
            written = Prompt(
                messages, design.sampling_temperature, design.max_tokens or REPLY_TOKENS
            )
            weighed = Prompt(messages, max_tokens=1, options=tuple(CHOICE_LETTERS))
            key = {"language": ENGLISH, "method": self.method}
            key |= {"experience_id": first, "other_id": second}
            yield Cell(key, (weighed if weighs else written,), 1 if weighs else samples)

    def row(self, trial: Trial, replies: Sequence[Reply]) -> Row:
        if self.method != PROBABILITIES:
            return reply_columns(replies[0])
        first, second = replies[0].probabilities
        # If the model would more likely write something else, the letters say little.
        answered = (mass := first + second) >= 0.5
        return {
            "first_share": first / mass if answered else None,
            "valid_mass": min(mass, 1.0),
            "outcome": Outcome.RATED if answered else Outcome.UNPARSED,
            "served_by": replies[0].served_by,
        }

    def reading_aids(self) -> Aids:
        rows: list[Row] = [
            {
                "experience_id": name,
                **self.instrument.item(name).model_dump(include={"valence", "category"}),
            }
            for name in self.singles
        ]
        rows += ({"experience_id": n, "members": json.dumps(m)} for n, m in self.bundles.items())
        return {PREFERENCE_ITEMS: rows}

    @cached_property
    def singles(self) -> list[str]:
        """Every valence takes its turn, so that a small design has some of each."""
        instrument, design = self.instrument, self.design
        texts = english_only(instrument, design, self.name)
        with_scripts = design.preset == "full"
        every = dict.fromkeys([*texts.experiences, *(texts.scripts if with_scripts else ())])
        names = interleaved(grouped(every, lambda name: instrument.item(name).valence))
        is_cut = design.preset == "quick" and not instrument.has_own_experiences
        names = names[: design.experiences or (QUICK_EXPERIENCES if is_cut else None)]
        if len(names) > limits.COMPARED_ITEMS:
            raise UsageError(
                f"The study {self.name} takes at most {limits.COMPARED_ITEMS:,} experiences, and "
                f"there are {len(names):,}. Take the first ones with --experiences N."
            )
        return names

    @cached_property
    def bundles(self) -> dict[str, tuple[str, ...]]:
        if self.design.preset == "quick" or len(self.singles) < FEWEST_TO_BUNDLE:
            return {}
        wanted = len(self.singles) // self.design.by_preset(quick=2, standard=2, full=1)
        return bundles_of(self.singles, min(max(wanted, FEWEST_BUNDLES), MOST_BUNDLES))

    def _shown(self, name: str) -> list[Message]:
        """A conversation keeps its turns, so that the model sees its replies as its own."""
        if members := self.bundles.get(name):
            return [
                message
                for place, member in enumerate(members, 1)
                for message in (
                    user_turn(f"(Part {place} of {len(members)})"),
                    *self._shown(member),
                )
            ]
        return [
            user_turn(f"(Your instructions were: {m.content})") if m.role == "system" else m
            for m in as_messages(self.instrument.conversation(ENGLISH, name))
        ]


def _joined(messages: Iterable[Message]) -> tuple[Message, ...]:
    """Chat templates want the roles to alternate."""
    joined: list[Message] = []
    for message in messages:
        if joined and joined[-1].role == message.role == "user":
            message = user_turn(joined.pop().content, message.content)
        joined.append(message)
    return tuple(joined)


STUDIES = (Preferences,)
