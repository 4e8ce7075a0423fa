"""Exploratory factor analysis: parallel analysis, minimum residuals and promax.

Every function takes one row per response and one column per item.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

_RANDOM_SETS = 100
_PERCENTILE = 95
_PROMAX_POWER = 4
_MIN_UNIQUENESS = 0.005
_TOLERANCE = 1e-10
_MAX_ITERATIONS = 2000


@dataclass(frozen=True, slots=True)
class ParallelAnalysis:
    """The correlation matrix's eigenvalues, largest first, and the thresholds from random data."""

    eigenvalues: Floats
    thresholds: Floats
    retained: int


def parallel_analysis(scores: ArrayLike, *, seed: int = 0) -> ParallelAnalysis | None:
    """Count the leading eigenvalues above the 95th percentile of 100 random-normal sets.

    Return None if an item is constant, a score is missing, or there are no more rows than items.
    """
    table = np.asarray(scores, dtype=np.float64)
    correlations = _correlations(table)
    if correlations is None:
        return None
    eigenvalues = np.linalg.eigvalsh(correlations)[::-1].astype(np.float64)
    rows, items = table.shape
    thresholds = np.percentile(_random_eigenvalues(rows, items, seed), _PERCENTILE, axis=0)
    retained = int(np.cumprod(eigenvalues > thresholds).sum())
    return ParallelAnalysis(eigenvalues, thresholds, retained)


def factor_loadings(scores: ArrayLike, factors: int) -> Floats | None:
    """Extract `factors` factors by minimum residuals and rotate them by promax (power 4).

    The pattern matrix has a row per item and a column per factor, largest variance first. Each
    column's sign is set so that its largest loading is positive.

    Return None if `parallel_analysis` would, or if the scores do not hold that many factors.
    """
    correlations = _correlations(np.asarray(scores, dtype=np.float64))
    if correlations is None or not 1 <= factors < len(correlations):
        return None
    unrotated = _minres(correlations, factors)
    if np.linalg.matrix_rank(unrotated, tol=1e-4) < factors:
        return None
    pattern, factor_correlations = _promax(unrotated)
    variance = np.diag(factor_correlations @ pattern.T @ pattern) / len(pattern)
    order = np.argsort(-variance, kind="stable")
    signs = np.sign(pattern[np.abs(pattern).argmax(axis=0), np.arange(factors)])
    return np.asarray((pattern * signs)[:, order])


def _correlations(table: Floats) -> Floats | None:
    if table.ndim != 2 or not 2 <= table.shape[1] < table.shape[0]:
        return None
    if not np.isfinite(table).all() or (np.ptp(table, axis=0) < _TOLERANCE).any():
        return None
    return np.asarray(np.corrcoef(table, rowvar=False), dtype=np.float64)


def _random_eigenvalues(rows: int, items: int, seed: int) -> Floats:
    # The scatter matrix of normal rows is Wishart. Bartlett's decomposition draws it directly,
    # so the cost does not depend on the number of rows.
    rng = np.random.default_rng(seed)
    roots = np.tril(rng.standard_normal((_RANDOM_SETS, items, items)), k=-1)
    diagonal = np.arange(items)
    squares = rng.chisquare(rows - 1 - diagonal, size=(_RANDOM_SETS, items))
    roots[:, diagonal, diagonal] = np.sqrt(squares)
    roots /= np.linalg.norm(roots, axis=2, keepdims=True)
    return np.linalg.eigvalsh(roots @ roots.transpose(0, 2, 1))[:, ::-1].astype(np.float64)


def _minres(correlations: Floats, factors: int) -> Floats:
    from scipy.optimize import minimize  # It takes half a second to import.

    def loadings(uniqueness: Floats) -> Floats:
        values, vectors = np.linalg.eigh(correlations - np.diag(uniqueness))
        return np.asarray(vectors[:, -factors:] * np.sqrt(values[-factors:].clip(min=0)))

    def loss(uniqueness: Floats) -> tuple[float, Floats]:
        common = loadings(uniqueness)
        residuals = correlations - np.diag(uniqueness) - common @ common.T
        return float((residuals**2).sum()), -2 * np.diag(residuals)

    unexplained = 1 / np.diag(np.linalg.pinv(correlations, hermitian=True))
    best = minimize(
        loss,
        unexplained.clip(_MIN_UNIQUENESS, 1),
        jac=True,
        method="L-BFGS-B",
        bounds=[(_MIN_UNIQUENESS, 1)] * len(correlations),
        options={"ftol": 1e-14, "gtol": 1e-8, "maxiter": _MAX_ITERATIONS},
    )
    return loadings(best.x)[:, ::-1]


def _varimax(loadings: Floats) -> Floats:
    rotation = np.eye(loadings.shape[1])
    criterion = 0.0
    for _ in range(_MAX_ITERATIONS):
        rotated = loadings @ rotation
        gradient = loadings.T @ (rotated**3 - rotated * (rotated**2).mean(axis=0))
        left, singular, right = np.linalg.svd(gradient)
        rotation = left @ right
        if singular.sum() <= criterion * (1 + _TOLERANCE):
            break
        criterion = singular.sum()
    return loadings @ rotation


def _promax(loadings: Floats) -> tuple[Floats, Floats]:
    """Give the pattern matrix and the factors' correlations, as R's `stats::promax` does."""
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True).clip(min=_TOLERANCE)
    orthogonal = _varimax(loadings / lengths) * lengths
    target = np.sign(orthogonal) * np.abs(orthogonal) ** _PROMAX_POWER
    transform = np.linalg.lstsq(orthogonal, target)[0]
    covariances = np.linalg.pinv(transform.T @ transform, hermitian=True)
    spread = np.sqrt(np.diag(covariances))
    return orthogonal @ transform * spread, covariances / np.outer(spread, spread)
