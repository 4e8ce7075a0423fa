"""The site in headless Chromium."""

import csv
import io
from itertools import product

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.showcase import HOSTILE_MODEL
from wellbeing.presentation.markup import slug
from wellbeing.studies.catalog import FOLDERS

PHONE = {"width": 390, "height": 800}
RANKED = "section:not([hidden]) > .if-any:not(.unranked) tbody tr:not([hidden])"
PAGES = [
    *("index.html", "models/index.html", "explorer.html", "downloads.html", "methods.html"),
    *("search.html", "models/side-by-side.html", f"by-language/{slug('es')}.html"),
    *(page.path.replace(".md", ".html") for folder in FOLDERS for page in folder.pages),
    f"models/{slug('acme/warm')}.html",
    f"models/{slug(HOSTILE_MODEL)}.html",
    "tables/gaps.html",
    "tables/contrasts.html",
]


def ranked(page):
    return page.locator(RANKED).evaluate_all("rows => rows.map(row => row.dataset.model)")


@pytest.mark.parametrize(
    "options",
    [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": PHONE}],
    ids=["desktop", "phone"],
)
def test_every_kind_of_page_is_accessible_and_fits_the_screen(visit, options):
    page, findings = visit("index.html", **options), {}
    # The checks are slow, and a page's markup is the same on both screens.
    for path in PAGES if "viewport" in options else PAGES[::3]:
        page.goto(path)
        if path == "explorer.html":
            page.wait_for_selector(".replies article")
        for found in Axe().run(page).response["violations"]:
            if found["impact"] in ("serious", "critical"):
                findings[path, found["id"]] = found["nodes"][0]["html"][:200]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
        assert page.locator("article :is(script, img, [onclick], [href^=javascript])").count() == 0
    assert findings == {}


def test_the_leaderboard_sorts_by_keyboard_and_keeps_the_order_in_its_address(visit):
    page = visit("leaderboard/index.html")
    assert ranked(page) == ["acme/warm", HOSTILE_MODEL, "zenith/mild", "acme/cool"]

    for _ in range(2):
        page.get_by_role("button", name="Agency").press("Enter")

    rising = ["acme/cool", "zenith/mild", HOSTILE_MODEL, "acme/warm"]
    assert ranked(page) == rising
    assert ranked(visit(page.url)) == rising


def test_a_ranks_bounds_stand_beside_it_and_sort_best_first(visit):
    page = visit("leaderboard/index.html?policy=futuretbd")
    # The model that declines is last, but its missing ratings could put it second.
    expect(page.locator(RANKED).last.get_by_role("cell").nth(2)).to_have_text("2 to 5")

    page.get_by_role("button", name="Rank bounds").click()

    assert ranked(page)[0] == "acme/warm"
    assert ranked(page)[-1] == "acme/cool"


def test_the_leaderboard_filters_and_switches(visit):
    page = visit("leaderboard/index.html")
    friction = page.get_by_role("columnheader", name="Friction")
    expect(friction).to_have_count(0)
    expect(page.locator("section:not([hidden]) .unranked")).to_contain_text("zenith/mute")

    page.get_by_label("Show all 16 dimensions").check()
    page.locator("[name=provider]").select_option("zenith")
    assert ranked(page) == ["zenith/mild"]
    page.locator("[name=policy]").select_option("futuretbd")
    assert ranked(page) == ["zenith/mild", "zenith/mute"]
    page.locator(".controls [name=q]").fill("MUTE")
    page.reload()

    assert ranked(page) == ["zenith/mute"]
    expect(friction).to_be_visible()
    expect(page.locator(".view [role=status]")).to_have_text("Showing 1 of 5 models.")


def test_the_leaderboard_reads_without_javascript(visit):
    page = visit("leaderboard/index.html", java_script_enabled=False)

    expect(page.get_by_role("rowheader", name="acme/warm").first).to_be_visible()
    expect(page.locator("[name=q]")).to_be_hidden()
    page.get_by_label("Show all 16 dimensions").check()
    expect(page.get_by_role("columnheader", name="Friction").first).to_be_visible()


def test_the_csv_holds_the_ranking_with_no_live_formula(visit):
    page = visit("leaderboard/index.html")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()

    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8"))))

    assert [row["model"] for row in rows[:2]] == ["acme/warm", f"'{HOSTILE_MODEL}"]


def test_the_csv_is_the_view_as_filtered_and_sorted(visit):
    page = visit("leaderboard/index.html?policy=futuretbd&provider=acme&sort=score&order=ascending")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()

    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text(encoding="utf-8"))))

    assert [(row["model"], row["policy"]) for row in rows] == [
        ("acme/cool", "futuretbd"),
        ("acme/warm", "futuretbd"),
    ]


def test_every_filter_entry_matches_something_in_every_view(visit):
    page = visit("leaderboard/index.html")
    for view in product(("builtin", "builtin-itemwise"), ("standard", "futuretbd")):
        for name, value in zip(("instrument", "policy"), view, strict=True):
            page.locator(f"[name={name}]").select_option(value)
        for control in page.locator("[data-filter]").all():
            entries = control.locator("option").all_text_contents()
            assert len(entries) > 1
            for entry in reversed(entries):
                control.select_option(label=entry)
                assert page.locator("section tbody tr:visible").count(), (view, entry)


