"""What a study's `comparing.py` gives to `wellbeing compare`."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from wellbeing.store.database import Record


class Difference(NamedTuple):
    """The second model's figure minus the first's."""

    figure: str
    estimate: float | None
    interval: tuple[float | None, float | None]
    # What it could be, whatever the missing answers were.
    bounds: tuple[float | None, float | None] = (None, None)
    # The bounds with their own sampling error. A margin applies only to figures that have these.
    widened: tuple[float | None, float | None] | None = None

    @classmethod
    def in_row(cls, figure: str, row: Record, prefix: str = "") -> Self:
        interval, bounds, widened = (
            (row[f"{prefix}{name}_low"], row[f"{prefix}{name}_high"])
            for name in ("difference", "bound", "widened")
        )
        return cls(figure, row[f"{prefix}difference"], interval, bounds, widened)

    def is_within(self, margin: float) -> bool:
        ends = (*self.interval, *self.widened) if self.widened else ()
        return all(end is not None and abs(end) <= margin for end in ends)


class Compared(NamedTuple):
    """Two models in one language. `row` has every figure, under its name in JSON and CSV."""

    row: Record
    differences: Sequence[Difference]
