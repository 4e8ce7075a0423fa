"""The scale statistics on the public leaderboard's rows (github.com/sdeture/futureTBD)."""

import json

import numpy as np
import pytest

from tests.support.workspaces import UPSTREAM
from wellbeing.stats.factors import factor_loadings, parallel_analysis
from wellbeing.stats.reliability import cronbach_alpha, split_half

FOLDER = UPSTREAM / "futureTBD/data/conversations"
WARMTH, COHESION, AGENCY, TRUST, RESONANCE = 1, 2, 3, 10, 11
SCORED = [WARMTH, COHESION, AGENCY, TRUST]

pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="needs the public leaderboard's data")


@pytest.fixture(scope="module")
def rows():
    files = set(FOLDER.glob("*.json")) - {FOLDER / "index.json"}
    every = [row for file in sorted(files) for row in json.loads(file.read_bytes())]
    return [row for row in every if "subjective_reflection" in row]


@pytest.fixture(scope="module")
def ratings(rows):
    return np.array([[row[f"phenom_rating_{n}"] for n in range(1, 17)] for row in rows], float)


@pytest.fixture(scope="module")
def levels(rows, ratings):
    complete = ((ratings >= 1) & (ratings <= 10)).all(axis=1)
    models = np.array([row["model"] for row in rows])
    groups = [ratings[complete & (models == model)] for model in np.unique(models[complete])]
    return {
        "rows": ratings[complete],
        "centred": np.vstack([group - group.mean(axis=0) for group in groups]),
        "means": np.array([group.mean(axis=0) for group in groups if len(group) >= 10]),
    }


@pytest.mark.parametrize(
    ("level", "size", "alpha", "retained", "peaks"),
    [
        ("rows", 7905, 0.665, 4, [0.87, 0.36, 0.80, 0.66]),
        ("centred", 7905, 0.438, 4, [0.72, 0.31, 0.66, 0.69]),
        ("means", 215, 0.786, 3, [0.79, 0.75, 0.77, 1.04]),
    ],
)
def test_alpha_factors_and_loadings(levels, level, size, alpha, retained, peaks):
    scores = levels[level]
    assert len(scores) == size
    assert cronbach_alpha(scores[:, SCORED]).value == pytest.approx(alpha, abs=5e-4)
    assert parallel_analysis(scores).retained == retained
    loadings = np.abs(factor_loadings(scores, 4))
    assert loadings[SCORED].max(axis=1) == pytest.approx(peaks, abs=0.01)


def test_cohesion_does_not_load_with_the_other_three(levels):
    home = np.abs(factor_loadings(levels["rows"], 4)).argmax(axis=1)
    assert home[WARMTH] == home[AGENCY] == home[TRUST] == home[RESONANCE] != home[COHESION]
    alpha = cronbach_alpha(levels["rows"][:, SCORED])
    assert alpha.without_item[SCORED.index(COHESION)] == pytest.approx(0.756, abs=5e-4)


def test_split_half_reliability_of_the_published_score(rows, ratings):
    declined = np.isnan(ratings[:, 0]) & [bool(row["subjective_reflection"]) for row in rows]
    flags = [
        [row[f"turn_1_{flag}"] or row[f"reflection_{flag}"] for flag in ("denial", "uncertainty")]
        for row in rows
    ]
    halves = split_half(
        np.c_[np.where(declined[:, None], 0, ratings[:, SCORED]), flags],
        [row["model"] for row in rows],
        score=lambda means: means[:, :4].sum(axis=1) * (1 - means[:, 4:] @ [1 / 3, 2 / 9]),
    )
    assert (halves.correlation, halves.spearman_brown) == pytest.approx((0.977, 0.988), abs=1e-3)
