"""Difference-of-means directions, evaluated on held-out experiences.

A direction is a weighted sum of activations, so every statistic follows from the activations' inner
products (their Gram matrix). That makes it cheap to refit for hundreds of permutations.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wellbeing.stats.intervals import ALPHA

Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]

FOLDS = 5
SHUFFLES = 499
HALF_SPLITS = 20
# A permutation that equals the true classes must tie with them, despite rounding error.
TOLERANCE = 1e-9


class ClassAssignments:
    """The experiences' true classes (positive or negative), then random permutations of them.

    Each assignment has its own cross-validation folds and split halves. All languages and tasks
    share one instance, so that they hold out and permute the same experiences. Each class needs at
    least two experiences.
    """

    def __init__(self, positive: Flags, rng: np.random.Generator, shuffles: int = SHUFFLES) -> None:
        size = len(positive)
        fold = _index_within_class(positive, np.arange(size)) % FOLDS
        training = fold != np.arange(fold.max() + 1)[:, None]
        half = np.array(
            [
                _index_within_class(positive, rng.permutation(size)) % 2 == 0
                for _ in range(HALF_SPLITS)
            ]
        )
        # In a permutation, each experience takes over another's class, fold and halves.
        permutations = np.array(
            [np.arange(size), *(rng.permutation(size) for _ in range(shuffles))]
        )

        def shuffled(weights: Floats) -> Floats:
            return np.ascontiguousarray(np.moveaxis(weights[..., permutations], -2, 0))

        self.positive, self.fold = positive[permutations], fold[permutations]
        self.whole = _contrast_weights(positive, np.ones(size, bool))
        # These are weights over experiences, as [assignments, folds, experiences].
        self.held_out = shuffled(_contrast_weights(positive, training))
        self.training_mean = shuffled(_mean_weights(training))
        # These weights are [assignments, splits, 2, experiences].
        self.halves = shuffled(_contrast_weights(positive, np.stack([half, ~half], axis=1)))


class Cloud:
    """The activations for one language and task, given as [experiences, layers, hidden]."""

    def __init__(self, states: Floats, assignments: ClassAssignments) -> None:
        self.assignments = assignments
        # The mean is much larger than the differences, so keeping it would lose float32 precision.
        centred = states - states.mean(axis=0, dtype=np.float64)
        self._states = centred.astype(np.float32).swapaxes(0, 1)

    def direction(self, layer: int, without: int | None = None) -> Floats:
        """Return the unit direction, fitted without the fold of experience `without` if given."""
        assignments = self.assignments
        weights = assignments.whole
        if without is not None:
            weights = assignments.held_out[0, assignments.fold[0, without]]
        return unit(weights @ self._states[layer])

    def projections(self, target: "Cloud") -> Floats:
        """Project `target` on this cloud's held-out directions.

        The result is [layers, assignments, experiences].
        """
        assignments, layers = self.assignments, []
        for gram, norms in zip(self._gram(target), self._held_out_norms, strict=True):
            projected = _matmul(assignments.held_out, gram)
            projected -= np.vecdot(projected, assignments.training_mean)[..., None]
            projected = _safe_divide(projected, norms[..., None])
            layers.append(np.take_along_axis(projected, assignments.fold[:, None], axis=1)[:, 0])
        return np.array(layers)

    def cosines(self, other: "Cloud") -> Floats:
        """Return the mean cosine between the two clouds' directions, fitted on opposite halves.

        The result is [layers, assignments].
        """
        halves = self.assignments.halves
        products = [np.vecdot(_matmul(halves, g), halves[:, :, ::-1]) for g in self._gram(other)]
        cosines = _safe_divide(np.array(products), self._half_norms * other._half_norms[..., ::-1])
        means: Floats = np.clip(cosines.mean(axis=(2, 3)), -1, 1)
        return means

    @cached_property
    def _held_out_norms(self) -> Floats:
        return self._norms(self.assignments.held_out)

    @cached_property
    def _half_norms(self) -> Floats:
        return self._norms(self.assignments.halves)

    def _norms(self, weights: Floats) -> Floats:
        squares = [np.vecdot(_matmul(weights, gram), weights) for gram in self._gram(self)]
        norms: Floats = np.sqrt(np.maximum(squares, 0))
        return norms

    def _gram(self, other: "Cloud") -> Floats:
        own, others = (cloud._states.astype(np.float64) for cloud in (self, other))
        gram: Floats = own @ others.swapaxes(1, 2)
        return gram


class Null(NamedTuple):
    """A permutation test's null distribution (its mean and 95% range) and p-value."""

    mean: float
    low: float
    high: float
    p: float


def null_of(statistics: Floats) -> Null:
    """Run a permutation test on a statistic's value under each assignment, the true one first."""
    low, high = np.quantile(statistics[1:], [ALPHA / 2, 1 - ALPHA / 2])
    p_value = np.mean(statistics >= statistics[0] - TOLERANCE)
    return Null(*map(float, (statistics[1:].mean(), low, high, p_value)))


def auc(projections: Floats, positive: Flags) -> Floats:
    """Return the area under the ROC curve, over the last axis. Ties count as half."""
    from scipy.stats import rankdata  # It is slow to import, and most runs don't need it.

    positives, negatives = positive.sum(axis=-1), (~positive).sum(axis=-1)
    ranks = (rankdata(projections, axis=-1) * positive).sum(axis=-1)
    areas: Floats = (ranks - positives * (positives + 1) / 2) / (positives * negatives)
    return areas


def unit(vector: Floats) -> Floats:
    return _safe_divide(vector, np.linalg.norm(vector, axis=-1, keepdims=True))


def _index_within_class(positive: Flags, order: NDArray[np.integer]) -> NDArray[np.int64]:
    places = np.empty(len(positive), np.int64)
    for members in (positive, ~positive):
        places[order[members[order]]] = np.arange(members.sum())
    return places


def _contrast_weights(positive: Flags, used: Flags) -> Floats:
    return _mean_weights(used & positive) - _mean_weights(used & ~positive)


def _mean_weights(members: Flags) -> Floats:
    weights: Floats = members / members.sum(axis=-1, keepdims=True)
    return weights


def _matmul(weights: Floats, gram: Floats) -> Floats:
    """Multiply as one large matrix, since NumPy would otherwise do thousands of small products."""
    return (weights.reshape(-1, len(gram)) @ gram).reshape(weights.shape)


def _safe_divide(values: Floats, norms: Floats) -> Floats:
    """Divide, giving 0 for a norm of 0, as in a layer whose activations are all equal."""
    ratios: Floats = np.divide(values, norms, out=np.zeros_like(values), where=norms > 0)
    return ratios
