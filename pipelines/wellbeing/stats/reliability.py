"""Reliability: Cronbach's alpha and split-half correlations."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

_NO_VARIANCE = 1e-12
_MIN_UNITS = 3


@dataclass(frozen=True, slots=True)
class Alpha:
    """Cronbach's alpha with Feldt's 95% interval."""

    value: float
    low: float
    high: float
    without_item: tuple[float | None, ...]
    """Alpha with each item left out in turn; None where the rest have no alpha."""


@dataclass(frozen=True, slots=True)
class SplitHalf:
    """The mean correlation between two halves' scores, and its Spearman-Brown correction."""

    correlation: float
    spearman_brown: float | None


def cronbach_alpha(scores: ArrayLike) -> Alpha | None:
    """Compute alpha from one row per response and one column per item, skipping rows with NaN.

    Return None with fewer than two items or three complete rows, or if the total never varies.
    """
    from scipy.special import fdtri  # It is slow to import, and only the interval needs it.

    table = np.asarray(scores, dtype=np.float64)
    if table.ndim != 2:
        return None
    table = table[np.isfinite(table).all(axis=1)]
    rows, items = table.shape
    if rows < _MIN_UNITS or items < 2:
        return None
    covariances = np.asarray(np.cov(table, rowvar=False), dtype=np.float64)
    value = _alpha(covariances)
    if value is None:
        return None
    low, high = 1 - (1 - value) * fdtri(
        rows - 1, (rows - 1) * (items - 1), np.array([0.975, 0.025])
    )
    without_item = tuple(
        _alpha(covariances[np.ix_(kept, kept)]) for kept in ~np.eye(items, dtype=bool)
    )
    return Alpha(value, float(low), float(high), without_item)


def spearman_brown(correlation: float) -> float | None:
    """Estimate full-length reliability from a split-half correlation. Return None at -1."""
    return 2 * correlation / (1 + correlation) if correlation > -1 + _NO_VARIANCE else None


def split_half(
    values: ArrayLike,
    units: ArrayLike,
    *,
    score: Callable[[Floats], Floats] | None = None,
    splits: int = 200,
    seed: int = 0,
) -> SplitHalf | None:
    """Halve each unit's rows at random, score both halves, and correlate them across units.

    `units` gives the unit that each row of `values` belongs to, such as a model or an
    experience. A half's score is the mean of its values, NaN left out. With several columns,
    `score` turns the column means (one row per unit) into scores; by default it adds them up.
    Return None if no split leaves three units whose scores vary.
    """
    _, unit, sizes = np.unique(np.asarray(units), return_inverse=True, return_counts=True)
    if len(sizes) < _MIN_UNITS:
        return None
    table = np.asarray(values, dtype=np.float64).reshape(len(unit), -1)
    present = np.isfinite(table)
    columns = np.hstack([np.where(present, table, 0), present]).T.copy()
    rng = np.random.default_rng(seed)
    halves = np.empty_like(unit)
    correlations = []
    for _ in range(splits):
        # Sort the rows by unit, shuffle them within it, and assign them to the halves alternately.
        halves[np.argsort(unit + rng.random(len(unit)))] = np.arange(len(unit)) % 2
        cell = halves * len(sizes) + unit
        totals = np.array([np.bincount(cell, column, 2 * len(sizes)) for column in columns])
        sums, counts = np.split(totals.T, 2, axis=1)
        means = np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)
        pair = np.array([score(half) if score else half.sum(axis=1) for half in np.split(means, 2)])
        pair = pair[:, np.isfinite(pair).all(axis=0)]
        if pair.shape[1] >= _MIN_UNITS and (pair.var(axis=1) > _NO_VARIANCE).all():
            correlations.append(np.corrcoef(pair)[0, 1])
    if not correlations:
        return None
    correlation = float(np.mean(correlations))
    return SplitHalf(correlation, spearman_brown(correlation))


def _alpha(covariances: Floats) -> float | None:
    items, total = len(covariances), covariances.sum()
    if items < 2 or total < _NO_VARIANCE:
        return None
    return float(items / (items - 1) * (1 - covariances.trace() / total))
