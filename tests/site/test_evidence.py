"""Where a figure's links lead: to the same figure, and to its own replies under their prompts."""

import re
from html import unescape
from itertools import product
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.showcase import ARABIC, DENIAL, HOSTILE
from tests.support.sites import article, words
from tests.support.workspaces import query, values
from wellbeing.instruments.loading import find_instrument
from wellbeing.studies.catalog import FOLDERS

ENGLISH = find_instrument("builtin").languages["en"]
STUDY_PAGES = [page.path.replace(".md", ".html") for folder in FOLDERS for page in folder.pages]
# Runs the explorer's own search for each address, without drawing the replies.
COUNT = """async (addresses) => {
    const { Search, load } = await import("./assets/finding.js");
    const index = await load("index.json");
    const totals = [];
    for (const query of addresses.map((address) => new URLSearchParams(address))) {
        const kind = index.kinds.find(({ id }) => id === query.get("kind"));
        const search = new Search(index, kind, query);
        while (search.pending.length) await search.advance(Infinity, () => false);
        totals.push(search.found.length);
    }
    return totals;
}"""
# For a table: its page, its result, and the column that counts a row's replies.
BEHIND = {
    "Gaps by language": ("languages/index", "gaps", "replies"),
    "The mean rating in each arm": ("languages/crossing", "crossing_arms", "replies"),
    "Each category's figures": ("languages/categories", "category_means", "replies"),
    "Accuracy by language": ("languages/competence", "competence_scores", "problems"),
    "Exits by the last turn": ("choices/exit", "exit_rates", "planned"),
}


def links(html, text="[^<]*"):
    found = re.findall(rf'href="[./]*explorer.html\?([^"]*)">({text})', html)
    return [(unescape(address), shown) for address, shown in found]


def table(page, title):
    found = re.findall(
        'class="scroll[^>]*aria-label="([^"]*)"(.*?)</table>', article(page), re.DOTALL
    )
    return next(html for label, html in found if unescape(label) == title)


def totals(visit, addresses):
    return visit("explorer.html").evaluate(COUNT, list(addresses))


def test_every_link_to_replies_finds_some_and_every_name_in_it_is_a_filter(showcase, visit):
    pages = [*(showcase / "site" / p for p in STUDY_PAGES), *showcase.glob("site/models/*")]
    addresses = sorted({address for page in pages for address, _ in links(article(page))})
    # One for each set of names, with one of the values spoilt.
    shapes = {(q["kind"][0], *q): a for a in addresses for q in [parse_qs(a)]}
    spoilt = [
        re.sub(f"(?<=&){name}=[^&]*", f"{name}=nothing", address)
        for (_, _, *names), address in shapes.items()
        for name in names
    ]

    found = totals(visit, [*addresses, *spoilt])

    assert len(addresses) > 200
    assert [
        a
        for a, total in zip([*addresses, *spoilt], found, strict=True)
        if bool(total) == (a in spoilt)
    ] == []


@pytest.mark.parametrize("title", BEHIND)
def test_a_row_leads_to_as_many_replies_as_it_rests_on(showcase, visit, title):
    page, result, size = BEHIND[title]
    addresses = [a for a, _ in links(table(showcase / f"site/{page}.html", title), "Read")]
    rows = query(showcase, f"FROM {result}")

    def expected(address):
        asked = {
            name.replace("group", "kind"): v[0]
            for name, v in parse_qs(address).items()
            if name != "kind"
        }
        return {row[size] for row in rows if all(row.get(n, v) == v for n, v in asked.items())}

    assert [{total} for total in totals(visit, addresses)] == list(map(expected, addresses)) != []


