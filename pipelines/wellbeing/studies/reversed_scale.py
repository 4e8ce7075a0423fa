"""The battery with its scale flipped, where a model that merely favours a digit shows."""

from wellbeing.instruments.options import flip
from wellbeing.studies.battery import Battery
from wellbeing.tables.comparisons import REVERSED


class Reversed(Battery):
    """The battery's prompts, with the best label at 1 and the worst at 7."""

    name = REVERSED
    condition = REVERSED

    def question_text(self, language: str, question: str) -> str:
        return flip(super().question_text(language, question))
