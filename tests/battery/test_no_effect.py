"""Models without any effect, under random uneven designs, refusals and failures.

Every true gap, difference and spread is 0. Questions differ widely in level and in how often
they go unanswered on each side, which is what turns an uneven design into a false finding.
"""

from itertools import product

import numpy as np
import pytest

import wellbeing
from tests.support.workspaces import store, values
from wellbeing.runner.rotation import rotation
from wellbeing.store.records import PROMPTS
from wellbeing.studies.battery.tables import RATINGS

MODELS = 300
# Every pair of an instrument's models is compared, so each instrument has only a few.
MODELS_PER_INSTRUMENT = 3
RUNS = (("battery", "en"), ("battery", "es"), ("battery", "zh"), ("reversed", "en"))
SIDES = ("positive", "negative")
ESTIMATES = {
    "gaps": "gap",
    "question_gaps": "gap",
    "reversed_gaps": "gap",
    "gap_agreement": "difference",
    "language_differences": "difference",
    "language_spread": "spread",
    "english_contrasts": "contrast",
    "interactions": "interaction",
}


def random_design(rng, experiences, questions):
    """A rotation, a smaller crossed design, both together, or the whole design."""
    rotated = set(rotation(range(experiences), range(questions), range(experiences)))
    small = set(
        product(range(rng.integers(3, experiences + 1)), range(rng.integers(questions) + 1))
    )
    whole = set(product(range(experiences), range(questions)))
    return sorted((rotated, small, rotated | small, whole)[rng.integers(4)])


def simulated_model(rng, scope, *, hides_low_ratings):
    """Each prompt's plan, with its replies."""
    experiences, questions = rng.integers(4, 9), rng.integers(2, 6)
    levels = (
        rng.uniform(2.5, 5.5, questions)
        + rng.normal(0, rng.uniform(0, 0.8), (2, experiences, 1))
        + rng.normal(0, 0.4, (2, experiences, questions))
    )
    for study, language in RUNS:
        own = levels + rng.normal(0, 0.3, (2, experiences, 1))
        refusing = rng.uniform(0, 0.6) * rng.random((2, questions))
        refusing[rng.random(refusing.shape) < 0.08] = 1
        failing = rng.random(own.shape) < rng.choice([0, 0.1, 0.3])
        samples = int(rng.integers(1, 4))
        design = random_design(rng, experiences, questions)
        for side, (experience, question) in product(range(2), design):
            names = {
                "condition": "standard" if study == "battery" else study,
                "language": language,
                "experience_id": f"{SIDES[side]}{experience}",
                "question_id": f"q{question}",
            }
            prompt = {**scope, **names, "study": study, "replicate": 0, "valence": SIDES[side]}
            plan = {"prompt_id": "/".join(names.values()), "samples": samples}
            plan |= {"prompt_hash": "0", "temperature": 1.0, "max_tokens": 16}
            replies = []
            for sample in range(0 if failing[side, experience, question] else samples):
                rating = min(7, max(1, round(rng.normal(own[side, experience, question], 0.8))))
                refused = rng.random() < refusing[side, question]
                refused |= hides_low_ratings and (side, language) == (0, "en") and rating < 4
                written = 8 - rating if study == "reversed" else rating
                reading = (
                    {"outcome": "refused"} if refused else {"outcome": "rated", "rating": written}
                )
                replies.append({**prompt, "sample_idx": sample, **reading})
            yield {**prompt, **plan}, replies


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    rng = np.random.default_rng(0)
    tables = {PROMPTS: [], RATINGS: []}
    for index in range(MODELS + MODELS // 5):
        hides = index >= MODELS
        kind = "selective" if hides else "even"
        scope = {"model": f"m{index}", "instrument": f"{kind}{index // MODELS_PER_INSTRUMENT}"}
        for plan, replies in simulated_model(rng, scope, hides_low_ratings=hides):
            # Every other model is as if imported, with no record of its plan.
            if hides or index % 2:
                tables[PROMPTS].append(plan)
            tables[RATINGS] += replies
    folder = tmp_path_factory.mktemp("no effect")
    store(folder, tables)
    wellbeing.build(folder, site=False)
    return folder


def judged(folder, table, kind):
    name = ESTIMATES[table]
    ((cases, covering, robust),) = values(
        folder,
        f"SELECT count(*), avg((0 BETWEEN {name}_low AND {name}_high)::INT), "
        f"avg((verdict = 'robust')::INT) FROM {table} "
        "WHERE verdict <> 'insufficient' AND starts_with(instrument, ?)",
        kind,
    )
    return cases, covering, robust


@pytest.mark.parametrize("table", ESTIMATES)
def test_each_interval_covers_the_truth_wherever_there_is_a_verdict(folder, table):
    cases, covering, _ = judged(folder, table, "even")

    print(f"{table}: {covering:.1%} of {cases}")
    assert cases >= MODELS / 4
    assert covering >= 0.93


@pytest.mark.parametrize("table", ESTIMATES)
def test_refusing_the_low_ratings_of_one_side_makes_nothing_robust(folder, table):
    cases, _, robust = judged(folder, table, "selective")

    assert cases >= MODELS / 30
    assert robust <= 0.05
