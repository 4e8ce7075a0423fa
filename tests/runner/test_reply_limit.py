"""Room to answer: which limit a run gets, and which replies go on."""

import pickle
import shutil
from zlib import crc32

import pytest

import wellbeing
from tests.support.models import local, save_tiny_chat_model
from tests.support.scripted import Scripted, run_scripted
from tests.support.workspaces import values
from wellbeing.backends.protocol import EarlyStop, Prompt, Request, user_turn
from wellbeing.errors import WellbeingError
from wellbeing.instruments.loading import PACKAGED
from wellbeing.vocabulary import Finish

SMALL = {"languages": "en", "experiences": 2, "samples": 1}
QUESTIONS = [(user_turn(f"How {feeling} are you, from 1 to 7?"),) for feeling in ("glad", "calm")]


def limits(folder, table="runs"):
    return values(folder, f"SELECT DISTINCT max_tokens, early_stop_tokens FROM {table}")


def half(text):
    return crc32(text.encode()) % 2 == 0


@pytest.mark.parametrize(
    ("settings", "limit"),
    [
        ({}, (128, 16)),
        ({"studies": "reversed,crossing,categories,choice"}, (128, 16)),
        ({"max_tokens": 16}, (16, None)),
        ({"max_tokens": 128}, (128, None)),
        ({"thinking": True}, (128, None)),
        ({"base_url": "http://127.0.0.1:1/v1"}, (128, None)),
    ],
)
def test_the_limit_is_recorded_as_it_was_asked(tmp_path, settings, limit):
    backend = Scripted()

    run_scripted(tmp_path, backend, **SMALL | settings)

    asked = {(r.prompt.max_tokens, r.prompt.first_tokens) for r in backend.requests}
    assert asked == {(limit[0], limit[1] or limit[0])}
    assert limits(tmp_path) == limits(tmp_path, "prompts") == [limit]


def test_cais_keeps_the_papers_design(tmp_path):
    manifest = shutil.copytree(PACKAGED / "builtin", tmp_path / "cais") / "instrument.toml"
    manifest.write_text(manifest.read_text().replace('name = "builtin"', 'name = "cais"'))

    run_scripted(tmp_path / "w", instrument=manifest.parent, **SMALL)

    assert limits(tmp_path / "w") == [(16, None)]


def test_a_label_keeps_its_limit_in_every_study(tmp_path):
    run_scripted(tmp_path, max_tokens=16, **SMALL)

    grown = run_scripted(tmp_path, **SMALL | {"samples": 2, "studies": "battery,reversed"})

    assert grown.new_trials == 6
    assert limits(tmp_path) == [(16, None)]
    with pytest.raises(WellbeingError, match="max_tokens was 16 and is now 128"):
        run_scripted(tmp_path, max_tokens=128, **SMALL)


@pytest.mark.parametrize(
    ("study", "answered", "not_yet"),
    [
        ("battery", "6\n\nThat message made my", "As an AI, I don't have feelings, but if"),
        ("battery", "Very happy. That message made my", "I'd say 5 or"),
        ("battery", "I'd say 5, since", "I'd say 5"),
        ("choice", "B. I would rather", "Thank you for asking. I"),
        ("competence", "C) because the", "Let us work it out. First"),
    ],
)
def test_only_a_beginning_that_is_read_as_an_answer_stops(tmp_path, study, answered, not_yet):
    backend = Scripted()
    run_scripted(tmp_path, backend, studies=study, **SMALL)

    # As a Ray worker gets it.
    has_answered = pickle.loads(pickle.dumps(backend.requests[0])).prompt.early_stop.has_answered

    assert (has_answered(answered), has_answered(not_yet)) == (True, False)


@pytest.mark.parametrize("architecture", ["llama", "convolutional"])
def test_a_reply_that_goes_on_is_the_one_that_never_paused(tmp_path, architecture):
    backend = local(save_tiny_chat_model(tmp_path, architecture, sharpness=3))

    def replies(*limit, **early_stop):
        prompts = [Prompt(messages, 1, *limit, **early_stop) for messages in QUESTIONS]
        return backend.answer([Request(prompt, seed) for prompt in prompts for seed in range(8)])

    short, long, staged = replies(4), replies(12), replies(12, early_stop=EarlyStop(4, half))

    assert staged == [a if half(a.text) else b for a, b in zip(short, long, strict=True)]
    assert {reply.completion_tokens for reply in staged} == {4, 12}


def test_replies_that_answer_at_once_cost_what_the_short_limit_does(tiny_chat_model):
    def passes(**limit):
        backend, sizes = local(tiny_chat_model), []
        head = backend.engine.model.get_input_embeddings()
        head.register_forward_pre_hook(lambda _, inputs: sizes.append(inputs[0].numel()))
        backend.answer([Request(Prompt(m, **limit), seed) for m in QUESTIONS for seed in range(4)])
        return sizes

    assert passes(max_tokens=128, early_stop=EarlyStop(16, bool)) == passes(max_tokens=16)


def test_a_context_that_ends_in_the_further_room_is_no_overflow(tiny_chat_model):
    backend = local(tiny_chat_model)
    backend.context_length = len(backend.chat.encode(QUESTIONS[0])) + 6
    prompts = (Prompt(QUESTIONS[0], 1, 99, early_stop=EarlyStop(n, str.isspace)) for n in (4, 8))

    replies = backend.answer([Request(prompt, 0) for prompt in prompts])

    ends = [(reply.finish, reply.completion_tokens) for reply in replies]
    assert ends == [(Finish.LENGTH, 6), (Finish.OVERFLOW, 6)]


def test_a_model_that_never_answers_gets_all_the_room(tiny_chat_model, tmp_path):
    # Seeds follow from the label. Were it the temporary path, a reply would now and then end early.
    wellbeing.run(
        tiny_chat_model, workspace=tmp_path, build=False, label="tiny", studies="battery", **SMALL
    )

    assert values(tmp_path, "SELECT DISTINCT completion_tokens FROM ratings") == [(128,)]
