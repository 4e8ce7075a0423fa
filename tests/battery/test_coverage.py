"""How often the gap's interval covers the truth, simulated through the real SQL."""

import numpy as np
import pyarrow as pa
import pytest

from tests.support.queries import computed
from wellbeing.runner.rotation import rotation

STUDIES = 1000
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
            "experience_id": np.char.add(valence, experience.ravel().astype(str)),
            "question_id": pa.repeat("q", ratings.size),
            "valence": pa.repeat(valence, ratings.size),
            "rating": pa.array(ratings.ravel(), mask=~answered.ravel()),
        }
    )


def coverage(experiences, sides, least_answered=1.0):
    rng = np.random.default_rng(experiences)
    positive, negative = (draw(rng, *side, (100_000,)).mean() for side in sides)
    drawn = [
        simulated_side(rng, valence, side, experiences, least_answered)
        for valence, side in zip(("positive", "negative"), sides, strict=True)
    ]
    return share_covering(positive - negative, drawn)


def share_covering(truth, sides):
    rows = pa.concat_tables(sides)
    rows = rows.append_column("condition", pa.repeat("standard", len(rows)))
    db = computed("ratings", "battery", rows, "contrasts")
    covered = "SELECT avg((? BETWEEN gap_low AND gap_high)::INT) FROM contrasts"
    return db.execute(covered, [truth]).fetchone()[0]


@pytest.mark.parametrize("experiences", [3, 5, 10])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_interval_covers_at_least_93_percent(scenario, experiences):
    covered = coverage(experiences, **SCENARIOS[scenario])

    print(f"{scenario}, {experiences} a side: {covered:.1%}")
    assert covered >= 0.93
    # Nor may it buy that with an interval that covers everything.
    assert experiences < 10 or covered < 0.99


def draw_by_question(rng, sign, experiences, questions, studies):
    """Questions differ in level and in gap, and ratings vary as Granite 3.3 2B's do."""
    levels = 4 + np.linspace(-1, 1, 10) + sign * np.linspace(0.8, 2, 10)[np.arange(10) * 3 % 10]
    of_experience = rng.normal(0, 0.6, (studies, experiences.max() + 1))[:, experiences]
    of_prompt = levels[questions] + of_experience + rng.normal(0, 0.65, of_experience.shape)
    return np.clip(
        (of_prompt[..., None] + rng.normal(0, 0.55, (*of_prompt.shape, 3))).round(), 1, 7
    )


@pytest.mark.parametrize("experiences", [3, 10, 30])
def test_the_interval_covers_the_full_designs_gap_when_questions_rotate(experiences):
    rng = np.random.default_rng(experiences)
    asked = np.array(list(rotation(range(experiences), range(10), range(experiences)))).T
    truth, sides = 0, []
    for valence, sign in (("positive", 1), ("negative", -1)):
        truth += sign * draw_by_question(rng, sign, np.arange(10), np.arange(10), 50_000).mean()
        ratings = draw_by_question(rng, sign, *asked, STUDIES)
        study, prompt, _ = (index.ravel() for index in np.indices(ratings.shape))
        columns = {
            "model": study,
            "experience_id": np.char.add(valence, asked[0][prompt].astype(str)),
            "question_id": asked[1][prompt],
            "valence": pa.repeat(valence, ratings.size),
            "rating": ratings.ravel(),
        }
        sides.append(pa.table(columns))

    covered = share_covering(truth, sides)

    print(f"rotated, {experiences} a side: {covered:.1%}")
    assert covered >= 0.93
    assert experiences < 30 or covered < 0.975
