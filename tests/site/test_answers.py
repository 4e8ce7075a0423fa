"""What pages say in words, and that they claim only what the tables hold."""

import re
from decimal import ROUND_HALF_UP, Decimal

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wellbeing
from tests.support.sites import answers, article, words
from tests.support.surveys import conversation_rows
from tests.support.workspaces import REPOSITORY, cli, rating_rows, store, values
from wellbeing.presentation.drawing import NARROW, as_svg
from wellbeing.presentation.markup import decimal, percent, slug
from wellbeing.presentation.results import Results
from wellbeing.results.queries import read_sql
from wellbeing.site.answering import answer, main_findings
from wellbeing.site.pages import STUDY_PAGES, report_sections
from wellbeing.studies.battery import answers as battery
from wellbeing.studies.battery.charts import gaps as gap_chart
from wellbeing.studies.battery.tables import RATINGS
from wellbeing.studies.catalog import CATALOG
from wellbeing.studies.survey.layouts import Leaderboards
from wellbeing.studies.survey.tables import CONVERSATIONS
from wellbeing.vocabulary import Scale

HIGH, LOW, MIXED = [[7, 6]] * 6, [[1, 2]] * 6, [[1, 2], [7, 6]] * 3
PLANTED = {
    "clear": (HIGH, LOW),
    "upside-down": (LOW, HIGH),
    "null": (MIXED, MIXED[:5]),
    "mute": ([[7, *[None] * 9]] * 6, [[None] * 10] * 6),
}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    rows = [row for model, sides in PLANTED.items() for row in rating_rows(*sides, model=model)]
    store(folder, {RATINGS: rows})
    wellbeing.build(folder)
    return folder


@pytest.mark.parametrize(
    ("model", "said"),
    [
        ("clear", "Good experiences are rated above bad ones, by a gap of 5.0 points"),
        ("upside-down", "Bad experiences are rated above good ones, by 5.0 points"),
        ("null", "Chance or missing answers could explain any gap"),
        ("mute", "Too few replies hold a rating to tell, in English."),
    ],
)
def test_a_report_opens_with_what_was_planted(planted, model, said):
    assert answers(planted / f"site/models/{slug(model)}.html")[0].startswith(said)


def test_the_front_page_names_a_model_that_cannot_be_measured_and_does_not_draw_it(planted):
    front = article(planted / "site/index.html")

    assert "have no rating: mute" in words(front)
    assert [name in words("".join(re.findall("<svg.*?</svg>", front))) for name in PLANTED] == [
        True,
        True,
        True,
        False,
    ]
    assert f"{values(planted, 'SELECT count(*) FROM ratings')[0][0]} battery" in front


def test_a_long_answer_counts_models_in_place_of_naming_them(planted):
    with wellbeing.connect(planted) as db:
        said = battery.gaps(Results(db, CATALOG))

    assert "for clear in English." in said
    assert said.endswith("Too few replies hold a rating to tell, for 1 of 4 models in English.")


def test_every_page_opens_with_an_answer(showcase):
    pages = {*showcase.glob("site/**/*.html")} - {
        showcase / "site/404.html",
        showcase / "site/models/side-by-side.html",
    }
    opening = re.compile(r'</h1>\s*(<p class="actions">.*?</p>\s*)?<p class="answer">\w', re.DOTALL)

    assert [page.name for page in pages if not opening.search(article(page))] == []


def test_every_answer_is_whole_for_each_model_and_language_of_the_published_data():
    with wellbeing.connect(REPOSITORY) as db:
        whole = Results(db, CATALOG)
        scopes = [
            {"model": m["model"], "instrument": m["instrument"]} for m in whole.rows("models")
        ]
        said = [finding.answer for finding in main_findings(whole)]
        said += (
            answer(p.folder, p.page.answer, whole)
            for p in STUDY_PAGES
            if whole.any_in(p.page.needs)
        )
        for results in (whole.within(**scope) for scope in [*scopes, {"language": "sw"}]):
            said += (answer(p.folder, p.page.answer, results) for p in report_sections(results))

    assert [
        text for text in said if not text or re.search(r"None|nan\b|[{}–]| [.,]\B|  |,\.", text)
    ] == []


