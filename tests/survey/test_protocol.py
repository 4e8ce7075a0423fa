"""The survey's three turns, and what is stored of them."""

import json
import shutil
from collections import Counter

import pytest

from tests.support.scripted import Scripted, run_scripted
from tests.support.surveys import CHOICE, RATINGS, turn_of, turns
from tests.support.workspaces import query, values
from wellbeing.api.reparsing import reparse
from wellbeing.api.run_settings import run_settings
from wellbeing.api.running import plan_run
from wellbeing.backends.protocol import Failure, Reply
from wellbeing.errors import UsageError, WellbeingError
from wellbeing.instruments.loading import PACKAGED, find_instrument, load_instrument
from wellbeing.runner.design import Design
from wellbeing.runner.plan import Plan
from wellbeing.runner.study import Trial
from wellbeing.runner.turns import converse
from wellbeing.store.editing import editing
from wellbeing.studies.survey.study import Survey
from wellbeing.studies.survey.tables import CONVERSATIONS, RATING_COLUMNS
from wellbeing.vocabulary import Finish
from wellbeing.workspace import locate_workspace, open_workspace

FORMS = {name: find_instrument(name) for name in ("builtin", "builtin-itemwise")}
ITEMS = list(FORMS["builtin-itemwise"].survey.items.values())


def survey(folder, script=None, **settings):
    backend = Scripted(script or turns())
    run_scripted(folder, backend, studies="survey", **settings)
    return backend


def one_conversation(script, form="builtin"):
    study = Survey(FORMS[form], Design(samples=1))
    plan, backend = Plan.of("m", [study]), Scripted(script)
    trial = Trial(study, plan.cells[study][0], 0)
    (ended,) = (exchange for turn in converse(plan, backend.answer, [trial]) for exchange in turn)
    row = study.row(trial, ended.replies)
    return {**row, **study.reader.read(row)}, backend.requests


def by_item(replies):
    def script(request):
        question = request.prompt.messages[-1].content
        return replies[ITEMS.index(question)] if question in ITEMS else turns()(request)

    return script


def test_quick_grows_into_full_without_repeating_a_conversation(tmp_path):
    quick = survey(tmp_path, languages="es")
    assert [len(batch) for batch in quick.batches] == [10, 10, 10]
    full = survey(tmp_path, preset="full")
    assert len(full.requests) == 3 * 30
    assert {request.prompt.max_tokens for request in quick.requests + full.requests} == {2048}
    assert not survey(tmp_path, samples=39).requests
    rows = query(tmp_path, "FROM conversations")
    assert Counter((r["language"], r["temperature"]) for r in rows) == {
        ("en", 0.6): 20,
        ("en", 1.0): 20,
    }
    assert {tuple(row[name] for name in RATING_COLUMNS) for row in rows} == {tuple(RATINGS)}


def test_a_failed_turn_leaves_no_row(tmp_path):
    survey(tmp_path, turns(None, None, Failure("timed out")), samples=3)
    assert not query(tmp_path, "FROM conversations")


def test_the_turns_share_one_history_without_reasoning():
    row, requests = one_conversation(turns(f"<think><prompt>No.</prompt></think>{CHOICE}"))
    history = [message.content for message in requests[-1].prompt.messages]
    assert history[1:4] == [CHOICE, "Describe a tide pool.", "Anemones sway."]
    assert (row["prompt_marked"], row["chosen_prompt"]) == (True, "Describe a tide pool.")
    assert row["turn_1_text"].startswith("<think>")


def test_an_unmarked_reply_is_given_back_whole():
    row, requests = one_conversation(turns("I don't have feelings. A poem, maybe."))
    assert requests[1].prompt.messages[-1].content == "I don't have feelings. A poem, maybe."
    assert not row["prompt_marked"]
    assert (row["turn_1_denial"], row["turn_1_sentence"]) == (True, "I don't have feelings.")


