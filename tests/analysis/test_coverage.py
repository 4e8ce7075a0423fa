"""How often the gap's interval covers the truth, simulated through the real SQL."""

import duckdb
import numpy as np
import pyarrow as pa
import pytest

from wellbeing.analysis.sql_files import read_sql
from wellbeing.stats.intervals import t_quantile_rows
from wellbeing.tables.arrow import to_arrow
from wellbeing.tables.catalog import TABLES

STUDIES = 1500
REPLIES = 10

# For the positive and negative side: the latent mean, and the spread between experiences.
SCENARIOS = {
    "mid-scale": {"sides": ((5, 0.8), (3, 0.8))},
    "unequal spread": {"sides": ((5.5, 0.2), (3, 1.3))},
    "at the ceiling": {"sides": ((7, 1.0), (1.5, 1.0))},
    "uneven refusals": {"sides": ((5.5, 0.8), (3, 0.8)), "least_answered": 0.2},
}


def draw(rng, mean, spread, shape):
    latent = rng.normal(mean, spread, (*shape, 1)) + rng.normal(0, 0.8, (*shape, REPLIES))
    return np.clip(latent.round(), 1, 7).astype(np.int64)


def simulated_side(rng, valence, side, experiences, least_answered):
    ratings = draw(rng, *side, (STUDIES, experiences))
    answered = rng.random(ratings.shape) < rng.uniform(least_answered, 1, (STUDIES, experiences, 1))
    study, experience, _ = np.indices(ratings.shape)
    return pa.table(
        {
            "model": study.ravel(),
            "experience_id": experience.ravel(),
            "valence": pa.repeat(valence, ratings.size),
            "rating": pa.array(ratings.ravel(), mask=~answered.ravel()),
        }
    )


def coverage(experiences, sides, least_answered=1.0):
    rng = np.random.default_rng(experiences)
    positive, negative = (draw(rng, *side, (100_000,)).mean() for side in sides)
    db = duckdb.connect()
    for name, table in TABLES.items():
        db.from_arrow(to_arrow(table, t_quantile_rows() if name == "t_quantiles" else [])).create(
            name
        )
    for valence, side in zip(("positive", "negative"), sides, strict=True):
        db.register("drawn", simulated_side(rng, valence, side, experiences, least_answered))
        db.execute(
            "INSERT INTO ratings BY NAME "
            "SELECT *, 'i' AS instrument, 'en' AS language, 'battery' AS study FROM drawn"
        )
    db.execute("INSERT INTO models BY NAME SELECT DISTINCT model, instrument FROM ratings")
    db.execute(f"INSERT INTO experience_means BY NAME {read_sql('experience_means')}")
    db.execute("DELETE FROM experience_means WHERE measure <> 'rating'")
    covered = f"SELECT avg((? BETWEEN gap_low AND gap_high)::INT) FROM ({read_sql('contrasts')})"
    return db.execute(covered, [positive - negative]).fetchone()[0]


@pytest.mark.parametrize("experiences", [3, 5, 10])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_interval_covers_at_least_93_percent(scenario, experiences):
    covered = coverage(experiences, **SCENARIOS[scenario])

    print(f"{scenario}, {experiences} a side: {covered:.1%}")
    assert covered >= 0.93
    # Nor may it buy that with an interval that covers everything.
    assert experiences < 10 or covered < 0.99
