"""Fits by inner products, against fits made the long way."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellbeing.stats.directions import ClassAssignments, Cloud, auc, null_of, unit

POSITIVE = np.arange(20) % 2 == 0


def fitted(states, positive, used):
    return unit(states[used & positive].mean(axis=0) - states[used & ~positive].mean(axis=0))


@given(st.integers(2, 8), st.integers(2, 8), st.integers(0, 99))
def test_every_shuffle_is_a_whole_fit_without_the_experiences_it_judges(above, below, seed):
    rng = np.random.default_rng(seed)
    truth = rng.permutation(above + below) < above
    assignments = ClassAssignments(truth, rng, shuffles=3)
    source, target = rng.normal(size=(2, len(truth), 6)) + 50
    here, there = (Cloud(states[:, None], assignments) for states in (source, target))

    projections, cosines = here.projections(there)[0], here.cosines(there)[0]

    assert list(assignments.positive[0]) == list(truth)
    for place, (positive, folds) in enumerate(
        zip(assignments.positive, assignments.fold, strict=True)
    ):
        expected = [
            fitted(source, positive, folds != fold) @ (row - target[folds != fold].mean(axis=0))
            for row, fold in zip(target, folds, strict=True)
        ]
        assert projections[place] == pytest.approx(expected, abs=1e-4)
        halves = (assignments.halves[place] != 0).reshape(-1, len(truth))
        alike = [fitted(source, positive, h) @ fitted(target, positive, ~h) for h in halves]
        assert cosines[place] == pytest.approx(np.mean(alike), abs=1e-4)
    held_out = fitted(source, truth, assignments.fold[0] != assignments.fold[0, 1])
    assert here.direction(0, without=1) == pytest.approx(held_out, abs=1e-4)


def test_shared_topics_without_valence_beat_the_null_only_by_chance():
    """Each layer is an independent try, in which two languages differ by little."""
    rng = np.random.default_rng(0)
    assignments = ClassAssignments(POSITIVE, rng, shuffles=99)
    topics = rng.normal(size=(20, 200, 30))
    here, there = (Cloud(topics + rng.normal(size=topics.shape) / 9, assignments) for _ in "ab")

    aucs, cosines = auc(here.projections(there), assignments.positive), here.cosines(there)

    assert here.direction(0) @ there.direction(0) > 0.95
    assert cosines[:, 0].mean() == pytest.approx(0, abs=0.02)
    assert aucs[:, 0].mean() == pytest.approx(0.5, abs=0.04)
    for figures in (aucs, cosines):
        assert 0.01 < np.mean([null_of(layer).p <= 0.05 for layer in figures]) < 0.1


def test_equal_activations_have_no_direction():
    assignments = ClassAssignments(POSITIVE, np.random.default_rng(0), shuffles=9)
    flat = Cloud(np.full((20, 1, 4), 0.1, np.float32), assignments)

    assert not flat.direction(0).any()
    assert null_of(flat.cosines(flat)[0]) == (0, 0, 0, 1)
    assert null_of(auc(flat.projections(flat), assignments.positive)[0]) == (0.5, 0.5, 0.5, 1)
