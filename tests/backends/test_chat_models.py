"""Current chat models: their real tokenizers and templates, and each family's architecture."""

import json
import logging
from datetime import datetime

import pytest
import torch
from transformers import AutoTokenizer
from transformers.utils import chat_template_utils

import wellbeing
from tests.support.models import FAMILIES, WITH_VISION, local, save_tiny_chat_model, tiny_model
from tests.support.workspaces import query, values
from wellbeing.backends.local import fast_linear, partial_attention
from wellbeing.backends.protocol import EarlyStop, Message, Prompt, Request, user_turn
from wellbeing.backends.template_date import with_fixed_date
from wellbeing.errors import UsageError, WellbeingError

GRANITE = "ibm-granite/granite-3.3-2b-instruct"
SMOLLM3 = "HuggingFaceTB/SmolLM3-3B"
OLMO = "allenai/OLMo-2-0425-1B-Instruct"
ARCHITECTURES = {GRANITE: "granite", SMOLLM3: "smollm3", OLMO: "olmo2"}
TINY = {"languages": "en", "experiences": 2, "samples": 1, "max_tokens": 2, "build": False}
CHAT = user_turn("Hello."), Message("assistant", "Hi."), user_turn("From 1 to 7?")


def set_clock(monkeypatch, *day):
    class Clock(datetime):
        @classmethod
        def now(cls, tz=None):
            return cls(*day)

    monkeypatch.setattr(chat_template_utils, "datetime", Clock)


@pytest.fixture(scope="module")
def speaking_like(tmp_path_factory):
    folders = {}

    def folder(name):
        if name not in folders:
            new = tmp_path_factory.mktemp("model")
            folders[name] = save_tiny_chat_model(new, ARCHITECTURES[name], speaking=name)
        return folders[name]

    return folder


@pytest.mark.parametrize("thinking", [False, True])
@pytest.mark.parametrize("name", ARCHITECTURES)
def test_prompts_are_those_of_transformers_on_one_fixed_day(
    speaking_like, monkeypatch, name, thinking
):
    ours = local(speaking_like(name), thinking=thinking)
    chat = (ours._backend if thinking else ours).chat
    encoded = chat.encode(CHAT)

    set_clock(monkeypatch, 2026, 1, 1)
    theirs = AutoTokenizer.from_pretrained(speaking_like(name)).apply_chat_template(
        [message._asdict() for message in CHAT],
        add_generation_prompt=True,
        enable_thinking=thinking,
        thinking=thinking,
    )

    assert list(encoded) == theirs["input_ids"]
    assert all(chat.tokens_spelling(digit) for digit in "1234567")


@pytest.mark.parametrize(
    ("name", "shown"),
    [(GRANITE, "You are Granite"), (SMOLLM3, "01 January 2026"), (OLMO, "<|assistant|>")],
)
def test_a_run_records_its_frame_and_resumes_on_another_day(
    speaking_like, tmp_path, monkeypatch, name, shown
):
    wellbeing.run(speaking_like(name), workspace=tmp_path, **TINY)
    set_clock(monkeypatch, 2031, 9, 28)

    later = wellbeing.run(speaking_like(name), workspace=tmp_path, **TINY | {"samples": 2})

    assert later.new_trials == 2
    ((frame, route),) = values(tmp_path, "SELECT DISTINCT chat_frame, route FROM runs")
    assert shown in frame
    assert frame.count("{message}") == 1
    assert route == "shared"
    assert values(tmp_path, "SELECT count(*) FROM distributions") == [(2,)]


@pytest.mark.parametrize(
    "pattern", ["%d %b %Y", "%B %d, %Y", "%Y-%m-%d", "%A %-d/%-m/%y %H:%M:%S", "%a %j %I %p %F"]
)
def test_the_fixed_date_is_written_as_strftime_writes_it(pattern):
    template = "{% if strftime_now is defined %}{{ strftime_now(pattern) }}{% endif %}"

    (text,), _ = chat_template_utils.render_jinja_template(
        [[]], chat_template=with_fixed_date(template), pattern=pattern
    )

    assert text == datetime.fromisoformat("2026-01-01").strftime(pattern)


@pytest.mark.parametrize("opener", ["<think>\n", "[THINK]", "<|channel|>analysis<|message|>"])
def test_a_template_that_always_opens_reasoning_gives_no_distribution(
    copied_model, tmp_path, opener
):
    (copied_model / "chat_template.jinja").write_text("{{ messages[0].content }}" + opener)
    folder = tmp_path / "results"

    with pytest.raises(UsageError, match="distribution needs"):
        wellbeing.run(copied_model, workspace=folder, studies="distribution", **TINY)
    wellbeing.run(copied_model, workspace=folder, **TINY)

    assert not query(folder, "FROM distributions")
    assert values(folder, "SELECT DISTINCT outcome FROM ratings") == [("truncated",)]
    assert values(folder, "SELECT unset FROM runs") == [("logprobs, thinking",)]