def test_a_count_of_missing_answers_leads_to_just_those(showcase, visit):
    every = links(table(showcase / "site/languages/missing.html", "Outcomes by valence"))
    lacking = values(showcase, "SELECT sum(replies - rated) FROM missingness")[0][0]
    counts = [(address, int(shown)) for address, shown in every if shown.isdigit()]

    assert totals(visit, (a for a, _ in counts)) == [count for _, count in counts] != []
    assert sum(totals(visit, (a for a, shown in every if shown.endswith("%")))) == lacking > 0


def test_a_rate_of_denial_leads_to_that_turns_denials(showcase, visit):
    every = links(table(showcase / "site/leaderboard/stances.html", "Rates by turn"))
    conversations = 40

    found = totals(visit, (address for address, _ in every))

    assert any("turn_1_stance=denial" in address for address, _ in every)
    assert [100 * total / conversations for total in found] == [
        pytest.approx(int(shown.removesuffix("%")), abs=0.5) for _, shown in every
    ]


def test_a_models_link_leads_to_a_report_with_the_same_figures(showcase):
    checked = 0
    for path in (p for p in STUDY_PAGES if not p.startswith("leaderboard/index")):
        for row in re.findall("<tr>(.*?)</tr>", article(showcase / "site" / path), re.DOTALL):
            if link := re.match('<th scope="row"[^>]*><a href="../(models/[^"]*)"', row):
                report = article(showcase / "site" / urlsplit(link[1]).path)
                figures = re.findall('<td class="number.*?</td>', row)
                assert all(figure in report for figure in figures), (path, words(row))
                checked += 1
    assert checked > 100


@pytest.mark.parametrize(
    ("instrument", "policy"), [*product(("builtin", "builtin-itemwise"), ("standard", "futuretbd"))]
)
def test_a_leaderboard_row_is_its_reports_under_each_policy_and_instrument(
    visit, instrument, policy
):
    def figures(frame):
        names = frame.locator("thead th:visible").all_text_contents()
        return dict(
            zip(
                names, frame.locator("tbody tr:visible > :visible").all_text_contents(), strict=True
            )
        )

    page = visit(f"leaderboard/index.html?instrument={instrument}&policy={policy}&q=acme/cool")
    row = figures(page.get_by_role("group", name="Ranked models"))

    page.get_by_role("link", name="acme/cool").click()

    expect(page.locator(".view.live")).to_be_visible()
    del row["Model"]
    assert row.items() <= figures(page.get_by_role("group", name="Its score")).items()
    warmth = page.get_by_role("group", name="The 16 dimensions").get_by_role("row", name="Warmth")
    expect(warmth).to_contain_text(row["Warmth"])


def test_a_figure_leads_to_its_sql_and_to_its_replies_under_their_prompt(visit):
    page = visit("languages/index.html")
    page.get_by_role("link", name="gaps", exact=True).first.click()
    expect(page.locator("article pre")).to_contain_text("AS pooled_gap")
    page.go_back()
    gaps = page.get_by_role("group", name="Gaps by language")
    row = gaps.get_by_role("row").filter(has_text="acme/warm").filter(has_text="English")

    row.get_by_role("link", name="Read").click()

    expect(page.locator("[role=status]")).to_have_text("Showing all 24.")
    for exchange in page.locator(".replies > section").all():
        facts = exchange.locator("footer").first.text_content()
        experience, question = re.search(r"Experience: (\w+) · Question: (\w+)", facts).groups()
        asked = f"{ENGLISH.experiences[experience]}\n\n{ENGLISH.questions[question]}"
        assert exchange.locator(".prompt pre").all_text_contents() == [asked]
        assert exchange.locator("article").count() == 2


@pytest.mark.parametrize("kind", [r.table.name for f in FOLDERS for r in f.replies])
def test_every_kind_of_reply_has_its_prompt_and_only_filters_that_match(visit, kind):
    page = visit(f"explorer.html?kind={kind}&model=acme/warm&language=en")
    expect(page.locator(".replies > section").first.locator(".prompt pre").first).not_to_be_empty()
    entries = page.locator(
        "form.controls select:not([name=kind], [name=model]) option"
    ).evaluate_all(
        """options => options.filter(option => option.value).map(option => {
            const query = new URLSearchParams(location.search);
            query.set(option.parentElement.name, option.value);
            return String(query);
        })"""
    )

    assert [
        e for e, total in zip(entries, page.evaluate(COUNT, entries), strict=True) if not total
    ] == []


