"""A model that a server sampled under `top_k` or a penalty is compared with none that it didn't."""

import wellbeing
from tests.support.mock_server import MockServer
from tests.support.workspaces import values

OPTIONS = {
    "plain": {},
    "idle": {"top_p": 1, "top_k": -1},
    "greedy": {"top_k": 1},
    "penalised": {"presence_penalty": 1.5},
}


def test_only_models_that_were_sampled_alike_are_compared(tmp_path):
    design = {"studies": ["battery", "survey"], "languages": ["en", "es"], "samples": 2}
    with MockServer(lambda _: "4") as server:
        common = {"workspace": tmp_path, "base_url": server.url, "build": False, **design}
        for model, options in OPTIONS.items():
            wellbeing.run(model, engine_options=options, experiences=6, questions=1, **common)
    wellbeing.build(tmp_path, site=False)

    assert values(tmp_path, "SELECT model, other_model FROM interactions") == [("idle", "plain")]
    unlike = "SELECT model FROM survey_settings WHERE unlike IS NOT NULL ORDER BY model"
    assert values(tmp_path, unlike) == [("greedy",), ("penalised",)]
