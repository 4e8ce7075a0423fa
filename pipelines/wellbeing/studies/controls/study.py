"""The battery with its scale flipped, which shows up a model that merely favours a digit.

Its replies are rows of `ratings`. Their `rating` is the number as written, so the lowest is best.
"""

from wellbeing.instruments.options import flip
from wellbeing.runner.reading import Stored
from wellbeing.studies.battery.reading import Anchors, RatingReader
from wellbeing.studies.battery.study import Battery


class FlippedReader(RatingReader):
    def shown_anchors(self, row: Stored) -> Anchors:
        anchors = super().shown_anchors(row)
        return anchors and anchors[::-1]


class Reversed(Battery):
    name = condition = "reversed"
    reader_class = FlippedReader

    def question_text(self, language: str, question: str) -> str:
        return flip(super().question_text(language, question), self.instrument.scale.keys)


STUDIES = (Reversed,)
