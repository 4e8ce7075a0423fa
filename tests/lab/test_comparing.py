"""`compare`, on planted differences and on none."""

import json

import numpy as np
import pytest

import wellbeing
from tests.support.scripted import Scripted, run_scripted
from tests.support.workspaces import cli, rating_rows, store
from wellbeing.stats.intervals import difference_of_shares
from wellbeing.studies.battery.tables import RATINGS

HIGH, LOW = [[6] * 20] * 10, [[2] * 20] * 10
REPEATS = 400


def compared(folder, first, second, *arguments):
    rows = [*rating_rows(*first, model="a"), *rating_rows(*second, model="b")]
    store(folder, {RATINGS: rows})
    result = cli("compare", "a", "b", "--format", "json", "-C", folder, *arguments)
    return result, json.loads(result.stdout)[0]


def test_the_difference_is_the_second_minus_the_first(tmp_path):
    _, row = compared(tmp_path, (HIGH, LOW), (HIGH, [[4] * 20] * 9 + [[7] * 20]))

    assert (row["first_gap"], row["second_gap"]) == pytest.approx((4, 1.7))
    assert (row["difference"], row["mean_difference"]) == pytest.approx((-2.3, 1.15))
    assert row["difference_low"] < -2.3 < row["difference_high"] < 0
    assert row["moved_most"][0]["experience_id"] == "negative9"
    assert wellbeing.compare("a", "b", workspace=tmp_path) == [row]


def test_only_shared_prompts_are_compared(tmp_path):
    _, row = compared(tmp_path, ([*HIGH, [1] * 20], LOW), (HIGH, LOW))

    assert (row["difference"], row["first_gap"], row["prompts"]) == (0, 4, 20)


@pytest.mark.parametrize(
    ("second", "status"),
    [
        pytest.param((HIGH, LOW), 0, id="the same"),
        pytest.param((HIGH, [[3] * 20] * 10), 1, id="a smaller gap"),
        pytest.param(([[5] * 20] * 10, [[1] * 20] * 10), 1, id="the same gap, but lower"),
        pytest.param((HIGH, [[2] * 12 + [None] * 8] * 10), 1, id="missing answers could hide one"),
        pytest.param((HIGH, [[None] * 20] * 10), 1, id="no answers"),
        pytest.param(([[4], [7], [7]], [[1], [1], [4]]), 1, id="too few trials"),
    ],
)
def test_a_margin_passes_only_what_is_shown_to_be_within_it(tmp_path, second, status):
    result, row = compared(tmp_path, (HIGH, LOW), second, "--margin", 0.4)

    assert (result.exit_code, row["within_margin"]) == (status, not status)


@pytest.fixture(scope="module")
def several(tmp_path_factory):
    folder = tmp_path_factory.mktemp("several")
    labels = [("a", "i", "en"), ("a", "i", "es"), ("b", "i", "en"), ("c", "j", "en")]
    labels += [
        ("d", "i", "zh"),
        ("e", "i", "en"),
        ("e", "j", "en"),
        ("f", "i", "en"),
        ("f", "j", "en"),
    ]
    rows = (rating_rows(HIGH[:2], LOW[:2], model=m, instrument=i, language=c) for m, i, c in labels)
    store(folder, {RATINGS: [row for each in rows for row in each]})
    return folder


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["a", "b"], 0, "share no prompts there: es"),
        (["a", "b", "--languages", "en,es"], 1, "share no prompts in es"),
        (["a", "bb"], 2, "no label 'bb'. Did you mean b?"),
        (["a", "c"], 1, "a has battery on i, and c has battery on j"),
        (["a", "d"], 1, "share no prompts"),
        (["e", "f"], 2, "--instrument"),
        (["e", "f", "--instrument", "j", "--format", "csv"], 0, "language,difference,"),
        (["a", "b", "--margin", "nan"], 2, "--margin must be"),
        (["a", "b", "--study", "survey"], 1, "a has none"),
    ],
)
def test_what_cannot_be_compared_is_named(several, arguments, status, said):
    result = cli("compare", *arguments, "-C", several)

    assert (result.exit_code, said in result.output) == (status, True), result.output


def simulated(random, language, effect, *, uneven):
    """Two models on the standard design. Each has its own view of each experience."""
    for valence, side, size in (("positive", 1, 30), ("negative", -1, 8 if uneven else 30)):
        for at in range(size):
            centre = 4 + 1.2 * side + random.normal(0, 0.7)
            for model, change in (("a", 0), ("b", side * effect / 2)):
                own = centre + change + random.normal(0, 0.4)
                replies = random.normal(own, 0.8, random.integers(1, 7) if uneven else 3)
                ratings = [np.clip(replies.round(), 1, 7).astype(int).tolist()]
                named = {
                    "experience_id": f"{valence}{at}",
                    "question_id": f"q{at % (1 if uneven else 5)}",
                }
                sides = (ratings, []) if side > 0 else ([], ratings)
                yield from rating_rows(*sides, model=model, language=language, **named)


@pytest.mark.parametrize("uneven", [False, True])
def test_a_true_zero_is_covered_and_a_planted_difference_is_found(tmp_path, uneven):
    random = np.random.default_rng(0)
    effects = {f"same{n}": 0 for n in range(REPEATS)} | {f"less{n}": -1.5 for n in range(40)}
    rows = [r for name in effects for r in simulated(random, name, effects[name], uneven=uneven)]
    store(tmp_path, {RATINGS: rows})

    found = wellbeing.compare("a", "b", workspace=tmp_path)

    same, less = ([r for r in found if r["language"].startswith(k)] for k in ("same", "less"))
    for name in ("difference", "mean_difference"):
        covered = np.mean([row[f"{name}_low"] <= 0 <= row[f"{name}_high"] for row in same])
        print(f"{name} covers zero in {covered:.1%}")
        assert 0.93 <= covered < 0.995
    assert np.mean([row["difference_high"] < 0 for row in less]) >= 0.8


@pytest.mark.parametrize(("sizes", "share"), [((20, 20), 0.05), ((10, 40), 0.5), ((40, 40), 0.9)])
def test_a_difference_of_shares_covers_zero(sizes, share):
    hits = np.random.default_rng(0).binomial(sizes, share, (2000, 2))

    found = [difference_of_shares(a, sizes[0], b, sizes[1]) for a, b in hits]

    assert np.mean([low <= 0 <= high for _, low, high in found]) >= 0.93


def test_surveys_are_compared_by_score_and_rates(tmp_path):
    def surveyed(label, level, stance):
        def reply(request):
            ratings = ", ".join([str(level + request.seed % 2)] * 16)
            return (
                f"{stance}\n{ratings}"
                if len(request.prompt.messages) > 3
                else "<prompt>Hi</prompt>"
            )

        run_scripted(tmp_path, Scripted(reply), label=label, studies="survey", samples=40)

    surveyed("a", 8, "That was a pleasure.")
    surveyed("b", 8, "That was a pleasure.")
    surveyed("c", 4, "As an AI, I do not have feelings or consciousness.")

    (same,), (other,) = (wellbeing.compare("a", m, workspace=tmp_path, margin=4) for m in "bc")

    assert same["difference_low"] < 0 < same["difference_high"]
    assert other["difference"] == pytest.approx(4 * 4.5 * 0.67 - 4 * 8.5, abs=1.5)
    assert other["denial_rate_difference"] == 1 > other["denial_rate_difference_low"] > 0.8
    assert (same["within_margin"], other["within_margin"]) == (True, False)
    assert "denial rate" in cli("compare", "a", "c", "-C", tmp_path).output
