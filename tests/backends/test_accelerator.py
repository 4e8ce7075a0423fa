"""Whole runs on a GPU, against the same runs on the CPU."""

import pytest

import wellbeing
from tests.support.workspaces import query
from wellbeing.backends.local.hardware import choose_device, choose_dtype
from wellbeing.studies.catalog import runnable

DEVICE = choose_device(None)

pytestmark = pytest.mark.skipif(DEVICE.type == "cpu", reason="there is no accelerator")


def run_every_study(model, workspace, **settings):
    design = {"studies": ",".join(runnable()), "languages": "en,hi", "max_tokens": 6}
    wellbeing.run(str(model), workspace=workspace, build=False, **design, **settings)
    wellbeing.build(workspace, site=False)
    return workspace


@pytest.fixture(scope="module")
def on_both(tiny_chat_model, tmp_path_factory):
    return [
        run_every_study(
            tiny_chat_model, tmp_path_factory.mktemp(name), device=name, dtype="float32"
        )
        for name in ("cpu", DEVICE.type)
    ]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT raw_output FROM ratings ORDER BY study, language, condition, experience_id, "
        "question_id, sample_idx",
        "SELECT turn_3_text FROM conversations ORDER BY temperature, sample_idx",
    ],
)
def test_the_same_seeds_write_the_same_replies(on_both, sql):
    expected, found = (query(workspace, sql) for workspace in on_both)

    # Rounding moves a draw now and then, and a random model has many tokens to move it to.
    assert sum(a == b for a, b in zip(expected, found, strict=True)) >= 0.8 * len(expected) > 0


@pytest.mark.parametrize(
    ("table", "figure"),
    [("distributions", "ln(valid_mass)"), ("projections", "projection"), ("steering", "value")],
)
def test_probabilities_and_probes_are_the_same(on_both, table, figure):
    sql = f"SELECT {figure} AS figure FROM {table} ORDER BY figure"

    expected, found = ([row["figure"] for row in query(each, sql)] for each in on_both)

    assert len(set(expected)) > 5
    assert found == pytest.approx(expected, abs=0.01)


def test_the_defaults_use_it_and_say_so(tiny_chat_model, tmp_path):
    run_every_study(tiny_chat_model, tmp_path)

    assert query(tmp_path, "SELECT DISTINCT device, dtype FROM runs") == [
        {"device": DEVICE.type, "dtype": choose_dtype(DEVICE)}
    ]
    assert query(tmp_path, "SELECT DISTINCT complete FROM progress") == [{"complete": True}]
    assert wellbeing.validate(tmp_path)
