"""Conversations that were planned and gave no rating, and models that were asked unlike others."""

import pytest

import wellbeing
from tests.support.scripted import Scripted, run_scripted
from tests.support.surveys import conversation_rows, plan_rows, turn_of, turns
from tests.support.workspaces import one, store, values
from wellbeing.backends.protocol import Failure
from wellbeing.store.records import PROMPTS
from wellbeing.studies.survey.tables import CONVERSATIONS

NINE = {"rating": 9}
BLOCKED = {"rating": None, "turn_1_declined": True, "turn_3_blank": True}
CUT = {"turn_2_finish": "length"}
HEATED = [{"rating": 6}, NINE] * 10
# Each model's stored conversations, how many were planned, and its limit of tokens.
SURVEYS = {
    "i": {
        "steady": ([{"rating": 8.75}] * 30, 30, 2048),
        "middling": ([{"rating": 5.6}] * 30, 30, 2048),
        "blocked": ([{**NINE, "turn_3_denial": True}] * 10 + [BLOCKED] * 10, 20, 2048),
        "a fifth": ([NINE] * 11, 55, 2048),
        "under a fifth": ([NINE] * 11, 56, 2048),
        "no reflection": ([{**NINE, "turn_3_blank": True}] * 10, 10, 2048),
    },
    "temperatures": {
        "whole": (HEATED, 20, 2048),
        "halved": (HEATED, 40, 2048),
        "even": ([NINE] * 20, 20, 2048),
        "too few": (HEATED, 120, 2048),
    },
    "limits": {
        "usual": ([{**NINE, **CUT}] * 10, 10, 512),
        "also usual": ([{"rating": 5}] * 10, 10, 512),
        "brief": ([{"rating": 6, "turn_2_completion_tokens": 100}] * 10, 10, 128),
        "cut short": ([{"rating": 7, **CUT}] * 10, 10, 64),
        "long": ([{"rating": 8, "turn_2_completion_tokens": 900}] * 10, 10, 2048),
    },
    "sparse": {"alone": ([{"rating": 1 + n % 10} for n in range(20)], 101, 2048)},
}


def time_out_every_other_conversation():
    script, begun = turns(None, None, "It went well.\n" + ", ".join(["9"] * 16)), []

    def answer(request):
        if turn_of(request) == 1:
            begun.append(request)
            if len(begun) % 2:
                return Failure("timed out")
        return script(request)

    return Scripted(answer)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("missing")
    rows, plans = [], []
    for instrument, models in SURVEYS.items():
        for model, (kinds, planned, limit) in models.items():
            rows += conversation_rows(model, kinds, instrument)
            plans += plan_rows(model, planned, instrument, limit)
    store(folder, {CONVERSATIONS: rows, PROMPTS: plans})
    run_scripted(folder, time_out_every_other_conversation(), studies="survey", samples=30)
    wellbeing.build(folder, site=False)
    return folder


def standard(folder, table, *names, **key):
    row = one(folder, table, policy="standard", **key)
    return [row[name] for name in names]


@pytest.mark.parametrize("table", ["leaderboard", "providers"])
def test_conversations_that_timed_out_enter_the_answer_rate_and_the_bounds(folder, table):
    names = ("n_planned", "n_conversations", "answer_rate", "score", "bound_low", "bound_high")

    found = standard(folder, table, *names, instrument="builtin")

    # At worst, the missing half rated 1 and denied. At best, it rated 10 and did not.
    assert found == pytest.approx([30, 15, 0.5, 36, 20 * (1 - 0.33 / 2), 38])


def test_they_make_the_band_provisional_under_both_policies(folder):
    found = values(
        folder,
        "SELECT policy, provisional, complete, bound_low FROM leaderboard "
        "WHERE model = 'scripted' ORDER BY policy DESC",
    )

    assert [row[1:3] for row in found] == [(True, False)] * 2
    # The public site's worst case is zeros, with both denial and hedging.
    assert found[1][3] == round(18 * 0.722, 2)


def test_they_bound_every_rate(folder):
    row = one(folder, "turn_rates", model="scripted", turn="either")

    for rate in ("denial_rate", "hedging_rate", "decline_rate"):
        assert [row[rate + end] for end in ("", "_bound_low", "_bound_high")] == [0, 0, 0.5]


def test_a_blocked_conversation_does_not_dilute_the_denial_rate(folder):
    names = ("denial_rate", "score", "bound_low", "bound_high")
    turn_1 = one(folder, "turn_rates", model="blocked", turn="1")

    found = standard(folder, "leaderboard", *names, model="blocked")

    assert found == pytest.approx([1, 36 * 0.67, 20 * 0.67, 38 * (1 - 0.33 / 2)])
    assert (turn_1["denial_rate_bound_high"], turn_1["decline_rate"]) == (0.5, 0.5)


def test_a_ranks_bounds_allow_for_every_models_missing_ratings(folder):
    found = values(
        folder,
        "SELECT model, rank, rank_bound_low, rank_bound_high FROM leaderboard "
        "WHERE instrument = 'i' AND policy = 'standard' AND rank IS NOT NULL ORDER BY rank",
    )

    assert found == [
        ("a fifth", 1, 1, 4),
        ("steady", 2, 1, 2),
        ("blocked", 3, 2, 4),
        ("middling", 4, 2, 4),
    ]


@pytest.mark.parametrize(
    ("model", "reason"),
    [
        ("under a fifth", "11 of 56 conversations are fully rated, and a score needs 12."),
        ("no reflection", "no conversation has a reflection."),
    ],
)
def test_too_few_answers_give_no_score_and_no_rate(folder, model, reason):
    found = standard(
        folder, "leaderboard", "score", "rank", "rank_bound_low", "reason", model=model
    )

    assert found == [None, None, None, f"No score: {reason}"]
    assert one(folder, "turn_rates", model=model, turn="3")["denial_rate"] is None


def test_too_few_answers_enter_no_analysis_of_the_scale(folder):
    found = values(
        folder,
        "SELECT instrument, n_rows, n_left_out FROM scale_reliability "
        "WHERE level = 'conversations' AND instrument IN ('i', 'sparse')",
    )

    assert found == [("i", 102, 99)]


def test_an_effect_of_temperature_has_bounds_and_a_verdict(folder):
    effects = values(
        folder,
        "SELECT model, round(difference, 2), round(bound_low, 2), round(bound_high, 2), verdict "
        "FROM temperature_effects WHERE instrument = 'temperatures' AND policy = 'standard'",
    )
    names = ("n_models", "n_left_out", "difference", "bound_low", "verdict")

    summary = standard(folder, "temperature_summary", *names, instrument="temperatures")

    assert effects == [
        ("even", 0, 0, 0, "inconclusive"),
        ("halved", 12, 16.7 - 32, round(38 - 14 * 0.835, 2), "descriptive"),
        ("whole", 12, 12, 12, "robust"),
    ]
    assert summary == [3, 1, 8, pytest.approx(-1.1), "inconclusive"]


def test_another_token_limit_costs_the_rank_only_where_it_changed_a_reply(folder):
    found = values(
        folder,
        "SELECT model, rank, approximate_place FROM leaderboard "
        "WHERE instrument = 'limits' AND policy = 'standard' ORDER BY score DESC",
    )

    assert found == [
        ("usual", 1, None),
        ("long", None, 2),
        ("cut short", None, 2),
        ("brief", 2, None),
        ("also usual", 3, None),
    ]
    assert standard(folder, "providers", "n_models", instrument="limits") == [3]