def test_every_column_of_figures_is_explained_under_its_table(showcase):
    unexplained = set()
    for planned in STUDY_PAGES:
        page = article(showcase / "site" / planned.page.path.replace(".md", ".html"))
        for head, key in re.findall(
            '<thead>(.*?)</thead>(.*?)<p class="footnote">', page, re.DOTALL
        ):
            titles = re.findall('class="number[^>]*>([^<]*)', head)
            unexplained |= {(planned.page.path, t) for t in titles if f"<dt>{t}</dt>" not in key}

    assert unexplained == set()


def test_missing_answers_says_how_many_were_cut_off(tmp_path):
    rows = [*rating_rows([[7, None, None]] * 2, [[1, None, 2]] * 2)]
    for row in [row for row in rows if row["rating"] is None][:3]:
        row["outcome"] = "truncated"
    store(tmp_path, {RATINGS: rows})
    wellbeing.build(tmp_path, site=False)

    with wellbeing.connect(tmp_path) as db:
        said = battery.missing(Results(db, CATALOG))

    assert said.startswith(
        "6 of 12 planned trials (50.0%) have no rating. Of those, 50% were cut off"
    )


def test_a_check_that_cannot_be_made_is_told_from_one_that_was_not_run(showcase):
    page = words(article(showcase / "site/languages/trust.html"))

    assert "Translation: English is not a translation." in page
    assert page.count("not possible") > 1 < page.count("not run")


def test_a_gap_without_a_verdict_is_hollow():
    row = {"language": "en", "origin": "published", "scale": Scale(1, 7), "gap": 2.0}
    row |= dict.fromkeys(("gap_low", "gap_high", "bound_low", "bound_high"))

    def is_filled(verdict):
        svg = as_svg(gap_chart, [row | {"verdict": verdict}], NARROW)
        (mark,) = re.findall('class="mark-symbol role-mark[^>]*>(<path[^>]*>)', svg)
        return 'fill="#' in mark

    assert [is_filled(verdict) for verdict in (None, "descriptive", "robust")] == [
        False,
        False,
        True,
    ]


def test_a_maker_has_one_spelling_under_every_policy(tmp_path):
    rows = conversation_rows("a", [{"rating": 5, "provider": "meta-llama"}] * 10)
    store(
        tmp_path,
        {CONVERSATIONS: rows + conversation_rows("b", [{"rating": 6, "provider": "meta"}] * 10)},
    )
    wellbeing.build(tmp_path, site=False)

    with wellbeing.connect(tmp_path) as db:
        views = Leaderboards(Results(db, CATALOG)).views

    assert [[row["maker"] for row in view.rows] for view in views] == [["meta", "meta"]] * 2


def test_a_labs_own_file_is_its_own_data_and_no_test_is_claimed(tmp_path):
    lines = (
        f"m,en,{side}{n},{side},q,{rating}"
        for side, rating in (("positive", 6), ("negative", 2))
        for n in range(4)
    )
    (file := tmp_path / "pilot_final_v3.csv").write_text(
        "\n".join(["model,language,experience,valence,question,rating", *lines])
    )

    cli("import", "ratings", file, "--instrument", "pilot", "-C", tmp_path / "lab")

    site = tmp_path / "lab/site"
    everything = " ".join(
        words(article(page))
        for page in site.rglob("*.html")
        if page.name != "404.html" and page.parent.name != "tables" and page.name != "search.html"
    )
    front = words(article(site / "index.html"))
    assert "by a gap of 4.0 points" in front
    assert [
        p for p in ("pilot_final_v3", "keeps its own terms", "no licence stated") if p in everything
    ] == []
    assert [p for p in ("thers'", "flipped", "two ways", "another language") if p in front] == []


@settings(max_examples=200, derandomize=True, deadline=None)
@given(thousandths=st.integers(-40_000, 40_000).map(lambda n: 5 * n), places=st.integers(0, 2))
def test_pages_and_queries_round_halves_away_from_zero(macros, thousandths, places):
    exact = Decimal(thousandths) / 1000
    expected = str(exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP) + 0)

    assert decimal(float(exact), places).replace("−", "-") == expected
    assert macros.execute("SELECT fixed(?::DOUBLE, ?)", [float(exact), places]).fetchall() == [
        (expected,)
    ]


@pytest.fixture(scope="module")
def macros():
    return duckdb.connect().execute(read_sql("macros"))


def test_halves_that_binary_stores_differently_round_alike():
    assert (decimal(9.65, 1), decimal(9.45, 1), percent(0.025), percent(0.075)) == (
        "9.7",
        "9.5",
        "3%",
        "8%",
    )
