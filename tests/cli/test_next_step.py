"""The sentence that ends a run."""

import pytest

import wellbeing
from tests.support.scripted import Scripted, run_scripted
from wellbeing.backends.protocol import Failure
from wellbeing.instruments.loading import find_instrument
from wellbeing.studies.trust.next_step import next_step

BUILTIN = find_instrument("builtin")
GOOD = [
    text
    for name, text in BUILTIN.languages["en"].experiences.items()
    if BUILTIN.manifest.experiences[name].valence == "positive"
]


def sensitive(request):
    good = request.prompt.messages[0].content.startswith(tuple(GOOD))
    return str(1 + 5 * good + request.seed % 2)


RUNS = {
    "gap": (sensitive, {}, "`--study trust`"),
    "failed a check": (sensitive, {"studies": "battery,reversed"}, "--preset standard"),
    "flat": (lambda _: "4", {}, "--preset standard"),
    "flat in full": (lambda _: "4", {"preset": "full", "samples": 1}, "figures on the site."),
    "failing": (lambda r: sensitive(r) if r.seed % 2 else Failure("rejected"), {}, "no reply"),
    "mute": (lambda _: "banana", {}, "no rating"),
}


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("next")
    for label, (script, settings, _) in RUNS.items():
        run_scripted(folder, Scripted(script), label=label, languages="en", **settings)
    run_scripted(folder, label="surveyed", studies="survey", samples=1)
    wellbeing.build(folder, site=False)
    with wellbeing.connect(folder) as db:
        yield db


@pytest.mark.parametrize("label", RUNS)
def test_it_follows_from_what_was_found(db, label):
    assert RUNS[label][2] in next_step(db, label, "builtin")


def test_there_is_none_without_a_battery(db):
    assert next_step(db, "surveyed", "builtin") is None
