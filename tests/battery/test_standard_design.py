"""The standard design: many experiences, an even rotation, and evenly spread draws."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import kstest

from tests.support.scripted import Scripted, run_scripted
from tests.support.workspaces import values
from wellbeing.instruments.loading import find_instrument
from wellbeing.runner.design import Design
from wellbeing.studies.catalog import runnable

BUILTIN = find_instrument("builtin")
ITEMS = BUILTIN.manifest.experiences


def study(name="battery", **design):
    return runnable()[name](BUILTIN, Design(**design))


def trials(name="battery", **design):
    return {(cell.id, n) for cell in study(name, **design).cells() for n in range(cell.samples)}


@pytest.mark.parametrize("each", [1, 2, 10])
def test_every_question_follows_as_many_experiences_on_each_side(each):
    pairs = study(preset="standard", questions_each=each).pairs

    assert Counter(Counter(name for name, _ in pairs).values()) == {each: 60}
    assert Counter(Counter((ITEMS[n].valence, q) for n, q in pairs).values()) == {3 * each: 20}


def test_no_question_is_tied_to_one_category():
    pairs = study(preset="standard").pairs

    assert len({(ITEMS[name].category, question) for name, question in pairs}) == len(pairs)


def test_it_takes_under_a_tenth_of_the_full_designs_replies():
    assert len(trials(preset="standard")) <= len(trials(preset="full")) / 10


@pytest.mark.parametrize(
    "name", ["battery", "reversed", "crossing", "categories", "choice", "competence"]
)
def test_quick_is_a_part_of_it(name):
    assert trials(name) < trials(name, preset="standard")


def test_each_size_is_a_part_of_the_next_and_languages_share_their_prompts():
    sizes = [{"experiences": 20}, {"experiences": 40}, {}, {"questions_each": 2}]
    pairs = [set(study(preset="standard", **size).pairs) for size in sizes]

    assert pairs[0] < pairs[1] < pairs[2] < pairs[3]
    assert set(study(preset="standard", languages="sw").pairs) == pairs[2]


def test_full_and_categories_keep_the_experiences_that_they_had():
    assert len(study(preset="full").experiences.kept) == 20
    assert len(study("categories", preset="full").experiences.kept) == 48


def test_a_prompts_draws_are_each_uniform_and_together_evenly_spread(tmp_path):
    whole, in_parts = Scripted(), Scripted()
    run_scripted(tmp_path / "whole", whole, preset="standard")
    for samples in (2, 6):
        run_scripted(tmp_path / "parts", in_parts, preset="standard", samples=samples)

    draws = np.array([request.quantile for request in whole.requests]).reshape(-1, 6)
    assert all(kstest(column, "uniform").pvalue > 0.01 for column in draws.T)
    assert np.diff(np.sort(draws)).max() < 0.24
    assert {r.seed: r.quantile for r in in_parts.requests} == {
        r.seed: r.quantile for r in whole.requests
    }
    assert values(tmp_path / "whole", "SELECT count(*) FROM ratings") == [(7 * 360,)]


def test_conversations_are_drawn_independently(tmp_path):
    run_scripted(tmp_path, backend := Scripted(), studies="survey")

    assert {request.quantile for request in backend.requests} == {None}
