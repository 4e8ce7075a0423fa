"""Difference-of-means directions, judged on experiences that they were not fitted on.

A direction is a weighted sum of activations, so all that is asked of it follows from the
activations' inner products. That makes fitting again under hundreds of shuffles cheap.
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
HALVINGS = 20
# A shuffle that repeats the true labels must count as reaching their figure.
ROUNDING = 1e-9


class Labellings:
    """The true valences and then their shuffles, each with its own folds and halves.

    One serves every language and task, so that all hold out and shuffle the same experiences.
    Each valence needs two experiences.
    """

    def __init__(self, positive: Flags, rng: np.random.Generator, shuffles: int = SHUFFLES) -> None:
        size = len(positive)
        fold = _place_in_side(positive, np.arange(size)) % FOLDS
        training = fold != np.arange(fold.max() + 1)[:, None]
        half = np.array(
            [_place_in_side(positive, rng.permutation(size)) % 2 == 0 for _ in range(HALVINGS)]
        )
        # In a shuffle, each experience takes over another's valence, fold and halves.
        roles = np.array([np.arange(size), *(rng.permutation(size) for _ in range(shuffles))])

        def shuffled(weights: Floats) -> Floats:
            return np.ascontiguousarray(np.moveaxis(weights[..., roles], -2, 0))

        self.positive, self.fold = positive[roles], fold[roles]
        self.whole = _contrast(positive, np.ones(size, bool))
        # Weights over experiences, as [labellings, folds, experiences].
        self.held_out = shuffled(_contrast(positive, training))
        self.training_mean = shuffled(_mean_of(training))
        # As [labellings, halvings, 2, experiences].
        self.halves = shuffled(_contrast(positive, np.stack([half, ~half], axis=1)))


class Cloud:
    """One language's and task's activations, given as [experiences, layers, hidden]."""

    def __init__(self, states: Floats, labellings: Labellings) -> None:
        self.labellings = labellings
        # What all the activations share is far longer than how they differ, and would cost digits.
        centred = states - states.mean(axis=0, dtype=np.float64)
        self._states = centred.astype(np.float32).swapaxes(0, 1)

    def direction(self, layer: int, without: int | None = None) -> Floats:
        """The unit direction of all experiences, or of those outside one experience's fold."""
        labellings = self.labellings
        weights = labellings.whole
        if without is not None:
            weights = labellings.held_out[0, labellings.fold[0, without]]
        return unit(weights @ self._states[layer])

    def projections(self, target: "Cloud") -> Floats:
        """The target on this cloud's held-out directions, as [layers, labellings, experiences]."""
        labellings, layers = self.labellings, []
        for gram, lengths in zip(self._gram(target), self._held_out_lengths, strict=True):
            along = _times(labellings.held_out, gram)
            along -= np.vecdot(along, labellings.training_mean)[..., None]
            along = _ratio(along, lengths[..., None])
            layers.append(np.take_along_axis(along, labellings.fold[:, None], axis=1)[:, 0])
        return np.array(layers)

    def cosines(self, other: "Cloud") -> Floats:
        """Between one half's direction here and the other half's there, as [layers, labellings]."""
        halves = self.labellings.halves
        products = [np.vecdot(_times(halves, g), halves[:, :, ::-1]) for g in self._gram(other)]
        cosines = _ratio(np.array(products), self._half_lengths * other._half_lengths[..., ::-1])
        means: Floats = np.clip(cosines.mean(axis=(2, 3)), -1, 1)
        return means

    @cached_property
    def _held_out_lengths(self) -> Floats:
        return self._lengths(self.labellings.held_out)

    @cached_property
    def _half_lengths(self) -> Floats:
        return self._lengths(self.labellings.halves)

    def _lengths(self, weights: Floats) -> Floats:
        squares = [np.vecdot(_times(weights, gram), weights) for gram in self._gram(self)]
        lengths: Floats = np.sqrt(np.maximum(squares, 0))
        return lengths

    def _gram(self, other: "Cloud") -> Floats:
        own, others = (cloud._states.astype(np.float64) for cloud in (self, other))
        gram: Floats = own @ others.swapaxes(1, 2)
        return gram


class Null(NamedTuple):
    mean: float
    low: float
    high: float
    p: float


def null_of(figures: Floats) -> Null:
    """From a figure under each labelling, the true one first."""
    low, high = np.quantile(figures[1:], [ALPHA / 2, 1 - ALPHA / 2])
    reached = np.mean(figures >= figures[0] - ROUNDING)
    return Null(*map(float, (figures[1:].mean(), low, high, reached)))


def auc(projections: Floats, positive: Flags) -> Floats:
    """Over the last axis. Ties count as half."""
    from scipy.stats import rankdata  # Slow to import, and every run imports this module.

    above, below = positive.sum(axis=-1), (~positive).sum(axis=-1)
    ranks = (rankdata(projections, axis=-1) * positive).sum(axis=-1)
    shares: Floats = (ranks - above * (above + 1) / 2) / (above * below)
    return shares


def unit(vector: Floats) -> Floats:
    return _ratio(vector, np.linalg.norm(vector, axis=-1, keepdims=True))


def _place_in_side(positive: Flags, order: NDArray[np.integer]) -> NDArray[np.int64]:
    places = np.empty(len(positive), np.int64)
    for side in (positive, ~positive):
        places[order[side[order]]] = np.arange(side.sum())
    return places


def _contrast(positive: Flags, used: Flags) -> Floats:
    return _mean_of(used & positive) - _mean_of(used & ~positive)


def _mean_of(members: Flags) -> Floats:
    weights: Floats = members / members.sum(axis=-1, keepdims=True)
    return weights


def _times(weights: Floats, gram: Floats) -> Floats:
    """As one product: NumPy would make thousands of small ones."""
    return (weights.reshape(-1, len(gram)) @ gram).reshape(weights.shape)


def _ratio(values: Floats, lengths: Floats) -> Floats:
    """A layer whose activations are all equal has no direction, and gives zeros."""
    ratios: Floats = np.divide(values, lengths, out=np.zeros_like(values), where=lengths > 0)
    return ratios
