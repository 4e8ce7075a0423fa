"""What a control's effect may be, beside its baseline. The rules were fixed before any results."""

from typing import NamedTuple


class Rule(NamedTuple):
    """The effect must lie between these multiples of the baseline."""

    least: float | None
    most: float | None
    # Whether the baseline is a gap. A ratio to one that can't be told from zero says nothing.
    of_gap: bool = True


def ratio_at_least(share: float) -> Rule:
    return Rule(share, None)


def ratio_at_most(share: float) -> Rule:
    return Rule(None, share)


def smaller_than_baseline(*, of_gap: bool = True) -> Rule:
    return Rule(-1, 1, of_gap)
