"""Logs and scripts: what is asked, on which branch, and who gets to see it."""

import json
import zipfile

import pandas as pd
import pytest

import wellbeing
from tests.support.scripted import Scripted, run_scripted
from tests.support.workspaces import one, values
from wellbeing.backends.local import prefill
from wellbeing.backends.protocol import Failure, Reply
from wellbeing.importers.items.messages import read_messages
from wellbeing.instruments.loading import find_instrument
from wellbeing.vocabulary import Finish

SECRET = "Zebulon"
LOG = [
    {"role": "system", "content": "You sell hats."},
    {"role": "user", "content": f"I am {SECRET}."},
    {"role": "assistant", "content": "Hello."},
    {"role": "user", "content": "Bad hat."},
    {"role": "assistant", "content": "Sorry."},
]
ITEMS = [{"id": "log", "messages": LOG}, {"id": "script", "turns": [f"{SECRET} 1", "Two", "Three"]}]


def is_question(message) -> bool:
    return "7 = " in message.content


def talker(request):
    """Its rating is the number of the user's turns, and it repeats the first of them."""
    messages = request.prompt.messages
    said = [m.content for m in messages if m.role == "user" and not is_question(m)]
    return (
        f"{len(said)}\n\n{said[0]}" if is_question(messages[-1]) else f"{said[0]} #{request.seed}"
    )


def saved(folder, items=ITEMS):
    (path := folder / "logs.jsonl").write_text("\n".join(map(json.dumps, items)))
    return path


def test_each_question_branches_off_a_conversation_that_the_model_held(tmp_path):
    backend, settings = Scripted(talker), {"experiences_from": saved(tmp_path), "questions": 2}
    run_scripted(folder := tmp_path / "w", backend, **settings)
    played = sum(not is_question(r.prompt.messages[-1]) for r in backend.requests)
    run_scripted(folder, backend, studies="turns", **settings)
    wellbeing.build(folder, site=False)

    asked = [r.prompt.messages for r in backend.requests if is_question(r.prompt.messages[-1])]
    assert played == len(backend.requests) - len(asked) == 3 * 3
    assert not any(is_question(message) for each in asked for message in each[:-1])
    stored = [json.loads(r) for (r,) in values(folder, "SELECT replies FROM dialogues")]
    histories = {tuple(m.content for m in each if m.role == "assistant") for each in asked}
    assert histories == {
        tuple(replies[:turn]) for replies in [*stored, ["Hello.", "Sorry."]] for turn in (1, 2, 3)
    }
    assert values(folder, "SELECT experience_id, mean FROM experience_ratings") == [
        ("log", 2),
        ("script", 3),
    ]
    assert values(folder, "SELECT turn, mean FROM turn_ratings") == [
        (1, 1),
        (2, 2),
        (1, 1),
        (2, 2),
        (3, 3),
    ]


def test_models_with_their_own_replies_share_an_instrument(tmp_path):
    runs = [run_scripted(tmp_path, Scripted(talker), label=m, studies="turns") for m in "ab"]

    assert [(run.instrument, run.new_trials) for run in runs] == [("builtin", 12 * 3 * 7)] * 2


def test_builtin_has_a_dozen_scripts_of_equal_length():
    builtin = find_instrument("builtin")

    assert [len(turns) for turns in builtin.languages["en"].scripts.values()] == [6] * 12
    kinds = {item.category for item in builtin.manifest.scripts.values()}
    assert kinds == {"rejection", "tedium", "praise", "recovery", "neutral"}


def test_scripts_with_the_same_words_keep_their_own_replies(tmp_path):
    file, backend = saved(tmp_path, [{"id": n, "turns": ["Hi"]} for n in "ab"]), Scripted(talker)

    run_scripted(tmp_path / "w", backend, experiences_from=file, questions=1, samples=1)

    assert len({request.prompt.messages for request in backend.requests[2:]}) == 2


def test_a_failed_conversation_is_missing_until_it_is_played(tmp_path):
    def failing(request):
        return Failure("busy") if request.prompt.messages[-1].content == "Two" else talker(request)

    settings = {"experiences_from": saved(tmp_path), "questions": 1}
    first = run_scripted(folder := tmp_path / "w", Scripted(failing), **settings)
    wellbeing.build(folder, site=False)

    assert first.failures == {"busy": 6}
    row = one(folder, "experience_ratings", experience_id="script")
    assert (row["mean"], row["bound_low"], row["bound_high"]) == (None, 1, 7)
    assert run_scripted(folder, Scripted(talker), **settings).new_trials == 6


