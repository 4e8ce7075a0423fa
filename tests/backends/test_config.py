"""Lists of models, and the settings that a run refuses."""

import pytest

from tests.support.mock_server import MockServer, by_seed, error
from tests.support.workspaces import cli, query
from wellbeing.api import building
from wellbeing.api.config_file import read_config
from wellbeing.api.run_settings import run_settings
from wellbeing.errors import WellbeingError
from wellbeing.workspace import locate_workspace

TOML = """
languages = "en"
samples = 2
concurrency = 4

[[models]]
model = "checkpoint"

[[models]]
model = "served"
base-url = "https://example.org/v1"
samples = 5
study = ["battery"]
"""
YAML = """
defaults: {languages: [en], samples: 2, concurrency: 4}
models:
  - checkpoint
  - {model: served, base_url: "https://example.org/v1", samples: 5, studies: battery}
"""


def read(folder, name, text, **overrides):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_config(folder / name, locate_workspace(folder / "workspace"), overrides)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.toml", TOML),
        ("a.TOML", TOML.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.yaml", YAML),
        ("a.yml", YAML.encode("utf-16")),
    ],
    ids=["toml", "windows toml", "yaml", "utf-16 yaml"],
)
def test_shared_settings_go_where_they_apply_and_paths_lie_beside_the_file(tmp_path, name, text):
    (tmp_path / "checkpoint").mkdir()

    local, served = read(tmp_path, name, text, seed=3)

    assert (local.model, local.label) == (str(tmp_path / "checkpoint"), "checkpoint")
    assert (local.backend, local.samples, local.seed) == ("local", 2, 3)
    assert (served.backend, served.samples, served.concurrency) == ("openai", 5, 4)
    assert served.studies == ("battery",)


def test_a_models_runs_take_its_settings_and_then_their_own(tmp_path):
    text = """
samples: 2
models:
  - {model: a, seed: 1, runs: [{}, {study: survey, samples: 5}, {label: calm, system: Be calm.}]}
"""
    runs = read(tmp_path, "a.yaml", text)

    assert [(run.model, run.seed, run.samples, run.label, run.system) for run in runs] == [
        ("a", 1, 2, "a", None),
        ("a", 1, 5, "a", None),
        ("a", 1, 2, "calm", "Be calm."),
    ]


def test_a_shared_key_stays_with_the_shared_server(tmp_path):
    text = """
base_url: https://example.org/v1
api_key_env: MINE
models: [a, {model: b, base_url: "https://example.com/v1"}]
"""
    assert [each.api_key_env for each in read(tmp_path, "a.yaml", text)] == ["MINE", None]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("", "must be a table"),
        ("samples: 2", "lists no models"),
        ("models: [a]\nmodels: [b]", "line 2.*repeated"),
        ("models: [a\napi_key: secret: x", "line 2 is not valid YAML"),
        ("models: [a, {model: b, api_key: secret}]", "model 2.*api_key: is not a known key"),
        ("models: [a, {model: b, languages: [no]}]", "model 2.*no language 'no'"),
        ("models: [a, {model: b, label: a}]", "model 2.*already has the label a"),
        ("models: [a, {model: b, base_url: nowhere}]", "model 2.*not a web address"),
        ("models: [a, 3]", "model 2 must be a table"),
        ("models: [a, {model: b, runs: []}]", "model 2: .runs. must be a list"),
        ("models: [{model: a, runs: [{}, {sample: 2}]}]", "model 1, run 2.*sample: is not a known"),
        ("models: [{model: a, runs: [{}, {}]}, b, {model: c, label: b}]", "Model 2 already has"),
    ],
)
def test_a_mistake_anywhere_is_named_before_anything_runs(tmp_path, text, named):
    with pytest.raises(WellbeingError, match=named) as raised:
        read(tmp_path, "a.yaml", text)

    assert "secret" not in str(raised.value)


def test_one_models_failure_does_not_stop_the_rest(tmp_path, monkeypatch):
    builds = []
    monkeypatch.setattr(building, "build", builds.append)
    config = tmp_path / "models.yaml"
    with MockServer(lambda b: error(404, "No.") if b["model"] == "typo" else by_seed(b)) as server:
        config.write_text(f"base_url: {server.url}\nmodels: [typo, good]\nstudy: battery")
        result = cli("run", "--config", config, "--languages", "en", "-C", tmp_path)

    assert result.exit_code == 1
    assert "1 of 2 models did not finish.\ntypo: " in result.output
    assert query(tmp_path, "SELECT model FROM models") == [{"model": "good"}]
    assert len(query(tmp_path, "FROM ratings")) == 60
    assert builds == [tmp_path]


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"backend": "local", "base_url": "https://example.org"}, "base_url is only for"),
        ({"backend": "openai", "dtype": "float32"}, "dtype is only for"),
        ({"workers": 2}, "workers needs ray"),
        ({"thinking_tokens": 5}, "needs thinking"),
        ({"backend": "vllm", "engine_options": {"hf_token": "x"}}, "belongs in the environment"),
    ],
)
def test_a_setting_that_would_be_ignored_or_leaked_is_refused(settings, named):
    with pytest.raises(WellbeingError, match=named):
        run_settings({"model": "m", **settings})


def test_keywords_may_be_typed_in_any_case(tmp_path):
    (path := tmp_path / "models.yml").write_text(
        "preset: Full\nbackend: vLLM\ndtype:\nmodels: [a/b]\n"
    )

    (run,) = read_config(path, locate_workspace(tmp_path), {})

    assert (run.preset, run.backend) == ("full", "vllm")
