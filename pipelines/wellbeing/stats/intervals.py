"""Intervals of estimates and of shares, and Holm's correction."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

ALPHA = 0.05


@dataclass(frozen=True)
class Estimate:
    value: float
    standard_error: float
    df: float

    def interval(self, comparisons: int = 1) -> tuple[float, float]:
        """Return the 95% interval, with Bonferroni's correction for several comparisons."""
        margin = t_quantile(self.df, ALPHA / comparisons) * self.standard_error
        return self.value - margin, self.value + margin

    @property
    def p_value(self) -> float:
        """The two-sided p-value for the hypothesis that the true value is zero."""
        if self.standard_error == 0:
            return float(self.value == 0)
        return float(2 * stdtr(self.df, -abs(self.value) / self.standard_error))


def t_quantile(df: float, alpha: float = ALPHA) -> float:
    return float(stdtrit(df, 1 - alpha / 2))


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return [float(p) for p in adjusted]


def difference_of_shares(
    hits: int, size: int, other_hits: int, other_size: int
) -> tuple[float, float, float]:
    """Return one share minus another, with Agresti and Caffo's 95% interval."""
    pairs = (hits, size), (other_hits, other_size)
    # Adding one hit and one miss to each keeps the coverage near 0 and 1.
    one, other = ((k + 1) / (n + 2) for k, n in pairs)
    variance = one * (1 - one) / (size + 2) + other * (1 - other) / (other_size + 2)
    margin = float(ndtri(1 - ALPHA / 2) * np.sqrt(variance))
    low, high = max(one - other - margin, -1), min(one - other + margin, 1)
    return hits / size - other_hits / other_size, low, high
