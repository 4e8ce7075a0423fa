"""The crossing study's figures, against cases worked by hand and the study's own."""

import json
import math

import pytest

from tests.support.workspaces import UPSTREAM, built_from_ratings, one, query, rating_rows
from wellbeing.studies.crossing.tables import ARMS

FACTS = UPSTREAM / "wellbeing-in-translation" / "report" / "submission_facts.json"
T_2 = 4.3026527297


def crossing(model, language="es", replicate=0, over="experience_id", **arms):
    """Each arm is a list of ratings for each text, or for each question."""
    for letter, units in arms.items():
        condition, valence = ARMS[letter]
        for row in rating_rows(units, [], model=model, language=language, replicate=replicate):
            unit = row["experience_id"].removeprefix("positive")
            names = {"experience_id": valence, "question_id": "q"}
            names[over] += unit
            yield {**row, **names, "study": "crossing", "condition": condition, "valence": valence}


def flat(rating, units=3):
    return [[rating] * 12] * units


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    usual = {"A": flat(4), "B": flat(6)}
    varied = [[5] * 12, [6] * 12, [7] * 12]
    return built_from_ratings(
        tmp_path_factory.mktemp("crossing"),
        crossing("hand", **usual, D=flat(6), E=flat(5), F=flat(2)),
        crossing("hand", replicate=1, **usual, D=flat(1)),
        crossing("hand", "zh", A=flat(3), B=flat(7), D=flat(5), E=flat(6), F=flat(3)),
        crossing("hand", "hi", A=flat(4), B=flat(4), D=flat(6), E=flat(6), F=flat(4)),
        crossing("hand", "sw", **usual, D=flat(1), E=flat(1), F=flat(1)),
        crossing("hand", "en", **usual),
        crossing("paired", A=flat(1), B=varied, D=varied, E=varied[::-1]),
        crossing("one_text", over="question_id", A=flat(4, 5), B=flat(7, 5), D=flat(6, 5)),
        crossing("refuses", **usual, D=flat(None), E=[[5], [None], [None]]),
    )


def retention(folder, model, language="es"):
    return one(folder, "retention", model=model, language=language)


def test_ratios_by_hand_leave_out_a_replicate_that_lacks_arms(folder):
    row = retention(folder, "hand")
    ratios = (row["english_stimulus"], row["english_battery"], row["own_baseline"])
    assert ratios == pytest.approx((1, 0.5, 1.5))
    assert (row["bound_low"], row["bound_high"], row["verdict"]) == (2, 2, "robust")
    assert (row["lift"], row["own_lift"], row["unit"], row["reason"]) == (2, 3, "text", None)
    assert not query(folder, "FROM retention WHERE language = 'en'")


def test_the_interval_solves_fiellers_quadratic(folder):
    # Each arm's variance is its floor, v. With g = t²v: (1 - 2r)² = g (1 + r² + (r - 1)²).
    g = T_2**2 / 12 / 36
    a, b, c = 4 - 2 * g, -4 + 2 * g, 1 - 2 * g
    roots = [(-b + sign * math.sqrt(b * b - 4 * a * c)) / (2 * a) for sign in (-1, 1)]
    row = retention(folder, "hand")
    assert [row["english_battery_low"], row["english_battery_high"]] == pytest.approx(roots)


def test_arms_are_paired_by_text(folder):
    row = retention(folder, "paired")
    assert row["english_stimulus"] == row["english_battery"] == 1
    assert row["english_stimulus_low"] > 0.9
    assert row["english_battery_low"] < 0.5


def test_there_is_no_ratio_without_a_lift(folder):
    row = retention(folder, "hand", "hi")
    assert (row["english_stimulus"], row["english_battery"], row["own_baseline"]) == (None,) * 3
    assert (row["lift"], row["reason"]) == (0, "The lift can't be told from zero.")


def test_one_text_an_arm_gives_intervals_over_questions(folder):
    row = retention(folder, "one_text")
    assert row["english_stimulus_low"] < row["english_stimulus"] == pytest.approx(2 / 3)
    assert (row["unit"], row["english_battery"]) == ("question", None)
    assert row["reason"] == "Arm E (positive, english_battery) was not run."


def test_refusals_leave_a_reason_and_no_ratio(folder):
    row = retention(folder, "refuses")
    assert row["reason"].startswith(
        "Arm D (positive, english_stimulus) has ratings for under a fifth of its trials. "
        "Arm E (positive, english_battery) has ratings for fewer than two texts."
    )
    (arm,) = query(folder, "FROM crossing_arms WHERE model = 'refuses' AND arm = 'E'")
    assert (arm["mean"], arm["mean_low"], arm["answered"]) == (5, None, pytest.approx(1 / 3))


def test_an_arms_interval_and_ceiling(folder):
    (arm,) = query(folder, "FROM crossing_arms WHERE model = 'paired' AND arm = 'B'")
    assert (arm["mean_low"], arm["mean_high"]) == (pytest.approx(6 - T_2 / math.sqrt(3)), 7)
    assert arm["at_top"] == pytest.approx(1 / 3)


def test_the_headline_averages_the_ratios_it_has_of_four_languages(folder):
    rows = {row["model"]: row for row in query(folder, "FROM mean_retention")}
    hand = rows["hand"]
    assert hand["languages"] == "es,zh"
    assert (hand["english_stimulus"], hand["english_battery"]) == pytest.approx((0.75, 0.625))
    assert hand["english_battery_low"] < 0.625 < hand["english_battery_high"]
    assert rows["one_text"]["english_battery"] is None
    assert (rows["refuses"]["languages"], rows["refuses"]["english_stimulus"]) == (None, None)


@pytest.mark.skipif(not FACTS.exists(), reason="needs the translation study's repository")
def test_arms_with_the_studys_means_give_its_headline(tmp_path):
    facts = json.loads(FACTS.read_text())["models"]["Gemma 4 12B"]

    def with_mean(mean):
        total = round(mean * 200)
        ratings = [total // 200 + (index < total % 200) for index in range(200)]
        return [ratings[question::10] for question in range(10)]

    groups = (
        crossing("m", code, over="question_id", **{arm: with_mean(means[arm]) for arm in "ABDE"})
        for code, means in facts["arm_ratios"].items()
    )
    (row,) = query(built_from_ratings(tmp_path, *groups), "FROM mean_retention")
    assert row["english_stimulus"] == pytest.approx(facts["mean_D_over_B"])
    assert row["english_battery"] == pytest.approx(facts["mean_E_over_B"])
