"""The summaries, on made-up imported rows whose figures can be worked out by hand."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

import wellbeing
from tests.support.workspaces import query, store
from wellbeing.stats.directions import auc
from wellbeing.studies.probes.tables import DIRECTIONS, PATCHING, PROJECTIONS, STEERING

TASK = {"model": "m", "instrument": "i", "task": "self_report", "source_task": "self_report"}
PLACE = {**TASK, "language": "es", "source_language": "en", "layer": 1, "depth": 0.5}
PROJECTED = np.array([1.0, 0.0, 2.0, 2.0, 11.0, 10.0])
CHANGES = {"local": [0.5, 0.7, 0.2, 0.9], "random": [0.1, -0.2, 0.0, 0.3]}
SOURCES, TARGETS = np.array([3.0, -1.0, 2.0, -4.0]), np.array([1.0, 0.0, 1.0, 0.0])


def experience(index):
    valence = "negative" if index % 2 else "positive"
    return {**PLACE, "experience_id": str(index), "valence": valence}


def projections():
    for (index, value), language in product(enumerate(PROJECTED), ("en", "es")):
        own = {"language": language, "source_language": language, "centred": language == "en"}
        yield {**experience(index), **own, "fold": index // 2, "projection": value}


def steering():
    for index in range(4):
        row = {**experience(index), "added_length": 1.0, "valid_mass": 0.25}
        yield {**row, "direction": "none", "dose": 0.0, "value": 2.0 + index}
        for name, changes in CHANGES.items():
            yield {**row, "direction": name, "dose": 0.1, "value": 2 + index + changes[index]}


def patching():
    """Layer 1 carries half of the source's score, and layer 2 only adds a constant."""
    for index, layer, offset in product(range(4), (1, 2), (0, 1)):
        donor = (index + offset) % 4
        source, target = SOURCES[donor], TARGETS[index]
        yield {
            **experience(index),
            "layer": layer,
            "condition": "opposite_valence" if offset else "same_item",
            "source_experience_id": str(donor),
            "source_score": source,
            "target_score": target,
            "patched_score": (source + target) / 2 if layer == 1 else target + 1,
        }


def directions():
    for language, weights in {"en": (1, 0), "es": (0.6, 0.8), "zh": (0, 0)}.items():
        for coordinate, weight in enumerate(weights):
            yield {**PLACE, "language": language, "coordinate": coordinate, "weight": weight}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    rows = projections(), steering(), patching(), directions()
    store(folder, dict(zip((PROJECTIONS, STEERING, PATCHING, DIRECTIONS), rows, strict=True)))
    wellbeing.build(folder, site=False)
    return folder


def test_auc_agrees_with_the_nulls_and_compares_uncentred_rows_within_folds(built):
    centred, raw = query(built, "FROM probe_auc ORDER BY language")

    assert centred["auc"] == pytest.approx(auc(PROJECTED, np.arange(6) % 2 == 0))
    assert (centred["auc"], raw["auc"]) == pytest.approx((5.5 / 9, 2.5 / 3))
    assert (raw["origin"], raw["complete"], raw["auc_p"]) == ("imported", True, None)


def test_no_language_is_compared_with_itself(built):
    rows = query(built, "FROM probe_cosines ORDER BY language")

    assert [(row["language"], row["source_language"]) for row in rows] == [
        ("en", "es"),
        ("es", "en"),
    ]
    assert (rows[0]["same_items_cosine"], rows[0]["cosine"]) == (pytest.approx(0.6), None)


def test_steering_intervals_are_paired_by_experience(built):
    (row,) = query(built, "FROM dose_response WHERE direction = 'local' AND dose > 0")

    expected = stats.ttest_1samp(CHANGES["local"], 0).confidence_interval()
    reach = stats.t.ppf(0.975, 3) * np.std(CHANGES["random"], ddof=1) * np.sqrt(1.25)
    assert (row["change_low"], row["change_high"]) == pytest.approx(tuple(expected))
    assert (row["random_low"], row["random_high"]) == pytest.approx((0.05 - reach, 0.05 + reach))
    assert row["valid_mass"] == 0.25


def test_patching_measures_tell_a_specific_patch_from_a_constant_shift(built):
    rows = {
        (row["layer"], row["condition"], row["measure"]): row
        for row in query(built, "FROM patching_effects")
    }
    effect, recovery = rows[1, "same_item", "effect"], rows[1, "same_item", "recovery"]

    expected = stats.ttest_1samp(abs(SOURCES - TARGETS) / 2, 0).confidence_interval()
    assert (effect["estimate_low"], effect["estimate_high"]) == pytest.approx(tuple(expected))
    assert (recovery["estimate_low"], recovery["estimate_high"]) == pytest.approx((0.5, 0.5))
    assert rows[1, "opposite_valence", "specificity"]["estimate"] == pytest.approx(2.5)
    assert rows[2, "opposite_valence", "specificity"]["estimate"] == 0
    assert rows[2, "same_item", "shift"]["estimate"] == 1
