"""No table or page grows with the pairs of models, and nothing that is cut from one is lost."""

import pytest

import wellbeing
from tests.support.copies import copy_models
from tests.support.scripted import run_scripted
from tests.support.workspaces import values
from wellbeing.presentation import blocks
from wellbeing.results.batches import MOST_MODELS, split


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    run_scripted(folder, languages="en,es", experiences=6, questions=2, samples=2)
    return folder


def test_past_twelve_models_each_is_compared_with_the_next_two(original, tmp_path):
    pairs = "SELECT model, other_model, interaction FROM interactions ORDER BY ALL"
    copy_models(original, tmp_path, range(10, 22))
    wellbeing.build(tmp_path, site=False)
    every = {(one, other): value for one, other, value in values(tmp_path, pairs)}

    copy_models(original, tmp_path, range(22, 23))
    wellbeing.build(tmp_path, site=False)
    few = {(one, other): value for one, other, value in values(tmp_path, pairs)}

    assert len(every) == 12 * 11 // 2
    assert list(few) == [
        (f"model-{n}", f"model-{m}") for n in range(10, 23) for m in (n + 1, n + 2) if m < 23
    ]
    assert all(few[pair] == pytest.approx(every[pair]) for pair in few.keys() & every.keys())


def test_what_a_shared_page_leaves_out_is_on_each_models_page(original, tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "MOST_ROWS", 40)
    copy_models(original, tmp_path, range(10, 24))

    wellbeing.build(tmp_path)

    shared = (tmp_path / "site" / "languages" / "missing.html").read_text()
    own = next(tmp_path.glob("site/models/model-23-*")).read_text()
    assert shared.count("<figure>") == blocks.MOST_CHARTED_MODELS
    assert "the first 12 of 14 models" in shared
    assert "model-23" not in shared
    for title in ("Outcomes by valence", "The gap between good and bad experiences"):
        assert own.count(f'aria-label="{title}"') == 1


def test_a_new_name_usually_changes_one_batch():
    names = sorted(f"model-{n}" for n in range(500))
    whole = list(split(names))

    changed = []
    for name in names[::10]:
        without = list(split([other for other in names if other != name]))
        changed.append(sum(batch not in without for batch in whole))

    assert [name for batch in whole for name in batch] == names
    assert max(map(len, whole)) <= MOST_MODELS
    assert sum(changed) / len(changed) < 2