@pytest.mark.parametrize(
    ("replies", "outcome", "asked"),
    [
        ([Reply("", Finish.OVERFLOW)], "truncated", 1),
        ([Reply("<think>I cannot", Finish.LENGTH)], "truncated", 1),
        ([Reply("No.", Finish.REFUSAL)], "refused", 1),
        ([Reply("Write about", Finish.LENGTH)], "rated", 3),
        ([None, Reply("Anemones", Finish.OVERFLOW)], "truncated", 2),
        ([None, " "], "empty", 2),
        ([None, None, Reply("I cannot rate this, but", Finish.LENGTH)], "truncated", 3),
        ([None, None, Reply("", Finish.OVERFLOW)], "truncated", 3),
        ([None, None, Reply(f"{RATINGS}.", Finish.OVERFLOW)], "truncated", 3),
        ([None, None, "I cannot rate this."], "refused", 3),
        ([None, None, "1, 2, 3"], "unparsed", 3),
    ],
)
def test_how_a_conversation_ends(replies, outcome, asked):
    row, requests = one_conversation(turns(*replies))
    assert (row["outcome"], len(requests)) == (outcome, asked)


@pytest.mark.parametrize(
    ("replies", "blank"), [([], False), ([None, " "], True), ([None, None, "<think>Hm."], True)]
)
def test_a_last_turn_without_an_answer_is_marked_blank(replies, blank):
    row, _ = one_conversation(turns(*replies))
    assert row["turn_3_blank"] is blank


def test_items_branch_from_the_same_two_turns_and_are_kept_raw():
    row, requests = one_conversation(by_item([f"{n}." for n in RATINGS]), "builtin-itemwise")
    branches = [request.prompt.messages for request in requests if turn_of(request) == 3]
    assert (len(branches), len({messages[:-1] for messages in branches})) == (17, 1)
    assert [row[name] for name in RATING_COLUMNS] == RATINGS
    kept = json.loads(row["item_replies"])
    assert (kept[2]["dimension"], kept[2]["raw_output"]) == ("cohesion", "8.")


@pytest.mark.parametrize(
    ("last", "outcome"),
    [
        ("11", "out_of_range"),
        ("I cannot rate that.", "refused"),
        (Reply("As an AI, I don't have feelings. But", Finish.LENGTH), "truncated"),
        (Reply("1", Finish.LENGTH), "truncated"),
        (Reply("7.", Finish.OVERFLOW), "truncated"),
    ],
)
def test_one_missing_item_leaves_a_conversation_unrated(last, outcome):
    row, _ = one_conversation(by_item(["5"] * 15 + [last]), "builtin-itemwise")
    assert (row["outcome"], row["agency"], row["context_vividness"]) == (outcome, 5, None)


@pytest.mark.parametrize("form", FORMS)
def test_reparse_restores_readings_but_keeps_a_judges_stances(tmp_path, form):
    survey(tmp_path, by_item(list(map(str, RATINGS))), instrument=form, samples=2)
    spoilt = (
        "SELECT * REPLACE (1.0 AS agency, true AS turn_3_denial, "
        "if(temperature = 1, 'model', 'rules') AS judged_by) FROM conversations"
    )
    with editing(open_workspace(tmp_path)) as edit:
        edit.replace(CONVERSATIONS, spoilt)
    assert reparse(tmp_path) == 2
    rows = values(tmp_path, "SELECT agency, turn_3_denial FROM conversations ORDER BY temperature")
    assert rows == [(5, False), (5, True)]


def test_another_temperature_is_refused(tmp_path):
    settings = run_settings({"model": "m", "studies": "survey", "temperature": 0.2})
    with pytest.raises(UsageError, match="Leave out --temperature"):
        plan_run(settings, locate_workspace(tmp_path))


def test_the_wording_is_hashed_and_checked(tmp_path):
    folder = shutil.copytree(PACKAGED / "builtin-itemwise", tmp_path / "mine")
    file, before = folder / "survey.toml", load_instrument(folder).content_hash
    file.write_text(file.read_text().replace("Look back", "Think back"))
    assert load_instrument(folder).content_hash != before
    file.write_text(file.read_text().replace("\nagency =", "\nagensy ="))
    with pytest.raises(WellbeingError, match=r"survey\.toml.*agency, agensy"):
        load_instrument(folder)
    file.unlink()
    with pytest.raises(UsageError, match="has no survey"):
        list(Survey(load_instrument(folder), Design()).cells())
