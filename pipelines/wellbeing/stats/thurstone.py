"""Thurstonian utilities: P(A over B) = Φ((mean A - mean B) / √(sd A² + sd B²)).

The fit maximises a penalised quasi-likelihood by Gauss-Newton steps. The penalties keep an item
that wins every comparison finite, and count for less the better the model fits.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import entr, log_ndtr, ndtr

from wellbeing.stats.resampling import Floats

Indices = NDArray[np.intp]

# The spreads of the normal priors on a raw mean and on a log standard deviation.
PRIOR_SPREADS = (5.0, 0.4)
LEAST_DISPERSION = 1e-4
MOST_STEPS, TOLERANCE = 60, 2e-3


class Pairs(NamedTuple):
    """Comparisons of items 0 to `size` - 1. `share` is the share that preferred `first`."""

    first: Indices
    second: Indices
    share: Floats
    size: int

    def where(self, kept: NDArray[np.bool_]) -> "Pairs":
        return Pairs(self.first[kept], self.second[kept], self.share[kept], self.size)

    def groups(self) -> Indices:
        """Items have the same number if a chain of comparisons links them."""
        edges = np.ones(len(self.first)), (self.first, self.second)
        graph = sparse.coo_array(edges, shape=(self.size, self.size))
        return np.asarray(connected_components(graph, directed=False)[1], dtype=np.intp)


class _Point:
    """The loss and its derivatives at one value of the means and log standard deviations."""

    def __init__(self, pairs: Pairs, raw: Floats) -> None:
        self.pairs, self.raw = pairs, raw
        first, second, share, size = pairs
        variances = np.exp(2 * raw[size:])
        self._variance = variances[first] + variances[second]
        self._part = variances[first] / self._variance
        self.z = (raw[first] - raw[second]) / np.sqrt(self._variance)
        # One tail gives both, and is the one that needs the precision.
        tail = log_ndtr(-np.abs(self.z))
        rest = np.log1p(-np.exp(tail))
        self._won, self._lost = np.where(self.z > 0, [rest, tail], [tail, rest])
        self.loss = -float(share @ self._won + (1 - share) @ self._lost)

    def derivatives(self) -> tuple[sparse.csr_array, Floats, Floats]:
        """The Jacobian of each pair's z, and the loss's slope and curvature in that z."""
        (first, second, share, size), z = self.pairs, self.z
        density = -z * z / 2 - np.log(2 * np.pi) / 2
        up, down = np.exp(density - self._won), np.exp(density - self._lost)
        slope = (1 - share) * down - share * up
        curvature = share * up * (up + z) + (1 - share) * down * (down - z)
        scale = 1 / np.sqrt(self._variance)
        values = np.column_stack([scale, -scale, -z * self._part, z * (self._part - 1)])
        columns = np.column_stack([first, second, first + size, second + size])
        entries = values.ravel(), columns.ravel(), np.arange(0, values.size + 1, 4)
        return sparse.csr_array(entries, shape=(len(z), 2 * size)), slope, curvature


@dataclass(frozen=True)
class Fit:
    """The means are centred and have a standard deviation of 1, as in the CAIS study."""

    _point: _Point
    _dispersion: float

    @cached_property
    def mean(self) -> Floats:
        return _standardised(self._point.raw)[0]

    @cached_property
    def sd(self) -> Floats:
        return _standardised(self._point.raw)[1]

    def predict(self, first: Indices, second: Indices) -> Floats:
        spread = np.hypot(self.sd[first], self.sd[second])
        return np.asarray(ndtr((self.mean[first] - self.mean[second]) / spread))

    def draws(self, count: int, random: np.random.Generator) -> tuple[Floats, Floats]:
        """Means and standard deviations that the data allow, one row for each draw.

        The covariance is a sandwich, since a model's choices need not be Thurstonian. Its
        residuals are jackknifed (HC3), because each item has few pairs.
        """
        jacobian, slope, curvature = self._point.derivatives()
        prior = _precisions(self._point.pairs.size) * self._dispersion
        hessian = (jacobian.T @ jacobian.multiply(curvature[:, None])).toarray() + np.diag(prior)
        inverse = linalg.inv(hessian)
        columns, values = jacobian.indices.reshape(-1, 4), jacobian.data.reshape(-1, 4)
        blocks = inverse[columns[:, :, None], columns[:, None, :]]
        leverage = curvature * np.einsum("ni,nij,nj->n", values, blocks, values)
        residuals = slope / np.maximum(1 - leverage, 0.1)
        noise = jacobian.T @ (residuals[:, None] * random.normal(size=(len(slope), count)))
        noise += np.sqrt(prior * self._dispersion)[:, None] * random.normal(size=noise.shape)
        return _standardised(self._point.raw + (inverse @ noise).T)


def fit_thurstone(pairs: Pairs) -> Fit:
    point, precisions = _Point(pairs, np.zeros(2 * pairs.size)), _precisions(pairs.size)
    least_loss = float(np.sum(entr(pairs.share) + entr(1 - pairs.share)))
    # Each mean takes a degree of freedom, and each penalised standard deviation about half of one.
    df = max(len(pairs.share) - 1.5 * pairs.size, len(pairs.share) / 4)
    for _ in range(MOST_STEPS):
        dispersion = float(np.clip(2 * (point.loss - least_loss) / df, LEAST_DISPERSION, 1))
        before, point = point, _step(point, precisions * dispersion)
        moved = _standardised(point.raw)[0] - _standardised(before.raw)[0]
        if np.sqrt(np.mean(moved**2)) < TOLERANCE:
            break
    return Fit(point, dispersion)


def _step(point: _Point, prior: Floats) -> _Point:
    jacobian, slope, curvature = point.derivatives()
    back, shape = jacobian.T, (len(prior), len(prior))
    diagonal = jacobian.power(2).T @ curvature + prior

    def times_hessian(vector: Floats) -> Floats:
        return np.asarray(back @ (curvature * (jacobian @ vector)) + prior * vector)

    step, _ = cg(
        LinearOperator(shape, times_hessian, dtype=float),
        -(back @ slope + prior * point.raw),
        rtol=0.03,
        maxiter=50,
        M=sparse.diags_array(1 / diagonal),
    )
    # A standard deviation changes by at most a factor of e in one step.
    step /= max(1, np.abs(step[point.pairs.size :]).max())
    for halvings in range(20):
        moved = _Point(point.pairs, point.raw + step / 2**halvings)
        if moved.loss + prior @ moved.raw**2 / 2 <= point.loss + prior @ point.raw**2 / 2:
            return moved
    return point


def _precisions(size: int) -> Floats:
    return np.repeat(1 / np.square(PRIOR_SPREADS), size)


def _standardised(raw: Floats) -> tuple[Floats, Floats]:
    means, log_sds = np.split(raw, 2, axis=-1)
    spread = np.maximum(means.std(axis=-1, ddof=1, keepdims=True), 1e-12)
    return (means - means.mean(axis=-1, keepdims=True)) / spread, np.exp(log_sds) / spread
