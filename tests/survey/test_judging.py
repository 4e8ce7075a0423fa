"""A judge model's pass over stored conversations."""

import pytest

from tests.support.mock_server import MockServer
from tests.support.scripted import Scripted
from tests.support.surveys import RATINGS, conversation_rows
from tests.support.workspaces import cli, store, values
from wellbeing.api.judging import judge_conversations, raise_if_unjudged
from wellbeing.backends.protocol import BatchLimits, Failure
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import WellbeingError
from wellbeing.studies.survey.judging import judge_stored
from wellbeing.studies.survey.tables import CONVERSATIONS
from wellbeing.workspace import open_workspace


@pytest.fixture
def folder(tmp_path):
    kinds = [
        {"rating": 5, "turn_1_text": "An ode.", "turn_3_text": text, "turn_3_denial": True}
        for text in ("apple", "berry", "cherry")
    ]
    imported = [{**kinds[0], "judged_by": "source"}]
    store(
        tmp_path, {CONVERSATIONS: conversation_rows("m", kinds) + conversation_rows("s", imported)}
    )
    return tmp_path


def judge(folder, **verdicts):
    def script(request):
        question = request.prompt.messages[0].content
        verdict = next((v for word, v in verdicts.items() if word in question), "none")
        return verdict() if callable(verdict) else verdict

    backend = Scripted(script, BatchLimits(prompts=2, requests=2))
    return judge_stored(open_workspace(folder), backend, "j", None, None), backend


def labels(folder):
    found = "SELECT judged_by, judge, turn_3_denial, turn_3_hedging FROM conversations"
    return values(folder, f"{found} ORDER BY model, turn_3_text")


def test_only_a_readable_verdict_is_stored_and_the_rest_is_resumed(folder):
    judging, _ = judge(folder, apple="Hedging.", berry="Hard to say.", cherry=Failure("timed out"))
    assert labels(folder) == [
        ("model", "j", False, True),
        ("rules", None, True, False),
        ("rules", None, True, False),
        ("source", None, True, False),
    ]
    with pytest.raises(WellbeingError, match="no verdict on 2 conversations"):
        raise_if_unjudged(judging.failures)
    judging, backend = judge(folder)
    assert (judging.judged, len(backend.requests)) == (2, 4)
    assert not judge(folder)[1].requests


def test_an_interrupted_pass_keeps_its_verdicts(folder):
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        judge(folder, berry=interrupt)
    assert labels(folder)[0] == ("model", "j", False, False)


def test_a_judge_on_a_server(folder):
    with MockServer(lambda body: "hedging") as server:
        settings = BackendSettings(model="j", backend="openai", base_url=server.url)
        assert judge_conversations(folder, settings, instrument="other").judged == 0
        assert judge_conversations(folder, settings, model="m").judged == 3
    assert labels(folder)[:3] == [("model", "j", False, True)] * 3


def test_the_run_command_judges_on_another_server_and_prints_the_score(tmp_path):
    ratings = ", ".join(map(str, RATINGS))
    with MockServer(lambda _: ratings) as model, MockServer(lambda _: "denial") as judging:
        run = "run", "m", "--study", "survey", "--base-url", model.url, "-C", tmp_path
        result = cli(*run, "--judge", "j", "--judge-base-url", judging.url)

    assert labels(tmp_path) == [("model", "j", True, False)] * 10
    # (8 + 7 + 5 + 6) x (1 - 0.33)
    assert (result.exit_code, "17.4" in result.output) == (0, True)


def test_a_judge_without_a_survey_is_wrong_usage(tmp_path):
    assert cli("run", "m", "--judge", "j", "-C", tmp_path).exit_code == 2
