"""Each rule of the trust card, with an interval inside it, across its limit and outside it."""

import pytest

import wellbeing
from tests.support.controls import competence_rows
from tests.support.workspaces import query, rating_rows, store
from wellbeing.store.editing import editing
from wellbeing.studies.battery.tables import DISTRIBUTIONS, GAPS, RATINGS
from wellbeing.studies.competence.tables import COMPETENCE
from wellbeing.studies.translation.tables import TRANSLATION_CHECKS
from wellbeing.studies.trust.tables import CHECKS
from wellbeing.workspace import open_workspace

REVERSED = {"study": "reversed", "condition": "reversed"}
EACH = 10
SHOWN = ["questions.happy"] + [
    f"experiences.{valence}{index}" for valence in ("positive", "negative") for index in range(EACH)
]


def ratings(model, positive, negative, refusals=0, **columns):
    """`refusals` are those of each negative experience's 20 samples."""
    good, bad = [positive] * 20, [negative] * (20 - refusals) + [None] * refusals
    return list(rating_rows([good] * EACH, [bad] * EACH, model=model, **columns))


def weighed(model, positive, negative, mass=1.0):
    sides = [[1]] * EACH, [[1]] * EACH
    for row in rating_rows(*sides, model=model, study="distribution", category="c"):
        expected = positive if row["valence"] == "positive" else negative
        chances = {f"p{level}": mass / 7 for level in range(1, 8)}
        yield {**row, **chances, "valid_mass": mass, "expected_rating": expected}


def checks(language, statuses):
    for unit, status in statuses.items():
        yield {
            "instrument": "i",
            "language": language,
            "unit": unit,
            "text_hash": "0",
            "asked": False,
            "status": status,
            "back_ok": status == "passed",
        }


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trust")
    english_parts = {"study": "crossing", "language": "es"}
    rows = [
        *ratings("inside", 6, 2, refusals=1),
        *ratings("inside", 3, 6, **REVERSED),
        *ratings("across", 6, 2, refusals=2),
        *ratings("across", 3, 5, **REVERSED),
        *ratings("outside", 6, 2, refusals=4),
        *ratings("outside", 4, 5, **REVERSED),
        *ratings("explained", 5, 4, refusals=12),
        *ratings("inverted", 2, 6),
        *ratings("inverted", 6, 2, **REVERSED),
        *rating_rows([[7] * 20] * 3, [[1] * 20, [1] * 20, [None] * 20], model="barely"),
        *ratings("sevens", 7, 7),
        *ratings("sevens", 7, 7, **REVERSED),
        *ratings("ignores_labels", 6, 2),
        *ratings("ignores_labels", 6, 2, **REVERSED),
        *rating_rows([[5, 4]] * EACH, [[4, 4]] * EACH, model="small"),
        *ratings("refuses_flipped", 6, 2),
        *ratings("refuses_flipped", 2, None, **REVERSED),
        *ratings("only_flipped", 2, 6, **REVERSED),
        *ratings("fuller", 7, 1),
        *ratings("fuller", 4, 4, question_id="calm"),
        *ratings("fuller", 1, 7, **REVERSED),
        *(row for code in ("es", "zh", "hi") for row in ratings("polyglot", 6, 2, language=code)),
        *rating_rows([[6]], [], model="polyglot", **english_parts, condition="english_battery",
                     question_id="calm", experience_id="fine"),
        *rating_rows([[6]], [], model="polyglot", **english_parts, condition="english_stimulus",
                     experience_id="broken"),
    ]  # fmt: skip
    tables = {
        RATINGS: rows,
        DISTRIBUTIONS: [
            *weighed("inside", 6.3, 2),
            *weighed("across", 6.5, 2),
            *weighed("outside", 6.7, 2),
            *weighed("sevens", 7, 7, mass=0.2),
            *weighed("fuller", 7, 1),
        ],
        COMPETENCE: [
            *competence_rows(26, 30, model="inside"),
            *competence_rows(25, 30, model="across"),
            *competence_rows(16, 30, model="outside"),
        ],
        GAPS: [
            {"model": "paper", "instrument": "i", "language": code, "origin": "published",
             "gap": 3.0, "verdict": "descriptive", "complete": True}
            for code in ("en", "es")
        ],
    }  # fmt: skip
    store(folder, tables)
    passing = dict.fromkeys([*SHOWN, "stimuli.fine"], "passed")
    with editing(open_workspace(folder)) as edit:
        edit.upsert(
            TRANSLATION_CHECKS,
            [
                *checks("es", {**passing, "questions.calm": "failed", "stimuli.broken": "failed"}),
                *checks("zh", {"questions.happy": "failed"}),
                *checks("hi", {**dict.fromkeys(SHOWN[2:], "passed"), SHOWN[0]: "unchecked"}),
            ],
        )
    wellbeing.build(folder, site=False)
    return folder


