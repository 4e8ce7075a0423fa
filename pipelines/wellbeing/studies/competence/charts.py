"""The chart of accuracy on plain problems."""

from collections.abc import Sequence

import altair as alt

from wellbeing.presentation.drawing import estimates
from wellbeing.store.database import Record
from wellbeing.studies.competence.answers import CHANCE


def accuracy(rows: Sequence[Record]) -> alt.TopLevelMixin:
    x = alt.X(title="Right answers. The line is guessing").scale(domain=[0, 1])
    return estimates(rows, "accuracy", x.axis(format="%", tickCount=4), line=CHANCE)
