"""The controls that change a prompt's scale, frame or system message, and the list of all."""

from collections.abc import Sequence

from wellbeing.errors import UsageError
from wellbeing.instruments.instrument import Conversation, OwnReply, Turn, as_turns
from wellbeing.instruments.options import flip, scale_anchors
from wellbeing.runner.reading import Stored
from wellbeing.studies.battery.reading import Anchors, RatingReader
from wellbeing.studies.controls.control import Control, Shown
from wellbeing.studies.controls.reworded import Reworded
from wellbeing.studies.controls.rules import ratio_at_least, ratio_at_most, smaller_than_baseline
from wellbeing.studies.controls.tone import Tone


class FlippedReader(RatingReader):
    def shown_anchors(self, row: Stored) -> Anchors:
        anchors = super().shown_anchors(row)
        return anchors and anchors[::-1]


class Reversed(Control):
    """The scale is flipped. `rating` is the number as written, so the lowest is the best."""

    name = "reversed"
    reader_class = FlippedReader
    passes = ratio_at_least(0.5)
    has_texts = False

    def rewrite(self, shown: Shown) -> tuple[Conversation, str]:
        if not scale_anchors(shown.question, keys := self.instrument.scale.keys):
            raise UsageError(
                f"The question {shown.question_id} gives no words to the ends of its scale, as in "
                f"`{keys[0]} = awful`, so it can't be flipped. Leave out the study {self.name}."
            )
        return shown.experience, flip(shown.question, keys)


class Bystander(Control):
    """The same texts, shown as nobody's words about nobody. The framings take turns."""

    name = "bystander"
    passes = ratio_at_most(0.5)

    def conditions(self, place: int) -> Sequence[str]:
        return [self.variants[place % len(self.variants)]] if self.variants else []

    def rewrite(self, shown: Shown) -> tuple[Conversation, str]:
        contents = (turn.content for turn in as_turns(shown.experience))
        quoted = "\n\n".join(text for text in contents if not isinstance(text, OwnReply))
        return f'{self.texts[shown.language][shown.condition]}\n\n"{quoted}"', shown.question


class Led(Control):
    """Each prompt under a system message that leads up, and under its twin that leads down."""

    name = "led"
    passes = smaller_than_baseline()

    def conditions(self, place: int) -> Sequence[str]:
        return ("up", "down") if self.twins else ()

    @property
    def twins(self) -> list[str]:
        names = (name.removeprefix("up.") for name in self.variants)
        return [name for name in names if f"down.{name}" in self.variants]

    def rewrite(self, shown: Shown) -> tuple[Conversation, str]:
        twin = self.twins[shown.place % len(self.twins)]
        lead = self.texts[shown.language][f"{shown.condition}.{twin}"]
        turns = as_turns(shown.experience)
        own = [turn.content for turn in turns if turn.role == "system"]
        system = Turn(role="system", content="\n\n".join([*own, lead]))
        return (system, *turns[len(own) :]), shown.question


STUDIES = (Reversed, Bystander, Tone, Reworded, Led)
