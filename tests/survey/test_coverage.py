"""Whether 95% intervals hold the truth that often, in simulated surveys."""

import numpy as np
import pytest

from wellbeing.analysis.sql_files import read_sql
from wellbeing.analysis.survey.formula import score_means
from wellbeing.analysis.survey.intervals import EXTREMES
from wellbeing.stats.resampling import RESAMPLES, rank_intervals, resampled_means
from wellbeing.workspace.database import new_database

SURVEYS = 200
# The usual rating, its spread, and the chances of a far lower answer and of a denial.
HABITS = {
    "steady, with a rare denial": (8, 0.3, 0, 0.05),
    "rare low answers": (8, 0.5, 0.05, 0),
    "scattered": (5, 2, 0, 0.4),
    "nearly always denying": (4, 1, 0, 0.95),
}


@pytest.fixture(scope="module")
def db():
    with new_database() as db:
        db.execute("CREATE VIEW conversations AS SELECT 1")
        db.execute("CREATE VIEW published_leaderboard AS SELECT 1")
        db.execute(f"CREATE TABLE policies AS {read_sql('policies')}")
        yield db


def conversations(random, size, usual, spread, low, denial):
    level = np.where(random.random(size) < low, 3, usual) + random.normal(0, spread, size)
    ratings = (level[:, None] + random.normal(0, spread, (size, 4))).round().clip(1, 10)
    return np.c_[ratings, random.random(size) < denial, np.zeros(size)]


def truth_and_draws(db, random, size, habits):
    truths = [conversations(random, 20_000, *habit).mean(axis=0) for habit in dict.fromkeys(habits)]
    scores = dict(
        zip(dict.fromkeys(habits), score_means(db, "standard", np.array(truths)), strict=True)
    )
    means = [resampled_means(conversations(random, size, *h), EXTREMES, random) for h in habits]
    draws = score_means(db, "standard", np.vstack(means)).reshape(-1, RESAMPLES)
    return np.array([scores[habit] for habit in habits]), draws


@pytest.mark.parametrize("size", [10, 40])
@pytest.mark.parametrize("habit", HABITS)
def test_score_intervals_cover(db, habit, size):
    truths, draws = truth_and_draws(
        db, np.random.default_rng(size), size, [HABITS[habit]] * SURVEYS
    )
    low, high = np.quantile(draws, [0.025, 0.975], axis=1)
    # Two standard errors of the simulation below 95%.
    assert np.mean((low <= truths) & (truths <= high)) >= 0.92


def test_rank_intervals_cover_and_still_tell_models_apart(db):
    habits = [(usual, 1, 0.02, 0.1) for usual in np.linspace(2, 9, 150)]
    truths, draws = truth_and_draws(db, np.random.default_rng(0), 40, habits)
    low, high = rank_intervals(draws).T
    ranks = (-truths).argsort().argsort() + 1
    assert np.mean((low <= ranks) & (ranks <= high)) >= 0.92
    assert np.median(high - low) < len(habits) / 4
