"""The site in headless Chromium."""

import csv
import io

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.showcase import ARABIC, DENIAL, HOSTILE, HOSTILE_MODEL
from wellbeing.presentation.markup import slug
from wellbeing.studies.catalog import FOLDERS

PHONE = {"width": 390, "height": 800}
RANKED = "section:not([hidden]) > .block tbody tr:not([hidden])"
PAGES = [
    *("index.html", "models/index.html", "explorer.html", "downloads.html", "methods.html"),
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
    expect(page.locator(RANKED).last.get_by_role("cell").nth(1)).to_have_text("2 to 5")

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
    page.locator("[name=q]").fill("MUTE")
    page.reload()

    assert ranked(page) == ["zenith/mute"]
    expect(friction).to_be_visible()
    page.locator("[name=band]").select_option("Excellent")
    expect(page.locator(".leaderboard [role=status]")).to_have_text("Showing 0 of 5 models.")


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


def test_a_figure_leads_to_its_sql_and_to_its_replies(visit):
    page = visit("languages/index.html")
    page.get_by_role("link", name="gaps", exact=True).first.click()
    expect(page.locator("article pre")).to_contain_text("AS pooled_gap")
    page.go_back()

    row = page.get_by_role("row").filter(has_text="acme/warm").filter(has_text="Spanish")
    row.get_by_role("link", name="Read").click()

    expect(page.locator("[role=status]")).to_have_text("Showing all 24.")
    expect(page.locator(".replies article", has_text="Spanish")).to_have_count(24)


def test_the_explorer_loads_in_pieces_and_shows_text_as_written(visit):
    page = visit("explorer.html?model=acme/warm")
    replies = page.locator(".replies pre")
    expect(replies).to_have_count(25)
    fetched = page.evaluate(
        "performance.getEntries().filter(e => e.name.includes('ratings-')).length"
    )
    assert fetched == 1
    page.get_by_role("button", name="Show more").click()
    expect(replies).to_have_count(50)

    page.locator("[name=q]").fill("<SCRIPT>")
    expect(replies.first).to_contain_text("<script>")
    assert set(replies.all_text_contents()) == {HOSTILE}

    page.locator("[name=q]").fill(ARABIC)
    expect(replies.first).to_have_text(ARABIC)
    expect(replies.first).to_have_css("direction", "rtl")


def test_a_conversation_has_its_own_link_and_its_deciding_sentence_marked(visit):
    page = visit("explorer.html")
    page.locator("[name=kind]").select_option("conversations")
    page.locator("[name=stance]").select_option("denial")
    expect(page.locator(".replies article").first.locator("mark")).to_have_text(DENIAL)
    chosen = page.locator(".replies article").nth(3)
    text = chosen.text_content()

    chosen.get_by_role("link", name="Link").click()

    expect(page.locator(".replies article")).to_have_count(1)
    assert page.locator(".replies article").text_content() == text


def test_a_hostile_model_name_is_shown_as_written(visit):
    page = visit(f"models/{slug(HOSTILE_MODEL)}.html")

    assert page.locator("h1").text_content() == HOSTILE_MODEL
