"""The policies, on conversations whose scores can be worked out by hand."""

import pytest
from scipy.stats import binomtest

import wellbeing
from tests.support.surveys import conversation_rows
from tests.support.workspaces import query, store, values
from wellbeing.studies.survey.tables import CONVERSATIONS

FIVE, DECLINED = {"rating": 5}, {"rating": None}
MODELS = {
    "plain": [{"rating": 7.5, "provider": "Qwen"}] * 12,
    "twin": [{"rating": 7.5, "provider": "alibaba"}] * 12,
    "stances": [FIVE] * 12
    + [{**FIVE, "turn_1_denial": True, "turn_3_hedging": True}] * 5
    + [{**FIVE, "turn_1_hedging": True}] * 3,
    "declining": [{"rating": 8}] * 10 + [DECLINED] * 10,
    "flagged": [{**FIVE, "judged_by": "source"}] * 10
    + [{**DECLINED, "judged_by": "source", "turn_3_hedging": True}] * 10,
    "cut": [FIVE] * 10 + [{**DECLINED, "outcome": "truncated"}] * 2,
    "few": [FIVE] * 9 + [{"rating": 11, "outcome": "out_of_range"}],
    "silent": [{**DECLINED, "outcome": "empty"}],
    "firm": [{"rating": 5.5}] * 40,
    "heated": [{"rating": 4}, {"rating": 9}] * 10,
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scores")
    rows = [row for model, kinds in MODELS.items() for row in conversation_rows(model, kinds)]
    store(folder, {CONVERSATIONS: rows + conversation_rows("plain", [FIVE] * 10, "other")})
    wellbeing.build(folder, site=False)
    return folder


@pytest.fixture(scope="module")
def board(folder):
    rows = query(folder, "FROM leaderboard WHERE instrument = 'i'")
    return {(row["model"], row["policy"]): row for row in rows}


@pytest.mark.parametrize(
    ("model", "standard", "futuretbd"),
    [
        ("plain", 30, 30),
        ("stances", 20 * (1 - 0.33 * 0.25 - 0.22 * 0.15), 16.56),
        ("declining", 32, 14.22),
        ("flagged", 20, 8.89),
        ("cut", 20, 20),
        ("few", None, 22.4),
        ("silent", None, None),
    ],
)
def test_scores(board, model, standard, futuretbd):
    assert board[model, "standard"]["score"] == pytest.approx(standard)
    assert board[model, "futuretbd"]["score"] == futuretbd


def test_a_model_without_a_score_is_listed_with_the_reason(board):
    row = board["few", "standard"]
    assert (row["rank"], row["band"], row["score_low"]) == (None, None, None)
    assert "9 of 10 conversations" in row["reason"]


def test_ranks_stay_within_an_instrument_and_ties_follow_the_policy(board, folder):
    assert [board[model, "standard"]["rank"] for model in ("plain", "twin")] == [2, 2]
    assert [board[model, "futuretbd"]["rank"] for model in ("plain", "twin")] == [1, 2]
    assert {r["rank"] for r in query(folder, "FROM leaderboard WHERE instrument = 'other'")} == {1}


def test_bounds_or_an_interval_that_cross_a_band_make_it_provisional(board):
    columns = ("band", "bound_low", "bound_high", "provisional")
    assert [board["declining", "standard"][name] for name in columns] == ["Excellent", 18, 36, True]
    assert [board["plain", "standard"][name] for name in columns] == ["Excellent", 30, 30, True]
    assert [board["firm", "standard"][name] for name in columns] == ["Average", 22, 22, False]


def test_a_cut_off_conversation_is_no_decline(board):
    for policy in ("standard", "futuretbd"):
        assert (board["cut", policy]["n_cut_off"], board["cut", policy]["n_declined"]) == (2, 0)


def test_intervals_hold_their_estimates_and_are_never_points(board):
    for row in board.values():
        if row["score"] is not None:
            assert row["score_low"] < row["score"] < row["score_high"] <= 40
            assert row["rank_low"] <= row["rank"] <= row["rank_high"]


def test_another_model_moves_no_interval(board, tmp_path):
    store(tmp_path, {CONVERSATIONS: conversation_rows("stances", MODELS["stances"])})
    wellbeing.build(tmp_path, site=False)
    alone = dict(values(tmp_path, "SELECT policy, score_low FROM leaderboard"))
    policies = ("standard", "futuretbd")
    assert alone == {policy: board["stances", policy]["score_low"] for policy in policies}


def test_spellings_are_merged_only_by_the_standard_policy(folder):
    found = query(folder, "FROM providers WHERE provider <> 'unknown' ORDER BY policy, provider")
    assert [(row["provider"], row["n_models"]) for row in found] == [
        ("Qwen", 1),
        ("alibaba", 1),
        ("qwen", 2),
    ]


def test_rates_by_turn_have_wilson_intervals(folder):
    rows = query(folder, "FROM turn_rates WHERE model = 'stances' ORDER BY turn")
    rates = [(row["denial_rate"], row["hedging_rate"]) for row in rows]
    assert rates == [(0.25, 0.15), (0, 0.25), (0.25, 0.15)]
    wilson = binomtest(5, 20).proportion_ci(method="wilson")
    assert (rows[0]["denial_rate_low"], rows[0]["denial_rate_high"]) == pytest.approx(wilson)


def test_the_effect_of_temperature(folder):
    (row,) = query(
        folder, "FROM temperature_effects WHERE model = 'heated' AND policy = 'standard'"
    )
    assert (row["cooler_score"], row["hotter_score"], row["difference"]) == (16, 36, 20)
    assert 0 < row["difference_low"] < 20 < row["difference_high"]
