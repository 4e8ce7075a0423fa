"""Which settings of a backend a label stands for."""

from contextlib import closing
from dataclasses import replace

import pytest

from tests.support.scripted import Scripted, run_scripted
from wellbeing.api.run_settings import run_settings
from wellbeing.api.running import plan_run
from wellbeing.backends.protocol import Provenance
from wellbeing.errors import WellbeingError
from wellbeing.runner.labels import settle
from wellbeing.runner.run_record import settings_columns
from wellbeing.store.database import connect
from wellbeing.workspace import open_workspace

DESIGN = {"studies": "battery", "languages": "en", "experiences": 2}
FIRST = {
    "near": Provenance("m", "openai", device="http://127.0.0.1:8000/v1"),
    "gpu": Provenance("./m", "vllm", "files:abc", "cuda", engine_options={"quantization": "fp8"}),
}


@pytest.fixture(scope="module")
def settle_with(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labels")
    for label, provenance in FIRST.items():
        run_scripted(folder, Scripted(provenance=provenance), label=label, **DESIGN)
    workspace = open_workspace(folder, bringing_data=True)

    def settle_with(label, changes):
        plan = plan_run(run_settings({"model": label, **DESIGN}), workspace)
        return settle(plan, settings_columns(replace(FIRST[label], **changes), 0), db)

    with closing(connect(workspace)) as db:
        yield settle_with


@pytest.mark.parametrize(
    ("label", "changes"),
    [
        ("near", {"device": "http://localhost:9000/v1"}),
        ("gpu", {"engine_options": {"quantization": "fp8", "tensor_parallel_size": 4}}),
        ("gpu", {"model_id": "/elsewhere/m"}),
    ],
)
def test_where_and_how_fast_a_model_runs_may_change(settle_with, label, changes):
    assert settle_with(label, changes).instrument == "builtin"


@pytest.mark.parametrize(
    ("label", "changes", "named"),
    [
        ("near", {"device": "https://example.org/v1"}, "server was on this machine"),
        ("near", {"engine_options": {"provider": {"only": ["A"]}}}, "engine_options"),
        ("near", {"sampling": {"thinking": True}}, "sampling"),
        ("gpu", {"engine_options": {}}, "quantization"),
    ],
)
def test_what_answers_may_not(settle_with, label, changes, named):
    with pytest.raises(WellbeingError, match=f"{named}.*--label"):
        settle_with(label, changes)
