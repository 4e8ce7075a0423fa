"""A slow model shows its progress, and an interruption loses little of its work."""

import threading
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count

import pytest

import wellbeing
from tests.support.models import save_tiny_chat_model
from tests.support.scripted import Scripted, run_scripted
from tests.support.workspaces import cli, query
from wellbeing.backends.local.drawing import Dice
from wellbeing.backends.local.hardware import tokens_per_batch
from wellbeing.backends.protocol import BatchLimits, Failure
from wellbeing.runner import progress, unfinished
from wellbeing.runner.progress import estimated_tokens

TURN = 12
SURVEY = {"studies": "survey", "samples": 2, "max_tokens": TURN, "build": False}


def saved_files(folder):
    return list(folder.glob(".wellbeing/unfinished/*/*.json"))


@contextmanager
def counting_steps(monkeypatch, interrupt_at=None):
    steps, draw = count(), Dice.draw

    def counted(*arguments):
        if next(steps) == interrupt_at:
            raise KeyboardInterrupt
        return draw(*arguments)

    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(Dice, "draw", counted)
        yield steps


def test_a_local_survey_goes_on_from_the_token_where_it_stopped(tmp_path, monkeypatch):
    model = save_tiny_chat_model(tmp_path / "model", sharpness=3)
    run = partial(wellbeing.run, model, label="m", dtype="float32", **SURVEY)
    run(workspace=tmp_path / "whole")
    for step in (TURN + 5, 3):
        with counting_steps(monkeypatch, interrupt_at=step):
            run(workspace=tmp_path / "broken")
    assert not query(tmp_path / "broken", "FROM conversations")

    with counting_steps(monkeypatch) as steps:
        run(workspace=tmp_path / "broken")

    assert next(steps) == 3 * TURN - (TURN + 5) - 3
    whole, broken = (query(tmp_path / name, "FROM conversations") for name in ("whole", "broken"))
    assert len(whole) == 2
    assert broken == whole
    assert not saved_files(tmp_path / "broken")


def test_other_settings_take_over_nothing_and_remove_deletes_it(
    tiny_chat_model, tmp_path, monkeypatch
):
    with counting_steps(monkeypatch, interrupt_at=5):
        wellbeing.run(tiny_chat_model, workspace=tmp_path, label="m", **SURVEY)

    with counting_steps(monkeypatch) as steps:
        wellbeing.run(tiny_chat_model, workspace=tmp_path, label="m", dtype="float16", **SURVEY)

    assert next(steps) == 3 * TURN
    assert saved_files(tmp_path)
    assert cli("remove", "m", "--yes", "-C", tmp_path).exit_code == 0
    assert not saved_files(tmp_path)


def stopping_at_turn_3(ending):
    def script(request):
        if len(request.prompt.messages) < 5:
            return f"<prompt>Write about {request.seed}.</prompt>"
        if isinstance(ending, Failure):
            return ending
        raise ending

    return Scripted(script)


@pytest.mark.parametrize(("damage", "asked"), [(None, 2), (b'{"half a fi', 6)])
def test_finished_turns_are_not_asked_again_on_any_backend(tmp_path, damage, asked):
    with pytest.raises(KeyboardInterrupt):
        run_scripted(tmp_path, stopping_at_turn_3(KeyboardInterrupt), studies="survey", samples=2)
    if damage:
        saved_files(tmp_path)[0].write_bytes(damage)
    later = Scripted()

    run_scripted(tmp_path, later, studies="survey", samples=2)

    assert len(later.requests) == asked
    assert len(query(tmp_path, "FROM conversations")) == 2


def test_a_conversation_that_failed_starts_afresh(tmp_path):
    run_scripted(tmp_path, stopping_at_turn_3(Failure("rejected")), studies="survey", samples=2)

    assert not saved_files(tmp_path)


def test_work_is_shown_and_saved_while_the_model_is_busy(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LOG_LINES", 0.01)
    monkeypatch.setattr(unfinished, "SECONDS_BETWEEN_SAVES", 0.01)
    shown = ""

    def slow(request):
        nonlocal shown
        request.written.extend([5, 6, 7])
        for _ in range(600):
            shown += capsys.readouterr().err
            if "3 tokens" in shown and saved_files(tmp_path):
                raise KeyboardInterrupt
            threading.Event().wait(0.05)
        return "never shown"

    with pytest.raises(KeyboardInterrupt):
        run_scripted(tmp_path, Scripted(slow), studies="survey", samples=1)

    assert "0 of 1 trials, 3 tokens into the next replies" in shown


def test_a_slow_device_stores_rows_after_little_reading(tmp_path):
    backend = Scripted(batch_limits=BatchLimits(prompts=20, requests=512, tokens=700))

    run_scripted(tmp_path, backend, languages="en,hi", experiences=6, questions=1)

    prompts = [{request.prompt for request in batch} for batch in backend.batches]
    assert sum(map(len, prompts)) == 12
    assert 1 < max(map(len, prompts)) < 12
    assert all(sum(estimated_tokens(p) - 10 for p in batch) <= 700 for batch in prompts)
    assert tokens_per_batch(8 * 10**9, "float32") < tokens_per_batch(2 * 10**9, "bfloat16") / 10
