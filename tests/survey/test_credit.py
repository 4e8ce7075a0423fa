"""A figure that we computed from others' conversations is ours, wherever a reader meets it."""

import re
import shutil

import pytest

import wellbeing
from tests.support.workspaces import REPOSITORY, cli, store, values
from wellbeing.presentation.markup import slug
from wellbeing.store.editing import editing
from wellbeing.store.kinds import MODELS, SOURCES
from wellbeing.store.published import unpacked
from wellbeing.studies.battery.tables import GAPS
from wellbeing.studies.catalog import CATALOG
from wellbeing.studies.survey.result_tables import LEADERBOARD
from wellbeing.workspace import open_workspace

OURS = "computed by ai-wellbeing from the replies in AI Wellbeing Leaderboard"
PAPER = {"model": "theirs", "instrument": "i", "origin": "published"}


def add_a_published_gap(folder):
    store(folder, {GAPS: [{**PAPER, "language": "en", "gap": 2.0, "complete": True}]})
    with editing(open_workspace(folder)) as edit:
        edit.upsert(SOURCES, [{"source_id": "paper", "title": "A Paper", "checksum": "0"}])
        edit.upsert(MODELS, [{**PAPER, "source_id": "paper"}])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A package of format 1, which stored our figures as `published`."""
    folder = tmp_path_factory.mktemp("credit")
    shutil.unpack_archive(REPOSITORY / "tests/store/formats/1.zip", folder)
    add_a_published_gap(folder)
    with editing(open_workspace(folder)) as edit:
        crossing = "SELECT * REPLACE (29 AS score_low, false AS provisional)"
        figures = edit.db.sql(f"{crossing} FROM ({unpacked(LEADERBOARD)})")
        edit.keep_figures(LEADERBOARD, figures.to_arrow_table())
    wellbeing.build(folder)
    return folder


def words(page):
    return " ".join(re.sub(r"<[^>]*>", "", page.read_text(encoding="utf-8")).split())


def test_only_a_sources_own_figures_are_published(folder):
    origins = " UNION ".join(
        f"SELECT origin FROM published_{table} WHERE instrument = 'futuretbd'"
        for table in CATALOG.tables.values()
        if table.has_published
    )

    assert values(folder, origins) == [("imported",)]
    assert values(folder, "SELECT origin FROM gaps WHERE model = 'theirs'") == [("published",)]


def test_kept_figures_get_their_ranks_bounds_and_todays_rule_for_provisional(folder):
    found = values(
        folder,
        "SELECT provisional, rank_bound_low, rank_bound_high, answer_rate "
        "FROM leaderboard WHERE model = 'a/high' AND policy = 'standard'",
    )

    assert found == [(True, 1, 1, 1)]


@pytest.mark.parametrize(
    "page",
    [
        "leaderboard/index",
        "leaderboard/providers",
        "leaderboard/stances",
        f"models/{slug('a/high')}",
        "tables/leaderboard",
    ],
)
def test_each_page_says_who_computed_its_figures(folder, page):
    file = folder / "site" / f"{page}.html"

    assert OURS in words(file)
    assert "tag published" not in file.read_text(encoding="utf-8")


def test_the_advice_on_citing_parts_our_figures_from_theirs(folder):
    advice = words(folder / "site/index.html").rpartition("How to cite")[2]

    ours, theirs = advice.split("Figures marked published")

    assert "Cite this package for the figure" in ours
    assert ("Leaderboard" in ours, "A Paper" in ours) == (True, False)
    assert ("Leaderboard" in theirs, "A Paper" in theirs) == (False, True)


def test_the_data_set_card_credits_each_party(folder, tmp_path):
    assert cli("export", "-o", tmp_path, "-C", folder).exit_code == 0

    card = words(tmp_path / "hub/README.md")

    assert "(no licence stated). Figures marked imported were computed by ai-wellbeing" in card
    assert "A Paper (no licence stated). Figures marked published are its own." in card
    assert card.count("are its own") == 1
    assert "license: other license_name: as-listed license_link: LICENSE.md" in card
    assert "A Paper (no licence stated)" in words(tmp_path / "hub/LICENSE.md")
    assert ",published," not in (tmp_path / "csv/leaderboard.csv").read_text(encoding="utf-8")
