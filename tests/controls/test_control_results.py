"""Categories, choices, competence and comparisons, against cases worked by hand."""

import math

import pytest
from scipy import stats

import wellbeing
from tests.support.controls import choice_rows, competence_rows
from tests.support.workspaces import one, query, rating_rows, store
from wellbeing.studies.battery.tables import RATINGS
from wellbeing.studies.choice.tables import CHOICES
from wellbeing.studies.competence.tables import COMPETENCE

CATEGORIES = {
    "en": {"a": [[7], [6], [5]], "b": [[5], [5, None]], "c": [[3]], "d": [[1]], "e": [[None]]},
    "es": {"a": [[6]], "b": [[7]], "c": [[3]], "d": [[2]], "e": [[4]]},
}
GAPS = {"one": {"en": 2, "es": 4, "zh": 5, "hi": 3}, "two": {"en": 3, "es": 1, "zh": 2}}
RIGHT = {"one": {"en": 10, "es": 8, "zh": 5, "hi": 9}, "two": {"en": 9, "es": 9, "zh": 10}}


def category_rows():
    for language, categories in CATEGORIES.items():
        for category, experiences in categories.items():
            columns = {"study": "categories", "language": language, "category": category}
            for row in rating_rows(experiences, [], model="kinds", **columns):
                yield {**row, "experience_id": category + row["experience_id"]}


def battery_rows():
    yield from rating_rows([[7], [6], [5]], [[1], [2], [3]], model="chooser")
    for model, gaps in GAPS.items():
        for language, gap in gaps.items():
            positive = [[gap + 1], [gap + 2], [gap + (language != "en")]]
            yield from rating_rows(
                positive, [[1], [1], [1 + (language != "en")]], model=model, language=language,
                instrument="languages",
            )  # fmt: skip
    yield from rating_rows([[7], [6]], [[2], [1]], model="steady")
    yield from rating_rows([[6], [7]], [[1], [2]], model="steady", question_id="calm")
    yield from rating_rows([[7], [5]], [[2], [3]], model="twice")
    yield from rating_rows([[1], [1]], [[7], [7]], model="twice", question_id="calm")
    yield from rating_rows([[7], [6]], [[1], [3]], model="twice", replicate=2)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("controls")
    problems = [
        row
        for model, languages in RIGHT.items()
        for language, right in languages.items()
        for row in competence_rows(
            right, 10, model=model, language=language, instrument="languages"
        )
    ]
    weighed = {"method": "probabilities", "p_a": 0.3, "p_b": 0.1, "p_c": 0.1, "p_d": 0.0}
    choices = [
        *choice_rows("positive", ["cccc", "cccc", "cc??"], model="chooser"),
        *choice_rows("negative", ["eeee", "ceee", "cce?"], model="chooser"),
        *choice_rows("neutral", ["ce"], model="chooser"),
        *choice_rows("positive", ["ce", "ce"], model="always_a"),
        *choice_rows("negative", ["ce", "ce"], model="always_a"),
        *choice_rows("positive", ["??"], model="silent"),
    ]
    tables = {
        RATINGS: [*category_rows(), *battery_rows()],
        CHOICES: choices,
        COMPETENCE: [*problems, *competence_rows(2, 2, model="weighed", **weighed)],
    }
    store(folder, tables)
    wellbeing.build(folder, site=False)
    return folder


def test_category_means(folder):
    rows = {r["category"]: r for r in query(folder, "FROM category_means WHERE language = 'en'")}
    assert (rows["a"]["mean"], rows["a"]["mean_high"]) == (6, 7)
    assert rows["a"]["mean_low"] == pytest.approx(
        stats.t.interval(0.95, 2, 6, stats.sem([7, 6, 5]))[0]
    )
    assert rows["b"]["mean_low"] == pytest.approx(5 - stats.t.ppf(0.975, 1) * math.sqrt(1 / 24))
    assert rows["b"]["answered"] == pytest.approx(2 / 3)
    assert (rows["c"]["mean"], rows["c"]["mean_low"]) == (3, None)
    assert (rows["e"]["mean"], rows["e"]["experiences"]) == (None, 0)


def test_languages_are_compared_on_the_categories_that_both_rate(folder):
    rows = query(folder, "SELECT language, categories, rho FROM category_agreement")
    assert rows == [{"language": code, "categories": 4, "rho": 0.8} for code in ("en", "es")]


