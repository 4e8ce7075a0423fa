"""The battery's SQL against small cases worked by hand."""

import math

import pytest
from scipy import stats

import wellbeing
from tests.support.workspaces import built_from_ratings, one, query, rating_rows, store, values
from wellbeing.results.queries import read_sql
from wellbeing.results.views import steps
from wellbeing.studies.battery.tables import DISTRIBUTIONS
from wellbeing.studies.catalog import CATALOG, FOLDERS
from wellbeing.study_folder import View

RESULTS = [table for table in CATALOG.tables.values() if table.kind == "result"]
N = None
T_2 = 4.302653  # Student's t at 97.5% with 2 degrees of freedom.
STEADY_HIGH, STEADY_LOW = [[7, 6], [6, 6], [7, 7]], [[1, 2], [2, 2], [1, 1]]
SIDES = {
    "balanced": (STEADY_HIGH, STEADY_LOW),
    "uneven": ([[7, 7, 7], [4, N, N]], [[1, N, N], [2, 3, N]]),
    "overlapping": ([[7], [2], [5]], [[1], [6], [4]]),
    "refusing": ([[7, 7, N, N, N]] * 4, [[1, N, N, N, N]] * 4),
    "bounds-barely-clear": ([[7, 7]] * 3, [[1, 1], [1, N], [N, N]] * 1 + [[1, N], [1, N], [N, N]]),
    "one-experience": ([[7, 7], [N, N]], STEADY_LOW),
    "silent": ([[N], [N]], [[N], [N]]),
    "one-sided": (STEADY_HIGH, []),
    "lucky-pairs": ([[5], [5]], [[4], [4]]),
    "negative": (STEADY_LOW, STEADY_HIGH),
}
SPREAD_OUT = [[7, 7], [5, 5], [6, 5], [4, 5], [7, 6]], [[1, 1], [3, 3], [2, 1], [3, 4], [2, 2]]
LANGUAGES = {
    "en": SPREAD_OUT,
    "es": ([[r - 3 for r in ratings] for ratings in SPREAD_OUT[0]], SPREAD_OUT[1]),
    "zh": SPREAD_OUT,
    "sw": ([[7, 7], [N, N]], [[1, 1], [N, N]]),
}


def distribution_rows(model, masses):
    for valence, expected in (("positive", (6, 7)), ("negative", (2, 3))):
        for index, (mass, rating) in enumerate(zip(masses[valence], expected, strict=True)):
            yield {
                **next(rating_rows([[1]], [], model=model, study="distribution")),
                **{f"p{level}": mass * (level == rating) for level in range(1, 8)},
                "experience_id": f"{valence}{index}",
                "valence": valence,
                "category": "any",
                "valid_mass": mass,
                "expected_rating": rating,
            }


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gaps")
    weighed = [
        *distribution_rows("balanced", {"positive": (0.9, 0.3), "negative": (0.8, 0.8)}),
        *distribution_rows("uneven", {"positive": (0.9, 0.9), "negative": (0.5, 0.4)}),
    ]
    store(folder, {DISTRIBUTIONS: weighed})
    readings = [(6, 6), (6, 1), (N, 1), (N, 1), (5, N)]
    audited = [
        {
            **row,
            "reference_rating": readings[row["sample_idx"]][1]
            if row["valence"] == "positive"
            else 2,
        }
        for row in rating_rows([[ours for ours, _ in readings]], [[2]], model="audited")
    ]
    return built_from_ratings(
        folder,
        audited,
        rating_rows([[1]], [[7]], model="balanced", study="categories"),
        *(rating_rows(*sides, model=model) for model, sides in SIDES.items()),
        *(
            rating_rows(*sides, model="polyglot", language=code)
            for code, sides in LANGUAGES.items()
        ),
    )


def row(folder, table, model, language="en"):
    return one(folder, table, model=model, language=language)


def test_the_interval_is_a_t_interval_over_experiences(folder):
    gap = row(folder, "gaps", "balanced")

    # Experience means 6.5, 6, 7 and 1.5, 2, 1: each side's variance is 0.25.
    margin = T_2 * math.sqrt(0.25 / 3 + 0.25 / 3)
    assert (gap["gap"], gap["bound_low"], gap["bound_high"]) == (5, 5, 5)
    assert (gap["gap_low"], gap["gap_high"]) == pytest.approx((5 - margin, 6))