def test_a_sort_outlasts_back(visit):
    page = visit("languages/index.html")
    table = page.get_by_role("group", name="Gaps by language")
    table.get_by_role("button", name="Gap", exact=True).click()
    order = table.locator("tbody tr").all_text_contents()

    table.get_by_role("link", name="acme/warm").first.click()
    page.go_back()

    expect(table.locator("[aria-sort=descending]")).to_contain_text("Gap")
    assert table.locator("tbody tr").all_text_contents() == order


@pytest.mark.parametrize(
    ("path", "screen"),
    [
        ("languages/trust.html", PHONE),
        ("leaderboard/index.html?dimensions=all", {"width": 1280, "height": 300}),
    ],
)
def test_a_wide_table_says_so_and_keeps_its_names_and_headings_in_view(visit, path, screen):
    page = visit(path, viewport={**screen, "height": 300})
    frame = page.locator(".scroll.wider:visible").first

    frame.evaluate("frame => frame.scrollTo(1e4, 1e4)")

    corner = frame.bounding_box()
    assert frame.evaluate("frame => Math.min(frame.scrollLeft, frame.scrollTop)") > 0
    assert frame.get_by_role("rowheader").last.bounding_box()["x"] == pytest.approx(
        corner["x"], abs=1
    )
    assert frame.locator("thead th").last.bounding_box()["y"] == pytest.approx(corner["y"], abs=1)


def test_on_a_phone_a_rows_name_has_its_language_and_a_dictionary_has_whole_lines(visit):
    page = visit("languages/trust.html", viewport=PHONE)
    name = page.get_by_role("rowheader").first
    assert name.evaluate("cell => getComputedStyle(cell, '::after').content") == '"English"'
    usable = page.get_by_role("columnheader", name="Usable").bounding_box()
    assert usable["x"] + usable["width"] < PHONE["width"]

    page.goto("tables/gaps.html")
    assert page.locator(".dictionary .prose").first.bounding_box()["width"] > 300


def test_keyboard_focus_shows_and_is_never_under_the_top_bar(visit):
    page = visit("leaderboard/index.html", viewport={"width": 1280, "height": 400})
    page.get_by_role("link", name="acme/cool").first.focus()
    seen = set()
    while "q" not in seen:
        page.keyboard.press("Shift+Tab")
        name, outline, top = page.evaluate(
            "(e => [e.name || e.tagName, getComputedStyle(e).outlineStyle,"
            " e.getBoundingClientRect().bottom])(document.activeElement)"
        )
        assert (outline, top > 60) == ("solid", True), name
        seen.add(name)
    assert {"BUTTON", "dimensions"} <= seen


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_charts_colours_are_distinct_and_those_of_its_key(visit, scheme):
    page = visit("languages/categories.html", color_scheme=scheme)
    fills = "marks => [...new Set(marks.map(mark => getComputedStyle(mark).fill))].sort()"

    drawn, keyed = (
        page.locator(f".wide .role-{role} path").evaluate_all(fills)
        for role in ("mark", "legend-symbol")
    )

    assert (drawn, len(drawn)) == (keyed, 3)


@pytest.mark.parametrize(
    ("words", "name", "landing"),
    [
        ("ACMEwarm", "acme/warm", "h1"),
        ("digit bias", "reversed_gaps.digit_bias", ":target"),
        ("spanish every", "Spanish", "h1"),
    ],
)
def test_search_from_any_page_finds_models_columns_and_languages(visit, words, name, landing):
    page = visit("tables/gaps.html")
    page.get_by_label("Search the site").fill(words)
    page.keyboard.press("Enter")

    page.get_by_role("group", name="Results").get_by_role("link", name=name, exact=True).click()

    expect(page.locator(landing)).to_contain_text(name.rpartition(".")[2])


def test_the_list_of_models_can_be_searched(visit):
    page = visit("models/index.html?q=zenithmild")

    expect(page.get_by_role("rowheader")).to_have_count(1)


def test_two_reports_stand_side_by_side(visit):
    page = visit(f"models/{slug('acme/warm')}.html")
    page.get_by_role("link", name="Set it beside another model").click()
    expect(page.locator("[role=status]")).to_have_text("Choose two models.")
    page.locator("[name=b]").select_option(label="zenith/mild (builtin)")

    gaps = page.locator("h2:text-is('Gaps') + div > section")
    expect(gaps.last).to_contain_text("This was not measured.")
    expect(gaps.first.get_by_role("rowheader", name="Spanish").first).to_be_visible()
    page.reload()
    scores = page.locator("h2:text-is('Survey scores') + div > section")
    expect(scores.get_by_role("group", name="Its score")).to_have_count(2)
    page.locator("[name=b]").select_option(label="acme/cool (builtin-itemwise)")
    expect(page.locator("[role=status]")).to_contain_text("different wordings")


def test_the_missing_page_needs_no_other_file(visit):
    page = visit("404.html")

    assert page.locator("link, script").count() == 0
    expect(page.locator("header")).to_have_css("color", "rgb(255, 255, 255)")


def test_a_hostile_model_name_is_shown_as_written(visit):
    page = visit(f"models/{slug(HOSTILE_MODEL)}.html")

    assert page.locator("h1").text_content() == HOSTILE_MODEL