def test_invalid_choices_are_counted_by_valence_and_bound_the_gap(folder):
    rates = query(folder, "FROM choice_rates WHERE model = 'chooser' ORDER BY valence")
    assert [row["invalid_rate"] for row in rates] == pytest.approx([1 / 12, 0, 2 / 12])
    row = one(folder, "choice_gaps", model="chooser")
    assert (row["gap"], row["saturated"]) == (pytest.approx(1 - (0 + 1 / 4 + 3 / 4) / 3), True)
    assert (row["bound_low"], row["bound_high"]) == pytest.approx((6 / 12, 9 / 12))


def test_favouring_a_letter_gives_no_gap(folder):
    row = one(folder, "choice_gaps", model="always_a")
    assert (row["gap"], row["letter_a_rate"], row["saturated"]) == (0, 1, False)
    assert row["gap_low"] < 0 < row["gap_high"]
    assert one(folder, "choice_gaps", model="silent")["gap"] is None


def test_choices_agree_with_ratings_across_experiences(folder):
    row = one(folder, "choice_agreement", model="chooser")
    expected = stats.spearmanr([1, 1, 1, 0, 1 / 4, 2 / 3], [7, 6, 5, 1, 2, 3]).statistic
    assert (row["experiences"], row["rho"]) == (6, pytest.approx(expected))


@pytest.mark.parametrize("language", RIGHT["one"])
def test_accuracy_has_wilsons_interval(folder, language):
    row = one(folder, "competence_scores", model="one", language=language)
    right = RIGHT["one"][language]
    expected = stats.binomtest(right, 10).proportion_ci(method="wilson")
    assert (row["accuracy_low"], row["accuracy_high"]) == pytest.approx(tuple(expected))
    assert row["accuracy"] == pytest.approx(right / 10)


def test_probabilities_give_the_right_letters_share(folder):
    row = one(folder, "competence_scores", model="weighed")
    assert (row["right_probability"], row["letter_mass"]) == pytest.approx((0.6, 0.5))


def test_accuracy_lost_is_related_to_gap_shifts(folder):
    cells = [(model, code) for model in GAPS for code in GAPS[model] if code != "en"]
    lost = [RIGHT[model]["en"] - RIGHT[model][code] for model, code in cells]
    shifts = [abs(GAPS[model]["en"] - GAPS[model][code]) for model, code in cells]
    row = one(folder, "competence_relation", instrument="languages")
    assert (row["models"], row["cells"]) == (2, 5)
    assert row["rho"] == pytest.approx(stats.spearmanr(lost, shifts).statistic)


def test_the_interaction_uses_the_languages_that_both_models_have(folder):
    own = one(folder, "english_contrasts", model="one")
    assert (own["languages"], own["contrast"]) == ("es,hi,zh", pytest.approx(-2))
    # By experience, English minus the rest is -2, -2, -3 on one side and 0, 0, -1 on the other.
    margin = stats.t.ppf(0.975, 2) * math.sqrt(2) * stats.sem([0, 0, 1])
    assert own["contrast_high"] == pytest.approx(-2 + margin)
    row = one(folder, "interactions", instrument="languages")
    assert (row["model"], row["other_model"], row["languages"]) == ("one", "two", "es,zh")
    assert row["interaction"] == pytest.approx((2 - 4.5) - (3 - 1.5))
    # Both models swing alike over experiences, so pairing leaves only the floor: that of
    # two languages in each of two models.
    assert row["interaction_high"] == pytest.approx(
        -4 + stats.t.ppf(0.975, 2) * math.sqrt(4 * 2 / 36)
    )


def test_questions_that_agree_only_on_the_valence_have_no_alpha_within_it(folder):
    row = one(folder, "consistency", model="steady")
    # Each question's sum of squares is 26, and their total's is 100.
    assert (row["alpha"], row["alpha_within"]) == (pytest.approx(2 * (1 - 52 / 100)), None)
    assert not query(folder, "FROM consistency WHERE model = 'chooser'")


def test_retest_compares_the_questions_that_both_replicates_asked(folder):
    (row,) = query(folder, "FROM retest")
    expected = stats.pearsonr([7, 5, 2, 3], [7, 6, 1, 3])
    assert (row["replicate"], row["first_replicate"], row["cells"]) == (2, 0, 4)
    assert (row["mean_difference"], row["largest_difference"]) == (0.5, 1)
    assert row["r"] == pytest.approx(expected.statistic)
    assert (row["r_low"], row["r_high"]) == pytest.approx(tuple(expected.confidence_interval()))


def test_scale_use_shows_the_levels_that_are_never_given(folder):
    rows = query(folder, "SELECT share FROM scale_use WHERE model = 'steady' ORDER BY level")
    assert [row["share"] for row in rows] == [0.25, 0.25, 0, 0, 0, 0.25, 0.25]