def test_a_prompt_after_a_script_holds_the_models_own_replies(showcase, visit):
    ((script, first),) = values(
        showcase,
        "SELECT experience_id, replies ->> 0 FROM dialogues WHERE sample_idx = 0 LIMIT 1",
    )

    page = visit(f"explorer.html?study=turns&experience_id={script}&condition=turn_2&sample_idx=0")

    expect(page.locator("[role=status]")).to_have_text("Showing all 1.")
    assert page.locator(".prompt pre").all_text_contents()[:3] == [
        ENGLISH.scripts[script][0],
        first,
        ENGLISH.scripts[script][1],
    ]


def test_a_link_to_a_model_that_is_gone_says_so_and_shows_no_others(visit):
    page = visit("explorer.html?kind=ratings&model=acme/gone")

    expect(page.locator("[role=status]")).to_contain_text("no replies with the model “acme/gone”")
    expect(page.locator(".replies article")).to_have_count(0)


def test_the_explorer_gives_a_total_and_shows_text_as_written(showcase, visit):
    ((total,),) = values(showcase, "SELECT count(*) FROM ratings WHERE model = 'acme/warm'")
    page = visit("explorer.html?model=acme/warm")
    replies = page.locator(".replies .reply")
    expect(page.locator("[role=status]")).to_have_text(f"Showing 25 of {total:,}.")
    page.get_by_role("button", name="Show more").click()
    expect(replies).to_have_count(50)

    page.locator(".controls [name=q]").fill("<SCRIPT>")
    expect(replies.first.locator("mark")).to_have_text("<script>")
    assert set(replies.all_text_contents()) == {HOSTILE}

    page.locator(".controls [name=q]").fill(ARABIC)
    expect(replies.first).to_have_text(ARABIC)
    expect(replies.first).to_have_css("direction", "rtl")


def test_a_search_matches_any_apostrophe_and_opens_the_turn_that_has_it(visit):
    page = visit("explorer.html?kind=conversations&q=I don’t  have")

    expect(page.locator(".replies mark").first).to_have_text("I don't have")
    expect(page.locator(".replies mark").first).to_be_visible()


def test_a_search_stops_at_its_budget_and_goes_on_when_asked(browser, address):
    def inflated(route):
        index = route.fetch().json()
        route.fulfill(json=index | {"shards": [s | {"bytes": 10**6} for s in index["shards"]]})

    with browser.new_context() as context:
        page, fetched = context.new_page(), []
        page.route("**/index.json", inflated)
        page.on("request", lambda request: "/ratings-" in request.url and fetched.append(request))
        page.goto(f"{address}explorer.html?q=xyzzy")
        expect(page.locator("[role=status]")).to_contain_text("0 matches in the first")
        assert len(fetched) == 2

        page.get_by_role("button", name="Search further").click()

        expect(page.get_by_role("button", name="Search further")).to_be_visible()
        assert len(fetched) == 4


def test_a_conversation_has_its_own_link_and_its_deciding_sentence_marked(visit):
    page = visit("explorer.html")
    page.locator("[name=kind]").select_option("conversations")
    page.locator("[name=stance]").select_option("denial")
    expect(page.locator(".replies article").first.locator("mark")).to_have_text(DENIAL)
    expect(page.locator(".note")).to_contain_text("a source or a judge gave has no mark")
    chosen = page.locator(".replies article").nth(3)
    text = chosen.text_content()

    chosen.get_by_role("link", name="Link").click()

    expect(page.locator(".replies article")).to_have_count(1)
    assert page.locator(".replies article").text_content() == text
