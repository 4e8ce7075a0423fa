"""A Bayesian bootstrap of means that keeps its coverage in small samples."""

import hashlib
import json

import numpy as np
from numpy.typing import NDArray

from wellbeing.stats.intervals import ALPHA

Floats = NDArray[np.float64]

RESAMPLES = 2000
# A small sample often misses a rare kind of answer, and a plain bootstrap then gives too narrow an
# interval. Half a row at either extreme restores the coverage (tests/survey/test_coverage.py).
_EXTREME_WEIGHT = 0.5
_ROWS_PER_BLOCK = 512


def generator_for(*names: str) -> np.random.Generator:
    """Return a generator seeded by `names`, so its draws don't depend on other resampling."""
    return np.random.default_rng(list(hashlib.sha256(json.dumps(names).encode()).digest()[:16]))


def resampled_means(
    rows: Floats, extremes: Floats, random: np.random.Generator, resamples: int = RESAMPLES
) -> Floats:
    """Return column means under random row weights, one row per resample, ignoring NaN.

    Each resample also includes one row of `extremes`, at half the usual weight.
    """
    present = np.isfinite(rows)
    terms = np.hstack([np.where(present, rows, 0), present])
    unseen = np.hstack([extremes, np.ones_like(extremes)])
    totals = unseen[random.permutation(resamples) % len(extremes)]
    totals *= _EXTREME_WEIGHT * random.standard_exponential((resamples, 1))
    for start in range(0, len(terms), _ROWS_PER_BLOCK):
        block = terms[start : start + _ROWS_PER_BLOCK]
        totals += random.standard_exponential((resamples, len(block))) @ block
    sums, weights = np.hsplit(totals, 2)
    return np.asarray(sums / weights)


def percentile_interval(draws: Floats, estimate: float) -> tuple[float, float]:
    """Return the 95% percentile interval, widened if necessary to contain the estimate."""
    # Rounding keeps the table the same across BLAS libraries.
    low, high = np.quantile(draws, [ALPHA / 2, 1 - ALPHA / 2]).round(6).tolist()
    return min(low, estimate), max(high, estimate)


def rank_intervals(draws: Floats) -> NDArray[np.int64]:
    """Return the 95% interval of each row's rank, from its draws. Rank 1 is the highest."""
    ranks = np.empty(draws.shape, dtype=np.int32)
    places = np.arange(1, len(draws) + 1, dtype=np.int32)[:, None]
    np.put_along_axis(ranks, np.argsort(-draws, axis=0), places, axis=0)
    ends = np.quantile(ranks, [ALPHA / 2, 1 - ALPHA / 2], axis=1, method="inverted_cdf")
    return ends.T.astype(np.int64)
