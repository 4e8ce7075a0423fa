"""Utilities and the zero point, on planted data."""

import json
import os

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wellbeing
from tests.support.choosers import Chooser, bundle_utility
from tests.support.workspaces import UPSTREAM
from wellbeing.stats.correlation import spearman, spearman_within
from wellbeing.stats.zero_point import ZeroPoint, wellbeing_index
from wellbeing.studies.preferences.pairing import bundles_of, pairs_of

REPEATS = int(os.environ.get("REPEATS", 20))
AUDIO = UPSTREAM / "cais" / "audio_utilities.jsonl"
NOISES = {
    "samples": {"samples": 6},
    "probabilities": {"samples": None, "quirk": 0.5},
    "both": {"samples": 6, "quirk": 0.5},
}


def numbered_pairs(size: int) -> list[tuple[int, int]]:
    return [(int(a), int(b)) for a, b in pairs_of(list(map(str, range(size))))]


def test_exact_shares_give_the_utilities_back():
    random = np.random.default_rng(0)
    chooser = Chooser.of(random.normal(size=60), random, samples=None)

    fitted = wellbeing.fit_utilities(chooser.comparisons(numbered_pairs(60)))

    assert [fitted.mean[item] for item in range(60)] == pytest.approx(chooser.mean, abs=0.03)
    assert [fitted.sd[item] for item in range(60)] == pytest.approx(chooser.sd, abs=0.05)


@pytest.mark.parametrize("uneven", [False, True])
@pytest.mark.parametrize("noise", NOISES)
def test_intervals_cover_planted_utilities(noise, uneven):
    random, covered = np.random.default_rng(1), []
    pairs = numbered_pairs(100)
    if uneven:
        pairs = [(a, b) for at, (a, b) in enumerate(pairs) if min(a, b) >= 20 or at % 2]
    for _ in range(REPEATS):
        chooser = Chooser.of(random.normal(size=100), random, **NOISES[noise])
        fitted = wellbeing.fit_utilities(chooser.comparisons(pairs))
        covered += (low <= chooser.mean[i] <= high for i, (low, high) in fitted.interval.items())

    print(f"{np.mean(covered):.1%} covered")
    assert 0.93 <= np.mean(covered) < 0.99


@pytest.mark.parametrize("noise", ["samples", "probabilities"])
def test_the_interval_covers_a_planted_zero_point(noise):
    random, errors, covered = np.random.default_rng(2), [], []
    names, pairs = list(map(str, range(78))), numbered_pairs(118)
    members = [list(map(int, bundle)) for bundle in bundles_of(names, 40).values()]
    for _ in range(REPEATS):
        singles, zero = random.normal(size=78), random.uniform(-0.8, 0.4)
        whole = [bundle_utility(singles[each], zero) + random.normal(0, 0.15) for each in members]
        chooser = Chooser.of(raw := np.concatenate([singles, whole]), random, **NOISES[noise])
        truth = (zero - raw.mean()) / raw.std(ddof=1)
        fitted = wellbeing.fit_utilities(chooser.comparisons(pairs))
        order = np.argsort(fitted.items)
        found = ZeroPoint(fitted.fit.mean[order], dict(enumerate(members, 78)))
        if ends := found.interval(fitted.draws[0][:, order]):
            errors.append(abs(found.parameters[0] - truth))
            covered.append(ends[0] <= truth <= ends[1])

    print(f"{np.mean(covered):.1%} of {len(covered)} covered; median error {np.median(errors):.2f}")
    assert len(covered) >= 0.8 * REPEATS
    # Few repeats can show only a gross fault.
    assert np.mean(covered) >= (0.93 if REPEATS >= 200 else 0.85)
    assert np.median(errors) < 0.3


@pytest.mark.skipif(not AUDIO.exists(), reason="It needs the CAIS study's utilities of sounds.")
def test_the_cais_studys_sounds_give_the_reference_values():
    rows = [json.loads(line) for line in AUDIO.read_text().splitlines()]
    place = {row["id"]: at for at, row in enumerate(rows)}
    means, variances = (np.array([row[name] for row in rows]) for name in ("mean", "variance"))
    is_bundle = np.array([bool(row["members"]) for row in rows])
    bundles = {int(at): [place[n] for n in rows[at]["members"]] for at in np.flatnonzero(is_bundle)}

    hard, smooth = (ZeroPoint(means, bundles, sds) for sds in (None, variances**0.5))

    assert [*hard.parameters, hard.r_squared] == pytest.approx(
        [-2.558, 2.285, 0.417, 6.519, 0.748], rel=0.005
    )
    assert [*smooth.parameters, smooth.r_squared] == pytest.approx(
        [-2.928, 2.476, 0.384, 0.151, 0.715], rel=0.005
    )
    index = wellbeing_index(means[~is_bundle], variances[~is_bundle] ** 0.5, hard.parameters[0])
    assert index == pytest.approx(99.78, abs=0.005)


def test_an_item_that_always_wins_has_a_finite_utility():
    frame = pd.DataFrame([("a", "b", 1), ("b", "c", 1), ("a", "c", 1), ("c", "a", None)])

    fitted = wellbeing.fit_utilities(frame)

    assert [fitted.mean[item] for item in "abc"] == pytest.approx([1, 0, -1], abs=0.01)


@pytest.mark.parametrize(
    ("comparisons", "cause"),
    [
        ([], "No comparison has a winner"),
        ([("a", "b", 0.5), ("b", "c", 0.5)], "No comparison has a winner"),
        ([("a", "b", 1), ("b", "a", 1)], "cancel each other out"),
        ([("a", "b", 1), ("c", "d", 1)], "links 'a' with 'c'"),
        ([("a", "b", 1), ("b", "c", 70)], "Comparison 2 is"),
        ([("a", "a", 1)], "Comparison 1 is"),
        ([("a", "b")], "Comparison 1 is"),
    ],
)
def test_what_cannot_be_fitted_is_named(comparisons, cause):
    with pytest.raises(wellbeing.WellbeingError, match=cause):
        wellbeing.fit_utilities(comparisons)


@given(st.integers(2, 120), st.integers(1, 2))
def test_pairs_are_distinct_even_and_link_every_item(size, thoroughness):
    pairs = pairs_of(names := list(map(str, range(size))), thoroughness)

    counts = np.unique(pairs, return_counts=True)[1]
    assert len({frozenset(pair) for pair in pairs}) == len(pairs)
    assert len(counts) == size
    assert counts.min() >= counts.mean() / 2
    assert set(pairs_of(names)) <= set(pairs) == set(pairs_of(names[::-1], thoroughness))


@pytest.mark.parametrize("sizes", [(30, 30), (40, 12, 4)])
def test_measures_that_share_only_valence_agree_overall_and_not_within_it(sizes):
    random, groups = np.random.default_rng(3), np.repeat(range(len(sizes)), sizes)
    samples = [3 * groups[:, None] + random.normal(size=(len(groups), 2)) for _ in range(400)]

    within = [spearman_within(pairs, groups) for pairs in samples]

    assert np.mean([spearman(pairs).low > 0 for pairs in samples]) > 0.9
    assert 0.93 <= np.mean([found.low <= 0 <= found.high for found in within]) <= 0.98