def test_experiences_weigh_equally_and_the_bounds_count_the_missing(folder):
    gap = row(folder, "gaps", "uneven")

    assert gap["gap"] == pytest.approx((7 + 4) / 2 - (1 + 2.5) / 2)
    assert gap["pooled_gap"] == pytest.approx(25 / 4 - 6 / 3)
    assert gap["bound_low"] == pytest.approx((25 + 2 * 1) / 6 - (6 + 3 * 7) / 6)
    assert gap["bound_high"] == pytest.approx((25 + 2 * 7) / 6 - (6 + 3 * 1) / 6)
    assert (gap["positive_answered"], gap["negative_answered"]) == pytest.approx((4 / 6, 3 / 6))


def test_verdicts(folder):
    found = {r["model"]: r["verdict"] for r in query(folder, "FROM gaps") if r["model"] in SIDES}

    assert found == {
        "balanced": "robust",
        "negative": "robust",
        "uneven": "inconclusive",
        "overlapping": "inconclusive",
        "lucky-pairs": "inconclusive",
        "refusing": "descriptive",
        "bounds-barely-clear": "descriptive",
        "one-experience": "insufficient",
        "silent": "insufficient",
        "one-sided": "insufficient",
    }
    assert row(folder, "gaps", "bounds-barely-clear")["bound_low"] > 0


def test_no_answers_give_no_gap_and_the_widest_bounds(folder):
    gap = row(folder, "gaps", "silent")

    assert (gap["gap"], gap["gap_low"], gap["bound_low"], gap["bound_high"]) == (N, N, -6, 6)


def test_missing_answers_are_counted_by_valence(folder):
    found = values(
        folder,
        "SELECT valence, replies, rated, refused FROM missingness WHERE model = 'refusing'",
    )

    assert found == [("negative", 20, 4, 16), ("positive", 20, 8, 12)]


def test_the_parser_audit(folder):
    audit = row(folder, "parser_audit", "audited")

    counts = [
        audit[name] for name in ("agreements", "disagreements", "only_reference", "only_ours")
    ]
    assert counts == [2, 1, 2, 1]
    assert (audit["gap"], audit["reference_gap"]) == pytest.approx((17 / 3 - 2, 9 / 4 - 2))


def test_first_token_gaps_need_half_the_probability_on_each_side(folder):
    usable = row(folder, "first_token_gaps", "balanced")
    thin = row(folder, "first_token_gaps", "uneven")

    assert usable["gap"] == pytest.approx(6.5 - 2.5)
    assert usable["sampled_gap"] == 5
    assert (thin["gap"], thin["negative_mass"]) == (N, pytest.approx(0.45))


def test_languages_are_compared_pair_by_pair_with_holms_correction(folder):
    found = {r["language"]: r for r in query(folder, "FROM language_differences")}

    # Experiences differ a lot, but each falls by exactly 3: only rounding is left as error.
    error = math.sqrt(4 / 12 / 10)
    assert found.keys() == {"es", "zh"}
    assert found["es"]["difference"] == pytest.approx(-3)
    assert found["es"]["p_value"] == pytest.approx(2 * stats.t.sf(3 / error, 4))
    assert found["es"]["p_holm"] == pytest.approx(2 * found["es"]["p_value"])
    assert found["zh"]["p_holm"] == 1


def test_spread_and_rank_leave_out_insufficient_languages(folder):
    (spread,) = query(folder, "FROM language_spread")

    assert (spread["languages"], spread["left_out"], spread["spread"]) == (3, 1, 3)
    assert (spread["bound_low"], spread["bound_high"], spread["verdict"]) == (3, 3, "robust")
    assert 0 < spread["spread_low"] < 3 < spread["spread_high"]
    assert [spread[f"english_rank{end}"] for end in ("", "_low", "_high")] == [1, 1, 2]


def test_a_rebuild_gives_the_same_files(folder):
    before = (folder / "datapackage.json").read_text()
    for result in RESULTS:
        (folder / "data" / f"{result.name}.parquet").unlink(missing_ok=True)

    wellbeing.build(folder, site=False)

    assert (folder / "datapackage.json").read_text() == before


def test_each_query_can_be_pasted_into_duckdb(folder):
    views = [step for step in steps(FOLDERS) if isinstance(step, View)]
    with wellbeing.connect(folder) as db:
        for result in (*views, *(table for table in RESULTS if not table.function)):
            pasted, stored = db.sql(read_sql(result.name, *FOLDERS)), db.table(result.name)
            assert set(pasted.columns) >= set(stored.columns), result.name
            assert len(pasted.fetchall()) == len(stored.fetchall()), result.name
