"""The package holds the wording that was asked, unless its instrument is private."""

import shutil

import pytest

from tests.support.instruments import write_instrument
from tests.support.scripted import Scripted, run_scripted
from tests.support.workspaces import REPOSITORY, cli, values
from wellbeing.backends.protocol import Provenance
from wellbeing.instruments.loading import find_instrument

WORDED = "SELECT DISTINCT content FROM prompts JOIN wordings USING (instrument, prompt_hash)"


def test_it_holds_what_was_sent_and_the_surveys_later_turns(tmp_path):
    backend = Scripted()
    run_scripted(tmp_path, backend, studies="battery,reversed,choice", languages="en,ar")
    sent = {(message.content,) for each in backend.requests for message in each.prompt.messages}
    assert set(values(tmp_path, WORDED)) == sent

    run_scripted(tmp_path, studies="survey", samples=1)

    survey = find_instrument("builtin").survey
    assert set(values(tmp_path, WORDED)) - sent == {(survey.choice,), (survey.reflection,)}


@pytest.mark.parametrize(
    ("place", "manifest"),
    [
        ("a", {"private": True}),
        ("a", {"name": "cais"}),
        ("a", {"name": "futuretbd"}),
        (".wellbeing/a", {}),
    ],
)
def test_a_private_instruments_wording_is_left_out(tmp_path, place, manifest):
    instrument = write_instrument(tmp_path / place, **manifest)

    assert run_scripted(tmp_path / "results", instrument=instrument).new_trials
    assert values(tmp_path / "results", "FROM wordings") == []


def test_making_an_instrument_private_takes_its_wording_out_and_asks_nothing(tmp_path):
    folder = tmp_path / "results"
    run_scripted(folder, instrument=write_instrument(tmp_path / "mine"))

    again = run_scripted(folder, instrument=write_instrument(tmp_path / "mine", private=True))

    assert (again.new_trials, again.instrument) == (0, "mine")
    assert not (folder / "data/wordings.parquet").exists()


def test_wording_goes_with_the_last_model_that_was_asked_it(tmp_path):
    run_scripted(tmp_path, label="a", languages="en")
    english = set(values(tmp_path, "SELECT content FROM wordings"))
    run_scripted(tmp_path, label="b", languages="en,es")

    assert cli("remove", "b", "--yes", "-C", tmp_path).exit_code == 0
    assert set(values(tmp_path, "SELECT content FROM wordings")) == english


def test_a_finished_run_of_format_1_gains_its_wording_without_a_request(tmp_path):
    shutil.unpack_archive(REPOSITORY / "tests/store/formats/1.zip", tmp_path)
    backend = Scripted(provenance=Provenance("acme/warm", "local"))

    run_scripted(tmp_path, backend, label="acme/warm", studies="survey", preset="full")

    assert (backend.requests, len(values(tmp_path, WORDED))) == ([], 2)
