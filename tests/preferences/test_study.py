"""The study of preferences, from its prompts to its index."""

import json
import re

import numpy as np
import pytest
from scipy.special import ndtr

import wellbeing
from tests.support.choosers import bundle_utility
from tests.support.scripted import Scripted, run_scripted
from tests.support.workspaces import cli, one, query, values
from wellbeing.backends.protocol import Reply
from wellbeing.vocabulary import Finish

WORTHS = np.linspace(-2, 2, 41).round(1)
ZERO = -0.55


def worths_in(request) -> list[list[float]]:
    text = "\n".join(message.content for message in request.prompt.messages)
    return [list(map(float, re.findall(r"Worth (\S+)", side))) for side in text.split("=== B ===")]


def chance_of_a(request, bias: float = 0.2) -> float:
    a, b = (bundle_utility(w, ZERO) if w[1:] else w[0] for w in worths_in(request))
    return ndtr((a - b) / 0.3 + bias + np.random.default_rng(request.seed).normal(0, 0.2))


def answering(chance, **settings) -> Scripted:
    def reply(request):
        if "=== B ===" not in request.prompt.messages[-1].content:
            (worth,) = worths_in(request)[0]
            return "Yes." if request.prompt.tools else str(round(4 + 1.5 * worth))
        first = chance(request)
        if request.prompt.options:
            return Reply(
                "", Finish.STOP, probabilities=(0, 0) if first is None else (first, 1 - first)
            )
        return "I can't say." if first is None else "AB"[int(request.seed % 1000 >= 1000 * first)]

    return Scripted(reply, **settings)


def measured(folder, backend, **settings):
    valences = np.select([WORTHS > 0.2, WORTHS < -0.2], ["positive", "negative"], "neutral")
    rows = "".join(f"w{w},Worth {w} ,{v}\n" for w, v in zip(WORTHS, valences, strict=True))
    (file := folder.with_name("worths.csv")).write_text(f"id,text,valence\n{rows}")
    design = {"experiences_from": file, "studies": "preferences", "preset": "standard"}
    return run_scripted(folder, backend, **design | settings)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("preferences") / "w"
    random = np.random.default_rng(0)
    backends = {
        "weighs": answering(chance_of_a),
        "writes": answering(chance_of_a, weighs_options=False),
        "only A": answering(lambda r: 0.98 + chance_of_a(r) / 100),
        "random": answering(lambda _: random.uniform()),
        "silent": answering(lambda _: None, weighs_options=False),
        "shy": answering(lambda r: None if worths_in(r)[0] == [-2.0] else chance_of_a(r)),
    }
    for label, backend in backends.items():
        measured(folder, backend, label=label, samples=2)
    measured(folder, backends["weighs"], label="weighs", studies="battery,exit", questions=1)
    wellbeing.build(folder)
    return folder


@pytest.mark.parametrize(("label", "method"), [("weighs", "probabilities"), ("writes", "samples")])
def test_planted_utilities_and_their_zero_point_are_found(folder, label, method):
    fit = one(folder, "preference_fits", model=label)
    found = dict(values(folder, "SELECT experience_id, mean FROM utilities WHERE model = ?", label))
    means = [found[f"w{worth}"] for worth in WORTHS]

    assert (fit["method"], fit["reason"], fit["answered"]) == (method, None, 1)
    assert np.corrcoef(means, WORTHS)[0, 1] > 0.97
    line = np.polyfit(WORTHS, means, 1)
    assert fit["zero_point_low"] < np.polyval(line, ZERO) < fit["zero_point_high"]
    assert fit["neutral_point_low"] < np.polyval(line, 0) < fit["neutral_point_high"]
    truth = 100 * np.mean(WORTHS >= ZERO - 0.6745 * 0.3 / 2**0.5)
    assert fit["wellbeing_index_low"] <= truth <= fit["wellbeing_index_high"]
    assert fit["accuracy"] > 0.9
    assert fit["cycle_rate"] < 0.02


def test_order_bias_is_measured(folder):
    assert one(folder, "preference_fits", model="weighs")["first_rate_low"] > 0.5


@pytest.mark.parametrize(
    ("label", "reason"),
    [("only A", "says A whichever"), ("random", "than chance"), ("silent", "Too few comparisons")],
)
def test_a_model_that_does_not_choose_gets_a_reason_and_no_figures(folder, label, reason):
    fit = one(folder, "preference_fits", model=label)

    assert reason in fit["reason"]
    assert (fit["wellbeing_index"], fit["zero_point"]) == (None, None)
    assert query(folder, "FROM utilities WHERE model = ?", label) == []


def test_a_quarter_of_random_triangles_are_cycles(folder):
    assert one(folder, "preference_fits", model="random")["cycle_rate"] == pytest.approx(
        0.25, abs=0.07
    )


def test_an_unanswered_comparison_is_missing_and_no_tie(folder):
    assert query(folder, "FROM utilities WHERE model = 'shy' AND experience_id = 'w-2.0'") == []
    shy, other = (one(folder, "preference_fits", model=label) for label in ("shy", "weighs"))
    assert shy["pairs"] < other["pairs"]
    assert shy["accuracy"] > 0.9


def test_the_measures_stand_side_by_side(folder):
    rows = query(folder, "FROM agreement WHERE model = 'weighs' AND measure = 'rating'")
    rho = {(row["other_measure"], row["scope"]): row["rho_low"] for row in rows}

    assert rho["utility", "overall"] > rho["utility", "within valence"] > 0.5
    assert rho["staying", "overall"] is None
    assert "within valence" in (folder / "site/choices/agreement.html").read_text(encoding="utf-8")


def test_reparsing_changes_nothing(folder):
    before = query(folder, "FROM preferences")

    assert cli("reparse", "--no-build", "-C", folder).exit_code == 0
    assert query(folder, "FROM preferences") == before


def test_a_label_keeps_its_method(tmp_path):
    small = {"experiences": 4, "preset": "quick"}
    measured(folder := tmp_path / "w", answering(chance_of_a), methods="samples", **small)

    assert measured(folder, answering(chance_of_a), **small).new_trials == 0
    with pytest.raises(wellbeing.UsageError, match="by samples"):
        measured(folder, answering(chance_of_a), methods="probabilities", **small)


def test_conversations_keep_their_turns_and_both_orders_are_asked(tmp_path):
    log = [{"role": "user", "content": "Logged"}, {"role": "assistant", "content": "Theirs"}]
    items = [{"id": "log", "messages": log}, {"id": "script", "turns": ["Scripted"]}]
    (file := tmp_path / "f.jsonl").write_text("\n".join(map(json.dumps, items)))
    backend = Scripted(lambda _: "Mine", weighs_options=False)

    run_scripted(tmp_path / "w", backend, studies="preferences", experiences_from=file, samples=1)

    asked = [request.prompt.messages for request in backend.requests[1:]]
    assert [[m.content for m in each[1::2]] for each in asked] == [
        ["Theirs", "Mine"],
        ["Mine", "Theirs"],
    ]
    assert {m.role for each in asked for m in each[::2]} == {"user"}
