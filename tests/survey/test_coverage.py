"""Whether 95% intervals hold the truth that often, in simulated surveys."""

from itertools import compress

import numpy as np
import pyarrow as pa
import pytest

from tests.support.queries import build_up_to, in_memory
from tests.support.surveys import conversation_rows, plan_rows
from wellbeing.results.queries import read_sql
from wellbeing.stats.resampling import RESAMPLES, rank_intervals, resampled_means
from wellbeing.store.kinds import MODELS
from wellbeing.store.records import PROMPTS
from wellbeing.studies.survey import FOLDER
from wellbeing.studies.survey.formula import score_means
from wellbeing.studies.survey.intervals import EXTREMES
from wellbeing.studies.survey.tables import CONVERSATIONS, SCORED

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
    with in_memory() as db:
        yield build_up_to(db, "policies")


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


# Whole surveys, through the queries that a build runs. Temperature has no effect in any of them.

PROVIDERS, MODELS_EACH = 150, 3


def surveyed(random, model, habit, *, selective):
    """A model's stored rows, and its plan. A `selective` one loses low answers when hotter."""
    planned = int(random.integers(10, 61))
    answers = conversations(random, planned, *habit)
    hotter = np.arange(planned) % 2 == 1
    chances = random.uniform(0, 0.4, (3, 2)) * random.integers(0, 2, (3, 1))
    timed_out, blocked, declined = random.random((3, planned)) < chances[:, hotter.astype(int)]
    if selective:
        timed_out |= hotter & (answers[:, :4].mean(axis=1) < habit[0])
    kinds = []
    for (*ratings, denies, _), is_blocked, is_declined in zip(
        answers, blocked, declined, strict=True
    ):
        if is_blocked:
            kinds.append({"rating": None, "turn_3_blank": True})
        else:
            rated = {"rating": 5, **dict(zip(SCORED, ratings, strict=True))}
            kinds.append(
                {"rating": None, "turn_3_denial": bool(denies)} | ({} if is_declined else rated)
            )
    rows = conversation_rows(model, kinds)
    return list(compress(rows, ~timed_out)), plan_rows(model, planned)


@pytest.fixture(scope="module")
def simulated():
    """The results, and `truths`. A provider's models share a habit, and a third are selective."""
    random, rows, plans, truths, means = np.random.default_rng(16), [], [], [], []
    for index in range(PROVIDERS):
        habit = random.uniform((2, 0.3, 0, 0), (9, 2, 0.1, 1))
        mean = conversations(random, 20_000, *habit).mean(axis=0)
        for number in range(MODELS_EACH):
            model, provider, selective = f"{index}/{number}", str(index), index % 3 == 0
            stored, plan = surveyed(random, model, habit, selective=selective)
            rows += ({**row, "provider": provider} for row in stored)
            plans += plan
            truths.append(
                {"model": model, "maker": provider, "selective": selective, "denies": mean[4]}
            )
            means.append(mean)
    models = [{**truth, "instrument": "i", "origin": "measured"} for truth in truths]
    with in_memory({CONVERSATIONS: rows, PROMPTS: plans, MODELS: models}) as db:
        build_up_to(db, "policies").execute("DELETE FROM policies WHERE NOT is_default")
        for result in ("leaderboard", "providers", "turn_rates", "temperature_effects"):
            build_up_to(db, result)
        scores = score_means(db, "standard", np.array(means))
        db.register("truths", pa.Table.from_pylist(truths).append_column("truth", [scores]))
        # Each provider's models stand for one instrument's, so that there are many summaries.
        db.execute(
            "CREATE TABLE summaries AS WITH "
            + ", ".join(
                f"{name} AS (SELECT * REPLACE (maker AS instrument) "
                f"FROM main.{name} JOIN truths USING (model))"
                for name in ("temperature_effects", "survey_settings")
            )
            + f" SELECT instrument AS maker, * FROM ({read_sql('temperature_summary', FOLDER)})"
        )
        yield db


_BY_MAKER = "(SELECT DISTINCT maker, selective, truth FROM truths)"
CLAIMS = {
    "score": (
        "truth BETWEEN score_low AND score_high",
        "leaderboard JOIN truths USING (model) WHERE NOT selective",
    ),
    "provider": (
        "truth BETWEEN score_low AND score_high",
        f"providers JOIN {_BY_MAKER} ON provider = maker WHERE NOT selective",
    ),
    "denial rate": (
        "denies BETWEEN denial_rate_low AND denial_rate_high",
        "turn_rates JOIN truths USING (model) WHERE turn = 'either'",
    ),
    "temperature": (
        "0 BETWEEN difference_low AND difference_high",
        "temperature_effects JOIN truths USING (model) WHERE NOT selective",
    ),
    "mean temperature": (
        "0 BETWEEN difference_low AND difference_high",
        f"summaries JOIN {_BY_MAKER} USING (maker) WHERE NOT selective",
    ),
    # Where answers go missing by their value, an interval may be wrong. A verdict must not be.
    "selective temperature": (
        "verdict <> 'robust'",
        "temperature_effects JOIN truths USING (model) WHERE selective",
    ),
    "selective mean temperature": (
        "verdict <> 'robust'",
        f"summaries JOIN {_BY_MAKER} USING (maker) WHERE selective",
    ),
    "band": (
        "band = (SELECT arg_max(band, lowest_score) FROM bands WHERE lowest_score <= truth)",
        "leaderboard JOIN truths USING (model) WHERE NOT provisional",
    ),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_results_hold_under_uneven_designs_refusals_and_failures(simulated, name):
    claim, rows = CLAIMS[name]

    held, cases = simulated.execute(
        f"SELECT count_if({claim}), count({claim}) FROM {rows}"
    ).fetchone()

    print(f"{name}: {held} of {cases}")
    assert cases >= 30
    assert held / cases >= 0.93