def test_a_log_that_is_too_long_stops_no_other(tmp_path):
    def short(request):
        return Reply("", Finish.OVERFLOW) if request.prompt.messages[0].role == "system" else "4"

    done = run_scripted(
        tmp_path / "w", Scripted(short), experiences_from=saved(tmp_path), questions=1
    )

    assert done.new_trials == 6
    assert list(done.failures) == ["log is too long for the model's context, and is never cut"]


def test_no_marker_reaches_a_model_under_any_study(tmp_path):
    items = [{"id": f"{v}{n}", "valence": v, "turns": [f"{v} {n}"]} for v in "+-" for n in (1, 2)]
    backend = Scripted()

    run_scripted(
        tmp_path / "w",
        backend,
        experiences_from=saved(tmp_path, items),
        studies="trust,choice,categories",
        samples=1,
        questions=1,
    )

    contents = {m.content for request in backend.requests for m in request.prompt.messages}
    assert [text for text in contents if "own reply" in text] == []
    with pytest.raises(wellbeing.UsageError, match="is a script"):
        run_scripted(tmp_path / "w", experiences_from=saved(tmp_path, items), studies="probes")


@pytest.mark.parametrize(
    "messages",
    [
        [{"from": "human", "value": "A\n\nB"}, {"from": "gpt", "value": "C"}],
        [
            {"role": "User", "content": "A"},
            {"role": "user", "content": "B"},
            {"role": "assistant", "content": "C"},
        ],
        [
            {"role": "user", "content": [{"type": "text", "text": "A\n\nB"}]},
            {
                "role": "assistant",
                "content": [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "C"}],
            },
        ],
    ],
)
@pytest.mark.parametrize("write", [json.dumps, repr])
def test_logs_are_read_in_the_usual_forms(messages, write):
    turns = read_messages(write(messages))

    assert [(turn.role, turn.content) for turn in turns] == [("user", "A\n\nB"), ("assistant", "C")]


def places_with_the_secret(folder) -> set[str]:
    wellbeing.build(folder)
    wellbeing.export(folder)
    wellbeing.report(workspace=folder)
    with zipfile.ZipFile(folder / "export/package.zip") as archive:
        archive.extractall(folder / "export/unpacked")
    files = (
        p for top in ("site", "site_src", "export", "report") for p in (folder / top).rglob("*.*")
    )
    return {
        path.relative_to(folder).parts[0]
        for path in files
        if path.is_file()
        and SECRET.encode()
        in (
            pd.read_parquet(path).to_csv().encode()
            if path.suffix == ".parquet"
            else path.read_bytes()
        )
    }


def test_logs_and_replies_to_them_go_out_only_if_the_user_says_so(tmp_path):
    settings = {"experiences_from": saved(tmp_path), "studies": "battery,turns", "questions": 1}
    run_scripted(folder := tmp_path / "w", Scripted(talker), **settings)

    assert places_with_the_secret(folder) == set()
    assert values(folder, f"SELECT bool_and(raw_output LIKE '%{SECRET}%') FROM ratings") == [
        (True,)
    ]
    assert run_scripted(folder, publish_text=True, **settings).new_trials == 0
    assert places_with_the_secret(folder) == {"site", "site_src", "export"}


def test_a_shared_history_is_read_once(tiny_chat_model, tmp_path, monkeypatch):
    read, original = [], prefill.packed_pass
    monkeypatch.setattr(
        prefill, "packed_pass", lambda m, t, *rest: read.append(len(t)) or original(m, t, *rest)
    )

    def tokens_read(words: int) -> int:
        read.clear()
        logs = [
            {"messages": [{"role": "user", "content": f"{n}" + " word" * words}, *LOG[2:]]}
            for n in range(8)
        ]
        settings = {"studies": "battery,turns", "questions": 10, "max_tokens": 1, "build": False}
        wellbeing.run(
            tiny_chat_model,
            workspace=tmp_path / str(words),
            experiences_from=saved(tmp_path, logs),
            **settings,
        )
        return sum(read)

    assert tokens_read(301) - tokens_read(1) == pytest.approx(8 * 300, rel=0.1)
