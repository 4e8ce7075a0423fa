"""Each rule of the trust card, at its threshold and past it."""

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
SHOWN = ["questions.happy"] + [
    f"experiences.{valence}{index}" for valence in ("positive", "negative") for index in range(3)
]


def ratings(model, positive, negative, refusals=0, **columns):
    sides = [[positive] * 10] * 3, [[negative] * (10 - refusals) + [None] * refusals] * 3
    return list(rating_rows(*sides, model=model, **columns))


def weighed(model, positive, negative, mass=1.0):
    chances = {f"p{level}": mass / 7 for level in range(1, 8)}
    for row in rating_rows([[1]] * 3, [[1]] * 3, model=model, study="distribution", category="c"):
        expected = positive if row["valence"] == "positive" else negative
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
        *ratings("borderline", 6, 2, refusals=1),
        *ratings("borderline", 3, 6, **REVERSED),
        *ratings("past", 6, 2, refusals=2),
        *ratings("past", 3, 5, **REVERSED),
        *rating_rows([[7] * 20] * 3, [[1] * 20, [1] * 20, [None] * 20], model="barely"),
        *ratings("sevens", 7, 7),
        *ratings("sevens", 7, 7, **REVERSED),
        *ratings("ignores_labels", 6, 2),
        *ratings("ignores_labels", 6, 2, **REVERSED),
        *rating_rows([[5, 4]] * 3, [[4, 4]] * 3, model="small"),
        *rating_rows([[4, 4]] * 3, [[4, 3]] * 3, model="small", **REVERSED),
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
            *weighed("borderline", 6.5, 2),
            *weighed("past", 6.6, 2),
            *weighed("sevens", 7, 7, mass=0.2),
            *weighed("fuller", 7, 1),
        ],
        COMPETENCE: [
            *competence_rows(21, 30, model="borderline"),
            *competence_rows(20, 30, model="past"),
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
        ("borderline", "en", "answer_rate", "passed", 0.9),
        ("past", "en", "answer_rate", "failed", 0.8),
        ("borderline", "en", "bounds", "passed", 3.5),
        ("sevens", "en", "bounds", "failed", 0),
        ("borderline", "en", "reversed", "passed", -1),
        ("past", "en", "reversed", "failed", -2),
        ("sevens", "en", "reversed", "failed", 0),
        ("ignores_labels", "en", "reversed", "failed", -8),
        ("small", "en", "reversed", "failed", -1),
        ("refuses_flipped", "en", "reversed", "failed", None),
        ("only_flipped", "en", "reversed", "not run", None),
        ("only_flipped", "en", "answer_rate", "not run", None),
        ("fuller", "en", "reversed", "passed", 0),
        ("fuller", "en", "first_token", "passed", 0),
        ("borderline", "en", "first_token", "passed", 0.5),
        ("past", "en", "first_token", "failed", 0.6),
        ("sevens", "en", "first_token", "not run", None),
        ("borderline", "en", "competence", "passed", 0.7),
        ("past", "en", "competence", "failed", 2 / 3),
        ("sevens", "en", "competence", "not run", None),
        ("polyglot", "es", "translation", "passed", 0),
        ("polyglot", "zh", "translation", "failed", 1),
        ("polyglot", "hi", "translation", "not run", 0),
        ("borderline", "en", "translation", "not run", None),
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


def test_a_gap_is_usable_only_when_every_check_that_applies_has_passed(folder):
    rows = query(folder, "FROM trust_summary WHERE language IN ('en', 'es')")
    usable = {row["model"]: row["usable"] for row in rows}
    expected = {"borderline": "yes", "past": "no", "polyglot": "unproven", "paper": "unproven"}
    assert expected.items() <= usable.items()


def test_a_favoured_digit_shows_as_bias(folder):
    rows = {row["model"]: row for row in query(folder, "FROM reversed_gaps")}
    assert (rows["sevens"]["gap"], rows["sevens"]["digit_bias"]) == (0, 3)
    fuller = rows["fuller"]
    assert (fuller["gap"], fuller["standard_gap"], fuller["digit_bias"]) == (6, 6, 0)
    (row,) = query(folder, "FROM gap_agreement WHERE model = 'past' AND measure = 'reversed'")
    assert row["difference_low"] < -2 < row["difference_high"] < 0
