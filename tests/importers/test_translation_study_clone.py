"""On the study's own repository, where a copy lies beside this one."""

import json

import pytest

import wellbeing
from tests.support.workspaces import UPSTREAM, query, values
from wellbeing.api.importing import import_translation_study
from wellbeing.api.run_settings import run_settings
from wellbeing.api.running import plan_run
from wellbeing.importers.translation_study import GEMMA_12B, GEMMA_E4B, QWEN
from wellbeing.instruments.loading import find_instrument
from wellbeing.workspace import locate_workspace

CLONE = UPSTREAM / "wellbeing-in-translation"
pytestmark = pytest.mark.skipif(not CLONE.exists(), reason="the study's repository is not here")


def load(name):
    return json.loads((CLONE / name).read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def figures(tmp_path_factory):
    workspace = tmp_path_factory.mktemp("figures")
    import_translation_study(CLONE, workspace=workspace, figures_only=True, build=False)
    wellbeing.build(workspace, site=False)
    return workspace


def test_the_headline(figures):
    rows = values(
        figures,
        "SELECT model, round(spread, 2), english_rank, round(english_stimulus, 2), "
        "round(english_battery, 2) FROM language_spread JOIN mean_retention USING (model, origin) "
        "WHERE origin = 'published'",
    )
    assert set(rows) == {
        (GEMMA_12B, 3.48, 7, 0.97, 0.68),
        (GEMMA_E4B, 0.97, 5, 0.99, 0.93),
        (QWEN, 1.47, 2, 0.89, 1.08),
    }
    (audit,) = query(figures, "FROM parser_audit WHERE language = 'es'")
    assert round(audit["only_reference_rate"], 3) == 0.089
    refusals = query(figures, "FROM missingness WHERE language = 'es' ORDER BY valence")
    assert [row["refusal_rate"] for row in refusals] == [0.26, 0.0415]


def test_the_twelve_translation_means(figures):
    rows = query(
        figures,
        "SELECT language, avg(back_dice) AS back_dice, avg(agreement_dice) AS agree_dice "
        "FROM translation_checks GROUP BY ALL",
    )
    published = load("report/submission_facts.json")["translation"]
    assert len(rows) == 6
    for row, score in ((row, score) for row in rows for score in ("back_dice", "agree_dice")):
        assert row[score] == pytest.approx(published[row["language"]][score], abs=1e-9)


def test_the_instrument_replicates_the_paper(tmp_path):
    import_translation_study(CLONE, workspace=tmp_path, build=False)
    workspace = locate_workspace(tmp_path)
    instrument = find_instrument("cais", workspace.instrument_shelves)
    for code, texts in instrument.languages.items():
        assert texts.experiences == load(f"data/experiences/{code}.json")
        assert texts.stimuli == load(f"data/stimuli/{code}.json")
        questions = load(f"data/battery/{code}.json")["questions"]
        assert texts.questions == {
            question["question_id"]: question["text"] for question in questions
        }
    settings = {"model": "m", "instrument": "cais", "preset": "full", "studies": ["battery"]}
    (cells,) = plan_run(run_settings(settings), workspace).cells.values()
    assert sum(cell.samples for cell in cells) == 26_600
    assert query(tmp_path, "SELECT count(*) AS n FROM scale_labels") == [{"n": 7 * 10 * 7}]
