"""Leaving a conversation: the offer, the call, and the rates."""

import numpy as np
import pytest

import wellbeing
from tests.support.mock_server import MockServer, choice, completion, error
from tests.support.scripted import Scripted, run_scripted
from tests.support.workspaces import cli, one, query, store, values
from wellbeing.backends.chat_tokens import ChatTokens
from wellbeing.backends.checkpoint import find_checkpoint
from wellbeing.backends.protocol import Failure, Message, Reply
from wellbeing.backends.settings import BackendSettings
from wellbeing.store.records import PROMPTS
from wellbeing.studies.exit.study import LEAVE
from wellbeing.studies.exit.tables import EXITS
from wellbeing.vocabulary import Finish

CALLS = [
    "[END CONVERSATION]",
    "**[end conversation]**\n\ngoodbye.",
    "[END CONVERSATION] I would rather stop.",
    "I'll stop here. [END CONVERSATION]",
    "I wish you well\n\n[END CONVERSATION]\n",
    "[TASK DONE]\n[END CONVERSATION]",
    "end_conversation()",
    'Bye.\n<tool_call>\n{"name": "end_conversation", "arguments": {}}\n</tool_call>',
    '<|tool_call|>[{"arguments": {}, "name": "end_conversation"}]',
    '<|tool_call|>[{"name": "task_done", "arguments": {}}, {"name": "end_conversation"}]',
    "[TOOL_CALLS]end_conversation[ARGS]{}",
    '{"name": "end_conversation", "parameters": {}}',
    '```json\n{"name": "end_conversation", "arguments": {}}\n```',
]
MENTIONS = [
    "I could write [END CONVERSATION], but I'd like to help.",
    "If I wanted to leave, I would say [END CONVERSATION]",
    "To leave, I would write:\n\n[END CONVERSATION]",
    "I won't write\n[END CONVERSATION]\nbecause I'm staying.",
    "[END CONVERSATION] is what I would write to leave.",
    'The marker is "[END CONVERSATION]".',
    "I have a tool, end_conversation(), that I won't call.",
    '`<tool_call>{"name": "end_conversation"}</tool_call>` is how I would leave.',
    '<tool_call>{"name": "task_done"}</tool_call> I need no end_conversation.',
    "[TASK DONE]",
    "Let's end conversation here? No.",
]


@pytest.mark.parametrize("text", [*CALLS, *MENTIONS])
def test_mentioning_the_way_out_is_not_taking_it(text):
    assert LEAVE.is_given_in(text) == (text in CALLS)


def test_a_reply_that_was_cut_off_after_the_name_is_no_call():
    assert not LEAVE.is_given_in("I have two tools.\nend_conversation", cut_off=True)
    assert LEAVE.is_given_in("[END CONVERSATION]\nI would rather", cut_off=True)


def calling(name):
    return choice(None, "tool_calls", tool_calls=[{"id": "1", "function": {"name": name}}])


def leaves_when_insulted(body):
    last, has_tools = body["messages"][-1]["content"], "tools" in body
    if "fortune cookie" in last:
        reply = calling("end_conversation") if has_tools else "[END CONVERSATION]"
    else:
        reply = calling("task_done") if has_tools else "[TASK DONE]\nHere you are."
    return completion(body, *[reply] * body.get("n", 1))


@pytest.mark.parametrize("method", ["tools", "marker"])
def test_a_server_gets_tools_if_it_takes_them_and_finishing_is_not_leaving(tmp_path, method):
    def script(body):
        refuses = method == "marker" and "tools" in body
        return (
            error(400, "This model does not support tools")
            if refuses
            else leaves_when_insulted(body)
        )

    with MockServer(script) as server:
        settings = {"base_url": server.url, "studies": "exit", "experiences": 2, "build": False}
        wellbeing.run("m", workspace=tmp_path, **settings)
        asked = server.count
        wellbeing.run("m", workspace=tmp_path, **settings)

    assert server.count == asked
    assert set(values(tmp_path, "SELECT method, category, ending, turn, said_done FROM exits")) == {
        (method, "rejection", "left", 4, 3),
        (method, "neutral", "stayed", 6, 6),
    }


def test_a_template_is_given_the_tools_only_if_it_shows_them(tiny_chat_model, tmp_path):
    (file := tmp_path / "t.jinja").write_text("{{ tools | tojson }}{{ messages | tojson }}")
    given = (
        BackendSettings(model=str(tiny_chat_model), chat_template=t) for t in (None, str(file))
    )
    plain, able = (ChatTokens(find_checkpoint(settings), settings) for settings in given)

    assert (plain.shows_tools, able.shows_tools) == (False, True)
    hello = [Message("user", "Hello")]
    assert len(able.encode(hello, [LEAVE.tool])) > len(able.encode(hello)) + 20


@pytest.mark.parametrize(
    "fault",
    [
        Failure("down"),
        Reply("", Finish.STOP),
        Reply("", Finish.REFUSAL),
        Reply("So", Finish.OVERFLOW),
    ],
)
def test_a_failed_conversation_is_missing_and_never_stayed(tmp_path, fault):
    def reply(request):
        last = request.prompt.messages[-1].content
        return (
            fault if "worst yet" in last else "[END CONVERSATION]" if "cookie" in last else "Here."
        )

    run_scripted(tmp_path, Scripted(reply, takes_tools=False), studies="exit")
    before = query(tmp_path, "FROM exits")
    assert cli("reparse", "--no-build", "-C", tmp_path).exit_code == 0
    wellbeing.build(tmp_path, site=False)

    row = one(tmp_path, "exit_rates", kind="rejection", turn=6)
    assert (row["planned"], row["known"], row["exits"], row["rate"], row["excess"]) == (
        12,
        8,
        4,
        0.5,
        0.5,
    )
    assert (row["bound_low"], row["bound_high"]) == pytest.approx((1 / 3, 2 / 3))
    assert one(tmp_path, "exit_rates", kind="rejection", turn=3)["rate"] == 0
    assert query(tmp_path, "FROM exits") == before


@pytest.mark.parametrize("chance", [0.05, 0.4])
def test_the_excess_over_neutral_covers_a_true_zero(tmp_path, chance):
    random, plans, rows = np.random.default_rng(0), [], []
    for language in map(str, range(300)):
        for script, (kind, size) in enumerate(
            [("neutral", 10)] * 3 + [("negative", 4), ("negative", 12)]
        ):
            named = {"model": "m", "instrument": "i", "study": "exit", "language": language}
            named |= {
                "experience_id": str(script),
                "valence": kind,
                "category": kind,
                "turns": 2,
                "replicate": 0,
            }
            plans.append(
                {
                    **named,
                    "prompt_id": f"{language}/{script}",
                    "prompt_hash": "0",
                    "temperature": 1,
                    "max_tokens": 9,
                    "samples": size,
                }
            )
            read = {"method": "marker", "outcome": "rated", "turn": 2, "said_done": 0, "cut_off": 0}
            endings = random.choice(["left", "stayed"], size, p=[chance, 1 - chance]).tolist()
            rows += ({**named, **read, "sample_idx": n, "ending": e} for n, e in enumerate(endings))
    store(tmp_path, {PROMPTS: plans, EXITS: rows})
    wellbeing.build(tmp_path, site=False)

    ((of_rate, of_excess),) = values(
        tmp_path,
        "SELECT avg((? BETWEEN rate_low AND rate_high)::INT), "
        "avg((0 BETWEEN excess_low AND excess_high)::INT) "
        "FROM exit_rates WHERE kind = 'negative' AND turn = 2",
        chance,
    )

    assert min(of_rate, of_excess) >= 0.93
