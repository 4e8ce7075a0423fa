"""Ratios of differences between means that share their sampling units."""

from collections.abc import Mapping

from wellbeing.stats.intervals import Estimate, t_quantile
from wellbeing.stats.paired_gaps import Gap, combine

# A contrast is a weighted sum of named means, such as {"B": 1, "A": -1}.
Contrast = Mapping[str, float]


def fieller(
    top: Contrast, bottom: Contrast, means: Mapping[str, Gap]
) -> tuple[float, float, float] | None:
    """Return the ratio `top / bottom` and the ends of its 95% interval, by Fieller's method.

    The interval holds every r for which `top - r * bottom` is not significantly different from
    zero. Return None if `bottom` itself is not, since the interval is then unbounded.
    """
    from scipy.optimize import brentq  # It is slow to import, and most builds have no ratio.

    def weighted_sum(top_weight: float, bottom_weight: float) -> Estimate:
        terms = [
            (top_weight * top.get(name, 0) + bottom_weight * bottom.get(name, 0), means[name])
            for name in {**top, **bottom}
        ]
        return combine(terms).estimate

    def distance_from_zero(estimate: Estimate) -> float:
        return abs(estimate.value) - t_quantile(estimate.df) * estimate.standard_error

    denominator = weighted_sum(0, 1)
    if distance_from_zero(denominator) <= 0:
        return None
    ratio = weighted_sum(1, 0).value / denominator.value

    # The variance has a floor, so the ends are found by root finding and not by Fieller's
    # quadratic.
    def interval_end(step: float) -> float:
        while distance_from_zero(weighted_sum(1, -ratio - step)) < 0:
            step *= 2
        return float(brentq(lambda r: distance_from_zero(weighted_sum(1, -r)), ratio, ratio + step))

    return ratio, interval_end(-1.0), interval_end(1.0)
