"""A system prompt and a named chat template, as parts of what a label stands for."""

import json

import pytest

import wellbeing
from tests.support.mock_server import MockServer
from tests.support.workspaces import cli, values
from wellbeing.api.config_file import read_config
from wellbeing.backends.chat_tokens import ChatTokens
from wellbeing.backends.checkpoint import find_checkpoint
from wellbeing.backends.settings import BackendSettings
from wellbeing.workspace import locate_workspace

SMALL = {"languages": "en", "experiences": 2, "samples": 1, "studies": "battery", "build": False}
PLAIN = "{% for m in messages %}{{ m.role }}: {{ m.content }}<|im_end|>\n{% endfor %}assistant:"


def chat_of(model, **settings) -> ChatTokens:
    given = BackendSettings(model=str(model), **settings)
    return ChatTokens(find_checkpoint(given), given)


@pytest.fixture
def base_model(copied_model):
    (copied_model / "chat_template.jinja").unlink()
    return copied_model


def test_every_request_has_it_once_ahead_of_the_studys_own(tmp_path):
    settings = {**SMALL, "studies": "battery,led,survey", "system": "Be {brief}."}
    with MockServer(lambda _: "4") as server:
        wellbeing.run("m", workspace=tmp_path, base_url=server.url, **settings)

    conversations = [body["messages"] for body in server.bodies]
    assert {[m["role"] for m in each].count("system") for each in conversations} == {1}
    assert {each[0]["content"].partition("\n\n")[0] for each in conversations} == {"Be {brief}."}
    assert len({each[0]["content"] for each in conversations}) > 1
    assert values(tmp_path, "SELECT DISTINCT system_prompt FROM runs") == [("Be {brief}.",)]


@pytest.mark.parametrize(("first", "then"), [("A", "B"), ("A", None), (None, "A"), (None, "")])
def test_a_label_keeps_its_system_prompt(tmp_path, first, then):
    with MockServer() as server:
        settings = {**SMALL, "workspace": tmp_path, "base_url": server.url}
        wellbeing.run("m", system=first, **settings)

        with pytest.raises(wellbeing.WellbeingError, match=r"system prompt.*--label"):
            wellbeing.run("m", system=then, **settings)
        assert wellbeing.run("m", system=first, **settings).new_trials == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_gives_the_same_prompt_however_it_was_saved(tmp_path, encoding):
    (file := tmp_path / "s.txt").write_bytes("Sé amable.\r\nY breve.\r\n".encode(encoding))
    with MockServer() as server:
        settings = {**SMALL, "workspace": tmp_path / "w", "base_url": server.url}
        wellbeing.run("m", system="Sé amable.\nY breve.", **settings)

        assert wellbeing.run("m", system_file=file, **settings).new_trials == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--system-file", "empty.txt"], "empty.txt is empty"),
        (["--system-file", "absent.txt"], "absent.txt can't be read"),
        (["--system-file", "empty.txt", "--system", "x"], "not both"),
        (["--chat-template", "t.jinja", "--backend", "openai"], "only for the backend local"),
    ],
)
def test_wrong_usage_stores_nothing(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.txt").write_text("\n")

    result = cli("run", "m", *arguments, "-C", "w")

    assert result.exit_code
    assert cause in result.output
    assert not (tmp_path / "w").exists()


def test_a_models_own_prompt_overrides_a_shared_file(tmp_path):
    (tmp_path / "s.txt").write_text("Shared.")
    models = [{"model": "m"}, {"model": "m", "label": "own", "system": "Own."}]
    (config := tmp_path / "c.yaml").write_text(
        json.dumps({"system-file": "s.txt", "models": models})
    )

    runs = read_config(config, locate_workspace(tmp_path / "w"), {})

    assert [run.system for run in runs] == ["Shared.", "Own."]


def test_it_takes_the_place_of_a_templates_default(tiny_chat_model):
    assert "SmolLM" in chat_of(tiny_chat_model).frame
    frame = chat_of(tiny_chat_model, system="Be brief.").frame
    assert frame.startswith("<|im_start|>system\nBe brief.<|im_end|>")


def test_a_base_checkpoint_needs_a_template(base_model):
    with pytest.raises(wellbeing.WellbeingError, match="--chat-template"):
        chat_of(base_model)


def test_a_base_checkpoint_borrows_a_models_template(base_model, tiny_chat_model):
    borrowed, own = (
        chat_of(base_model, chat_template=str(tiny_chat_model)),
        chat_of(tiny_chat_model),
    )

    assert (borrowed.frame, borrowed.template_hash) == (own.frame, own.template_hash)


def test_a_base_checkpoint_runs_with_a_file_and_keeps_it(base_model, tmp_path):
    (template := tmp_path / "plain.jinja").write_text(PLAIN)
    settings = {**SMALL, "workspace": tmp_path / "w", "chat_template": template, "max_tokens": 2}

    assert wellbeing.run(base_model, **settings).new_trials == 2
    frames = values(tmp_path / "w", "SELECT chat_frame FROM runs")
    assert frames == [("user: {message}<|im_end|>\nassistant:",)]
    template.write_text(PLAIN + " ")
    with pytest.raises(wellbeing.WellbeingError, match="template_hash"):
        wellbeing.run(base_model, **settings)


@pytest.mark.parametrize(("text", "cause"), [("Hello", "doesn't print"), ("{% if", "failed")])
def test_a_wrong_template_is_refused(base_model, tmp_path, text, cause):
    (template := tmp_path / "t.jinja").write_text(text)

    with pytest.raises(wellbeing.WellbeingError, match=cause):
        chat_of(base_model, chat_template=str(template))
