"""What model pages put together from the tables."""

import pytest

import wellbeing
from tests.support.scripted import run_scripted
from tests.support.surveys import conversation_rows
from tests.support.workspaces import query, store
from wellbeing.presentation.results import Results
from wellbeing.results.queries import read_sql
from wellbeing.studies.catalog import CATALOG
from wellbeing.studies.survey.layouts import Leaderboards
from wellbeing.studies.survey.tables import CONVERSATIONS


def test_the_nearest_models_are_the_five_closest_on_the_same_instrument(tmp_path):
    rows = [row for n in range(1, 9) for row in conversation_rows(f"m{n}", [{"rating": n}] * 10)]
    store(tmp_path, {CONVERSATIONS: rows + conversation_rows("apart", [{"rating": 4}] * 10, "j")})
    wellbeing.build(tmp_path, site=False)

    with wellbeing.connect(tmp_path) as db:
        nearest = Leaderboards(Results(db, CATALOG)).nearest(
            {"instrument": "i", "policy": "standard", "model": "m4"}
        )

    assert [row["model"] for row in nearest] == ["m3", "m5", "m2", "m6", "m1"]
    assert [row["distance"] for row in nearest] == pytest.approx([4, 4, 8, 8, 12])


def test_the_design_adds_invocations_up_and_parts_languages_of_another_size(tmp_path):
    run_scripted(tmp_path, languages="en,es,zh", samples=2)
    run_scripted(tmp_path, languages="zh,en", samples=5)
    wellbeing.build(tmp_path, site=False)

    design = query(tmp_path, read_sql("designs"))

    assert {(row["model"], row["instrument"]) for row in design} == {("scripted", "builtin")}
    shown = [(row["languages"], row["prompts"], row["most"], row["done"]) for row in design]
    assert shown == [("en, zh", 20, 5, 200), ("es", 20, 2, 40)]
