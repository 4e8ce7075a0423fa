import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellbeing.stats.reliability import cronbach_alpha, spearman_brown, split_half


def parallel_items(rows, items, error=1.0, seed=0):
    """Items of one true score, whose sum has reliability items / (items + error**2)."""
    random = np.random.default_rng(seed)
    return random.standard_normal((rows, 1)) + error * random.standard_normal((rows, items))


def long_form(table):
    return table.ravel(), np.repeat(np.arange(len(table)), table.shape[1])


def test_alpha_of_a_worked_example():
    # Both items have variance 5/3 and their sum 16/3, so alpha is 2 * (1 - 10/16).
    alpha = cronbach_alpha([[1, 2], [2, 1], [3, 4], [4, 3], [np.nan, 9]])
    assert alpha.value == pytest.approx(0.75)
    # F(3, 3) has its 97.5th percentile at 15.439.
    assert (alpha.low, alpha.high) == pytest.approx((1 - 0.25 * 15.439, 1 - 0.25 / 15.439), 1e-4)
    assert alpha.without_item == (None, None)


def test_the_interval_covers_the_true_alpha_95_times_in_100():
    alphas = [cronbach_alpha(parallel_items(30, 10, 2, seed)) for seed in range(600)]
    assert np.mean([a.low < 10 / 14 < a.high for a in alphas]) == pytest.approx(0.95, abs=0.025)


def test_dropping_a_stray_item_raises_alpha():
    alpha = cronbach_alpha(np.c_[parallel_items(5000, 3), parallel_items(5000, 1, seed=1)])
    assert alpha.without_item[3] == pytest.approx(0.75, abs=0.02)
    assert max(alpha.without_item[:3]) < alpha.value < alpha.without_item[3]


@pytest.mark.parametrize(
    "scores",
    [[], [[1, 2], [2, 3]], [[1], [2], [3]], np.full((9, 4), 0.1), [[1, 3], [2, 2], [3, 1]]],
)
def test_scores_without_an_alpha_give_none(scores):
    assert cronbach_alpha(scores) is None


@given(st.integers(0, 1000), st.integers(3, 40), st.integers(3, 10))
def test_alpha_without_an_item_is_alpha_of_the_rest(seed, rows, items):
    scores = parallel_items(rows, items, seed=seed)
    alpha = cronbach_alpha(scores)
    assert alpha.low < alpha.value < alpha.high <= 1
    assert alpha.without_item[0] == pytest.approx(cronbach_alpha(scores[:, 1:] * 3 + 1).value)


def test_spearman_brown():
    assert [spearman_brown(r) for r in (0, 0.6, 1, -1)] == [0, pytest.approx(0.75), 1, None]


def test_split_half_finds_the_planted_reliability():
    halves = split_half(*long_form(parallel_items(2000, 10, error=2)), splits=20)
    assert halves.correlation == pytest.approx(5 / 9, abs=0.03)
    assert halves.spearman_brown == pytest.approx(10 / 14, abs=0.03)


def test_split_half_is_seeded():
    values, units = long_form(parallel_items(20, 6))
    assert (
        split_half(values, units) == split_half(values, units) != split_half(values, units, seed=1)
    )


def test_split_half_scores_each_half_from_its_means():
    steady, units = long_form(parallel_items(50, 8, error=0))
    steady[::8] = np.nan
    values = np.c_[steady, 9 * np.random.default_rng(1).standard_normal(400)]
    assert split_half(values, units, score=lambda means: means[:, 0]).correlation == pytest.approx(
        1
    )
    assert split_half(values, units).correlation < 0.5


@pytest.mark.parametrize(
    ("values", "units"),
    [([], []), ([1, 2, 3, 4], list("aabb")), ([1, 2, 3], list("abc")), ([5] * 6, list("aabbcc"))],
)
def test_split_half_needs_three_units_that_can_be_halved_and_differ(values, units):
    assert split_half(values, units) is None