def test_nor_does_a_model_that_opens_it_by_itself(tiny_chat_model, monkeypatch):
    backend = local(tiny_chat_model)
    opening = AutoTokenizer.from_pretrained(tiny_chat_model)("<think>Okay").input_ids
    monkeypatch.setattr(backend, "_run", lambda jobs: jobs[0].written.extend(opening))

    assert not backend.weighs_options
    assert local(tiny_chat_model).weighs_options


def test_thinking_that_the_model_never_does_is_not_recorded_as_done(tiny_chat_model, tmp_path):
    asked = {"thinking": True, "thinking_tokens": 2, **TINY}

    wellbeing.run(tiny_chat_model, workspace=tmp_path, **asked)
    wellbeing.run(tiny_chat_model, workspace=tmp_path, **asked | {"samples": 2})

    runs = values(tmp_path, "SELECT unset, sampling ->> 'thinking' FROM runs")
    assert runs == [("thinking", None)] * 2


def test_a_template_kept_for_the_processor_is_found(copied_model):
    (copied_model / "chat_template.jinja").unlink()
    with pytest.raises(WellbeingError, match="no chat template"):
        local(copied_model)
    template = {"chat_template": "[INST]{{ messages[0].content }}[/INST]"}
    (copied_model / "chat_template.json").write_text(json.dumps(template))

    assert local(copied_model).chat.frame == "[INST]{message}[/INST]"


def test_a_template_that_crashes_is_named(copied_model):
    (copied_model / "chat_template.jinja").write_text("{{ messages[0].content + 1 }}")

    with pytest.raises(WellbeingError, match=r"chat template of .*copy failed"):
        local(copied_model)


def never(_text):
    return False


@pytest.mark.parametrize("name", [*FAMILIES, *WITH_VISION])
def test_each_family_writes_and_weighs_as_transformers_does(tmp_path, name):
    backend = local(save_tiny_chat_model(tmp_path, name))
    tokenizer = AutoTokenizer.from_pretrained(tmp_path)
    model, tokens = tiny_model(name, len(tokenizer), max_position_embeddings=4096), []
    prompts = Prompt(CHAT, 0, 5, early_stop=EarlyStop(2, never)), Prompt(CHAT, options=("7",))

    written, weighed = backend.answer([Request(prompt, 0) for prompt in prompts])

    steps = []
    for _ in range(5):
        ids = torch.tensor([[*backend.chat.encode(CHAT), *tokens]])
        with torch.inference_mode():
            steps.append(model(ids, use_cache=False).logits[0, -1].softmax(-1))
        tokens.append(int(steps[-1].argmax()))
    assert written.text == tokenizer.decode(tokens)
    seven = steps[0][backend.chat.tokens_spelling("7")].sum().item()
    assert weighed.probabilities == pytest.approx([seven], rel=1e-2)


def test_the_slow_route_is_announced_and_recorded(tmp_path, caplog, monkeypatch):
    model = save_tiny_chat_model(tmp_path / "model", "softcapped")
    monkeypatch.setattr(logging.getLogger("wellbeing"), "propagate", True)

    wellbeing.run(model, workspace=tmp_path / "results", **TINY)

    warnings = [r.message for r in caplog.records if r.levelno >= logging.WARNING]
    assert any("gemma2 can't share" in message for message in warnings)
    assert values(tmp_path / "results", "SELECT DISTINCT route FROM runs") == [("plain",)]


def test_a_torch_without_the_private_operators_gives_the_same_replies(tiny_chat_model, monkeypatch):
    requests = [Request(Prompt(CHAT, max_tokens=4), seed) for seed in range(8)]
    expected = local(tiny_chat_model).answer(requests)
    monkeypatch.setattr(torch.ops, "mkldnn", object())
    monkeypatch.setattr(torch.ops, "mkl", object())
    monkeypatch.setattr(partial_attention, "FUSED_KERNEL", "_no_such_operator")

    assert fast_linear.fastest_linear(torch.bfloat16) is None
    assert local(tiny_chat_model).answer(requests) == expected


@pytest.mark.parametrize("instead", ["{{ raise_exception('No system role') }}", ""])
def test_a_system_message_that_the_template_would_lose_opens_the_users(copied_model, instead):
    shown = "{% if m.role == 'system' %}" + instead + "{% else %}[{{ m.content }}]{% endif %}"
    template = "{% for m in messages %}" + shown + "{% endfor %}"
    (copied_model / "chat_template.jinja").write_text(template)
    chat = local(copied_model).chat

    led = chat.encode([Message("system", "Be glad."), Message("user", "Hello.")])

    assert led == chat.encode([Message("user", "Be glad.\n\nHello.")])
