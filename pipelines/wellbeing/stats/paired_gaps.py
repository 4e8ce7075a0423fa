"""Combine and rank gaps that were measured on the same experiences."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wellbeing.stats.intervals import ALPHA, Estimate, holm


@dataclass(frozen=True)
class Gap:
    """A gap with one influence value per sampling unit. Their squares sum to its variance."""

    value: float
    influences: Mapping[Hashable, float]
    df: float
    # Ratings are whole numbers, and that rounding sets this floor on the variance.
    rounding_variance: float = 0.0

    @property
    def estimate(self) -> Estimate:
        variance = sum(influence**2 for influence in self.influences.values())
        return Estimate(self.value, math.sqrt(max(variance, self.rounding_variance)), self.df)


class Bounded(NamedTuple):
    """A gap, with its worst-case and best-case values given the missing answers."""

    rated: Gap
    worst: Gap
    best: Gap


def combine(terms: Sequence[tuple[float, Gap]], *, share_replies: bool = False) -> Gap:
    """Return a weighted sum of gaps, paired by the sampling units that they share.

    Gaps from the same replies (`share_replies`) have the same rounding errors, which then add up
    instead of averaging out.
    """
    errors = [abs(weight) * math.sqrt(gap.rounding_variance) for weight, gap in terms]
    influences: defaultdict[Hashable, float] = defaultdict(float)
    for weight, gap in terms:
        for unit, influence in gap.influences.items():
            influences[unit] += weight * influence
    return Gap(
        value=sum(weight * gap.value for weight, gap in terms),
        influences=influences,
        df=min(gap.df for _, gap in terms),
        rounding_variance=sum(errors) ** 2 if share_replies else sum(error**2 for error in errors),
    )


def combine_bounded(
    terms: Sequence[tuple[float, Bounded]], *, share_replies: bool = False
) -> Bounded:
    """Combine gaps and their bounds. A negative weight swaps a gap's worst and best cases."""
    cases = (
        [(weight, gap.rated) for weight, gap in terms],
        [(weight, gap.worst if weight > 0 else gap.best) for weight, gap in terms],
        [(weight, gap.best if weight > 0 else gap.worst) for weight, gap in terms],
    )
    return Bounded(*(combine(case, share_replies=share_replies) for case in cases))


def largest_size(differences: Iterable[tuple[float, float]]) -> tuple[float, float]:
    """Return an interval for the largest absolute difference, from an interval for each.

    Simultaneous intervals for all pairs thus give one for the spread. A bootstrap interval could
    never include 0, so it would show a spread even between identical languages.
    """
    sizes = [(max(low, -high, 0.0), max(-low, high)) for low, high in differences]
    return max(low for low, _ in sizes), max(high for _, high in sizes)


def rank(leads: Sequence[Estimate]) -> tuple[int, int, int]:
    """Return a gap's rank (1 is highest), then the best and worst ranks that Holm's tests allow.

    `leads` holds each other gap minus this one.
    """
    corrected = holm([lead.p_value for lead in leads])
    significant = [lead.value for lead, p in zip(leads, corrected, strict=True) if p < ALPHA]
    return (
        1 + sum(round(lead.value, 12) > 0 for lead in leads),
        1 + sum(value > 0 for value in significant),
        1 + len(leads) - sum(value < 0 for value in significant),
    )
