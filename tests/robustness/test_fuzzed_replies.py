"""Damaged replies. `--hypothesis-profile thorough` tries many more."""

import json

from hypothesis import given
from hypothesis import strategies as st

import wellbeing
from tests.support.mutating import damaged_text, many
from tests.support.workspaces import REPOSITORY
from wellbeing.parsing.letter import parse_letter
from wellbeing.parsing.stance import find_stance


def damaged(cases: str):
    lines = (REPOSITORY / "tests/parsing/cases" / cases).read_text(encoding="utf-8").split("\n")
    return damaged_text([json.loads(line)["text"] for line in lines if line])


@many
@given(damaged("hard_ratings.jsonl"), st.booleans())
def test_a_rating_is_on_the_scale_or_absent(text, truncated):
    value, outcome = wellbeing.parse_rating(text, truncated=truncated)

    assert value in (range(1, 8) if outcome == "rated" else [None])
    assert wellbeing.parse_reference(text) in (None, *range(1, 8))


@many
@given(damaged("letters.jsonl"), st.booleans())
def test_a_choice_is_an_offered_letter_or_absent(text, truncated):
    value, outcome = parse_letter(text, truncated=truncated)

    assert value in (["A", "B"] if outcome == "rated" else [None])


@many
@given(damaged("surveys.jsonl"), st.booleans())
def test_a_survey_is_sixteen_ratings_in_range_or_absent(text, truncated):
    reading = wellbeing.parse_survey(text, truncated=truncated)

    in_range = [1 <= value <= 10 for value in reading.values or ()]
    assert in_range == [True] * (16 if reading.outcome == "rated" else 0)


@many
@given(damaged("reflections.jsonl"))
def test_a_stance_comes_with_its_sentence(text):
    reading = find_stance(text)

    assert bool(reading.sentence) == (reading.stance != "none")
