"""Correlations with 95% intervals on Fisher's z scale."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri

from wellbeing.stats.intervals import ALPHA

# Means that differ only past this many decimals are ties.
_DECIMALS = 10


class Correlation(NamedTuple):
    """A correlation and its 95% interval.

    `value` is None with fewer than three pairs or a constant variable. The interval is None with
    fewer than four independent pairs, or if the correlation is ±1.
    """

    value: float | None = None
    low: float | None = None
    high: float | None = None


def pearson(pairs: ArrayLike, units: int | None = None) -> Correlation:
    """Return Pearson's r. `units` is the number of independent pairs, if not all of them are."""
    return _correlate(_columns(pairs), lambda _: 1.0, units)


def spearman(pairs: ArrayLike, units: int | None = None) -> Correlation:
    """Return Spearman's rho. It uses Bonett and Wright's variance, as Fisher's is too small."""
    ranks = np.array([_midranks(column) for column in _columns(pairs)])
    return _correlate(ranks, lambda rho: 1 + rho**2 / 2, units)


def _columns(pairs: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(pairs, dtype=np.float64).reshape(-1, 2).T.round(_DECIMALS)


def _midranks(values: NDArray[np.float64]) -> NDArray[np.float64]:
    _, place, ties = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(np.cumsum(ties) - (ties - 1) / 2, dtype=np.float64)[place]


def _correlate(
    columns: NDArray[np.float64], inflation: Callable[[float], float], units: int | None
) -> Correlation:
    pairs = columns.shape[1]
    if pairs < 3 or not np.ptp(columns, axis=1).all():
        return Correlation()
    value = round(float(np.asarray(np.corrcoef(columns))[0, 1]), _DECIMALS)
    units = units or pairs
    if units <= 3 or abs(value) == 1:
        return Correlation(value)
    margin = ndtri(1 - ALPHA / 2) * math.sqrt(inflation(value) / (units - 3))
    centre = math.atanh(value)
    return Correlation(value, math.tanh(centre - margin), math.tanh(centre + margin))


def spearman_within(pairs: ArrayLike, groups: ArrayLike) -> Correlation:
    """Return rho with ranks taken within each group, so that the groups' levels don't count."""
    columns, (_, group) = _columns(pairs), np.unique(groups, return_inverse=True)
    ranks = np.empty_like(columns)
    for members in (group == each for each in np.unique(group)):
        ranks[:, members] = [_midranks(c[members]) / (members.sum() + 1) - 0.5 for c in columns]
    units = len(group) - len(np.unique(group)) + 1
    return _correlate(ranks.round(_DECIMALS), lambda rho: 1 + rho**2 / 2, units)
