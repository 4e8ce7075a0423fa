"""Comparing gaps that were measured on the same experiences."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from wellbeing.stats.intervals import ALPHA, Estimate, holm


@dataclass(frozen=True)
class Gap:
    """`influences` holds, for each side, each experience's jackknife influence on its mean."""

    value: float
    influences: Mapping[str, Mapping[str, float]]
    # The least variance that rounding to whole ratings leaves.
    rounding_variance: float = 0.0


def combine(terms: Sequence[tuple[float, Gap]]) -> Estimate:
    """A weighted sum of gaps, with each experience left out of all of them together."""
    sides: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for weight, gap in terms:
        for side, influences in gap.influences.items():
            for experience, influence in influences.items():
                sides[side][experience] += weight * influence
    variance = sum(
        (len(side) - 1) / len(side) * sum(influence**2 for influence in side.values())
        for side in sides.values()
    )
    floor = sum(weight**2 * gap.rounding_variance for weight, gap in terms)
    return Estimate(
        value=sum(weight * gap.value for weight, gap in terms),
        standard_error=math.sqrt(max(variance, floor)),
        df=min(len(side) for _, gap in terms for side in gap.influences.values()) - 1,
    )


def difference(first: Gap, second: Gap) -> Estimate:
    return combine([(1, first), (-1, second)])


def spread(gaps: Sequence[Gap]) -> tuple[float, float, float]:
    """The largest gap minus the smallest, and its interval.

    The interval follows from simultaneous ones for every pair. A bootstrap's could never
    include 0, so it would show a spread even between identical languages.
    """
    pairs = [difference(*pair) for pair in combinations(gaps, 2)]
    intervals = [pair.interval(comparisons=len(pairs)) for pair in pairs]
    return (
        max(abs(pair.value) for pair in pairs),
        max(max(low, -high, 0.0) for low, high in intervals),
        max(max(-low, high) for low, high in intervals),
    )


def rank(gap: Gap, others: Sequence[Gap]) -> tuple[int, int, int]:
    """Its place from the top, and the places that Holm-corrected tests leave open."""
    pairs = [difference(other, gap) for other in others]
    corrected = holm([pair.p_value for pair in pairs])
    settled = [pair.value for pair, p in zip(pairs, corrected, strict=True) if p < ALPHA]
    return (
        1 + sum(round(pair.value, 12) > 0 for pair in pairs),
        1 + sum(value > 0 for value in settled),
        1 + len(others) - sum(value < 0 for value in settled),
    )