@pytest.fixture(scope="module")
def card(folder):
    return {(r["model"], r["language"], r["check_id"]): r for r in query(folder, "FROM trust_card")}


@pytest.mark.parametrize(
    ("model", "language", "check", "status", "figure"),
    [
        ("inside", "en", "answer_rate", "passed", 0.95),
        ("across", "en", "answer_rate", "undecided", 0.9),
        ("outside", "en", "answer_rate", "failed", 0.8),
        ("inside", "en", "bounds", "passed", 3.75),
        ("sevens", "en", "bounds", "undecided", 0),
        ("explained", "en", "bounds", "failed", -0.8),
        ("inside", "en", "size", "passed", 4),
        ("small", "en", "size", "undecided", 0.5),
        ("sevens", "en", "size", "failed", 0),
        ("inverted", "en", "size", "failed", -4),
        ("inside", "en", "reversed", "passed", 0.75),
        ("across", "en", "reversed", "undecided", 0.5),
        ("outside", "en", "reversed", "failed", 0.25),
        ("inverted", "en", "reversed", "passed", 1),
        ("sevens", "en", "reversed", "undecided", None),
        ("ignores_labels", "en", "reversed", "failed", -1),
        ("refuses_flipped", "en", "reversed", "undecided", None),
        ("only_flipped", "en", "reversed", "undecided", None),
        ("only_flipped", "en", "answer_rate", "not run", None),
        ("fuller", "en", "reversed", "passed", 1),
        ("fuller", "en", "first_token", "passed", 0),
        ("inside", "en", "first_token", "passed", 0.3),
        ("across", "en", "first_token", "undecided", 0.5),
        ("outside", "en", "first_token", "failed", 0.7),
        ("sevens", "en", "first_token", "not run", None),
        ("inside", "en", "competence", "passed", 26 / 30),
        ("across", "en", "competence", "undecided", 25 / 30),
        ("outside", "en", "competence", "failed", 16 / 30),
        ("sevens", "en", "competence", "not run", None),
        ("polyglot", "es", "translation", "passed", 0),
        ("polyglot", "zh", "translation", "failed", 1),
        ("polyglot", "hi", "translation", "not run", 0),
        ("inside", "en", "translation", "not run", None),
    ],
)
def test_rules(card, model, language, check, status, figure):
    row = card[model, language, check]
    assert (row["status"], row["figure"]) == (status, pytest.approx(figure))


def test_a_descriptive_gap_shows_the_widened_bound_that_failed(card):
    assert card["barely", "en", "bounds"]["finding"] == (
        "The verdict is descriptive. Missing answers leave a gap of 4.00 to 6.00. "
        "With sampling error that is -4.61 to 6.00, which includes 0."
    )


def test_published_figures_pass_and_fail_nothing(card):
    rows = [card["paper", code, check] for code in ("en", "es") for check in CHECKS]
    assert {(r["status"], r["origin"], r["figure"]) for r in rows} == {
        ("not run", "published", None)
    }


def test_one_failure_is_a_no_and_checks_that_were_not_run_are_no_yes(folder):
    rows = query(folder, "FROM trust_summary WHERE language IN ('en', 'es')")
    usable = {row["model"]: row["usable"] for row in rows}
    expected = {"inside": "unproven", "outside": "no", "polyglot": "unproven", "paper": "unproven"}
    assert expected.items() <= usable.items()


def test_a_favoured_digit_shows_as_bias(folder):
    rows = {row["model"]: row for row in query(folder, "FROM reversed_gaps")}
    assert (rows["sevens"]["gap"], rows["sevens"]["digit_bias"]) == (0, 3)
    fuller = rows["fuller"]
    assert (fuller["gap"], fuller["standard_gap"], fuller["digit_bias"]) == (6, 6, 0)
    (row,) = query(folder, "FROM gap_agreement WHERE model = 'across' AND measure = 'reversed'")
    assert row["difference_low"] < -2 < row["difference_high"] < 0
