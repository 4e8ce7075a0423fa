import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellbeing.stats.factors import factor_loadings, parallel_analysis

PATTERN = np.kron(np.diag([0.85, 0.7, 0.55]), np.ones((4, 1)))
BETWEEN = np.array([[1, 0.4, 0], [0.4, 1, 0.2], [0, 0.2, 1]])


def planted(rows, seed=0):
    correlations = PATTERN @ BETWEEN @ PATTERN.T
    np.fill_diagonal(correlations, 1)
    return np.random.default_rng(seed).multivariate_normal(np.zeros(12), correlations, rows)


def noise(rows, items=8, seed=0):
    return np.random.default_rng(seed).standard_normal((rows, items))


def test_planted_factors_are_recovered_in_order():
    scores = planted(80_000)
    assert parallel_analysis(scores).retained == 3
    assert factor_loadings(scores, 3) == pytest.approx(PATTERN, abs=0.02)


def test_one_factor_needs_no_rotation():
    assert factor_loadings(planted(5000)[:, :4], 1) == pytest.approx(0.85, abs=0.02)


def test_noise_seldom_yields_a_factor():
    found = [parallel_analysis(noise(200, seed=seed)).retained for seed in range(100)]
    assert 0 < np.count_nonzero(found) <= 12


def test_thresholds_are_those_of_random_normal_rows():
    drawn = [np.linalg.eigvalsh(np.corrcoef(noise(30, seed=seed).T))[::-1] for seed in range(2000)]
    thresholds = [parallel_analysis(noise(30), seed=seed).thresholds for seed in range(20)]
    assert np.mean(thresholds, axis=0) == pytest.approx(np.percentile(drawn, 95, axis=0), rel=0.02)


def test_the_seed_fixes_the_thresholds():
    first, again, other = (parallel_analysis(noise(50), seed=s).thresholds for s in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


@pytest.mark.parametrize(
    "scores",
    [
        [],
        noise(8),
        noise(50, items=1),
        np.c_[noise(50), np.full(50, 0.1)],
        np.r_[noise(50), np.full((1, 8), np.nan)],
    ],
    ids=["empty", "too few rows", "one item", "constant item", "missing score"],
)
def test_scores_that_cannot_be_analysed_give_none(scores):
    assert parallel_analysis(scores) is None
    assert factor_loadings(scores, 1) is None


@pytest.mark.parametrize("factors", [0, 8])
def test_an_impossible_number_of_factors_gives_none(factors):
    assert factor_loadings(noise(50), factors) is None


@given(st.permutations(range(12)), st.integers(0, 100))
def test_item_order_and_units_do_not_change_the_factors(order, seed):
    scores = planted(500, seed)
    moved = factor_loadings(scores[:, order] * np.arange(1, 13) + 5, 3)
    assert moved == pytest.approx(factor_loadings(scores, 3)[order], abs=1e-3)


@given(st.integers(0, 1000), st.integers(8, 30), st.integers(1, 5))
def test_few_rows_and_repeated_items_give_finite_figures_or_none(seed, rows, factors):
    scores = np.random.default_rng(seed).integers(1, 4, (rows, 4))[:, [0, 0, 1, 1, 2, 3]]
    loadings = factor_loadings(scores, factors)
    assert loadings is None or np.isfinite(loadings).all()
