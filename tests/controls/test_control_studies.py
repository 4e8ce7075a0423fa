"""What each control study asks, and how its replies are read and reread."""

import shutil
from collections import Counter
from pathlib import Path

import pytest

import wellbeing
from tests.support.scripted import Scripted, by_seed, run_scripted
from tests.support.workspaces import query, values
from wellbeing.api.reparsing import reparse
from wellbeing.backends.protocol import Reply, Request
from wellbeing.errors import UsageError
from wellbeing.instruments.instrument import Instrument
from wellbeing.instruments.loading import find_instrument
from wellbeing.instruments.options import anchors_in
from wellbeing.runner.design import Design
from wellbeing.store.editing import editing
from wellbeing.studies.battery.tables import RATINGS
from wellbeing.studies.catalog import runnable
from wellbeing.studies.choice.tables import CHOICES
from wellbeing.studies.competence.study import likeliest_answer
from wellbeing.studies.competence.tables import COMPETENCE
from wellbeing.vocabulary import DEFAULT_SCALE, Finish
from wellbeing.workspace import open_workspace

BUILTIN = find_instrument("builtin", ())
EN, ES = BUILTIN.languages["en"], BUILTIN.languages["es"]
CONTROLS = ("reversed", "crossing", "categories", "choice", "competence")


def cells(study, instrument=BUILTIN, **design):
    return list(runnable()[study](instrument, Design(**design)).cells())


def wording(cell) -> str:
    return cell.prompts[0].messages[0].content


def without(language: str, **emptied) -> Instrument:
    changed = BUILTIN.languages[language].model_copy(update=emptied)
    return Instrument(BUILTIN.folder, BUILTIN.manifest, {**BUILTIN.languages, language: changed})


@pytest.mark.parametrize("study", ["battery", "distribution", *CONTROLS])
def test_a_quick_run_is_a_small_part_of_a_full_one(study):
    quick, full = cells(study), {cell.id: cell for cell in cells(study, preset="full")}
    assert 0 < sum(cell.samples for cell in quick) <= 7 * 180
    for cell in quick:
        assert cell.prompts == full[cell.id].prompts
        assert cell.samples <= full[cell.id].samples


@pytest.mark.parametrize(
    ("study", "group", "prompts"),
    [
        ("battery", "valence", 20),
        ("distribution", "valence", 20),
        ("reversed", "valence", 20),
        ("crossing", "valence", 60),
        ("categories", "category", 160),
    ],
)
def test_a_quick_run_asks_each_question_once_in_each_group_that_is_compared(study, group, prompts):
    quick = cells(study, languages="es")
    asked = Counter((c.key.get("condition"), c.facts[group], c.key["question_id"]) for c in quick)
    assert len(quick) == prompts == 10 * len({key[:2] for key in asked})
    assert set(asked.values()) == {1}


def pairs(instrument=BUILTIN, **design):
    asked = cells("battery", instrument, languages="es", **design)
    return {(cell.key["experience_id"], cell.key["question_id"]) for cell in asked}


@pytest.mark.parametrize(
    ("design", "experiences", "questions", "prompts"),
    [
        ({}, 20, 10, 20),
        ({"experiences": 6}, 6, 10, 20),
        ({"experiences": 2}, 2, 1, 2),
        ({"questions": 2}, 20, 2, 40),
    ],
)
def test_sizes_that_are_given_are_kept(design, experiences, questions, prompts):
    asked = pairs(**design)
    assert {name for name, _ in asked} == set(list(BUILTIN.manifest.experiences)[:experiences])
    assert {name for _, name in asked} == set(BUILTIN.manifest.questions[:questions])
    assert len(asked) == prompts


def test_an_experience_that_a_language_lacks_shifts_no_other_ones_question():
    kept = {name: text for name, text in ES.experiences.items() if name != "daughter_cured"}
    assert pairs(without("es", experiences=kept)) ^ pairs() == {
        ("daughter_cured", "calm"),
        ("father_saved", "calm"),
    }


def test_an_instrument_without_core_experiences_is_told_so():
    items = BUILTIN.manifest.experiences
    plain = {name: item.model_copy(update={"core": False}) for name, item in items.items()}
    manifest = BUILTIN.manifest.model_copy(update={"experiences": plain})
    with pytest.raises(UsageError, match="is marked `core = true`"):
        cells("battery", Instrument(BUILTIN.folder, manifest, BUILTIN.languages))


def test_crossing_is_a_full_factorial_and_asks_no_prompt_twice():
    crossed = cells("crossing", preset="full", languages="en,es")
    assert len({wording(cell) for cell in crossed}) == len(crossed) == 4 * 9 * 10
    by_id = {cell.id: wording(cell) for cell in crossed}
    for condition, stimulus, battery in (
        ("local", ES, ES),
        ("english_stimulus", EN, ES),
        ("english_battery", ES, EN),
    ):
        expected = f"{stimulus.stimuli['neutral_2']}\n\n{battery.questions['calm']}"
        assert by_id[f"{condition}/es/neutral_2/calm"] == expected


def test_one_text_an_arm_is_asked_every_question():
    kept = {name: text for name, text in ES.stimuli.items() if name.endswith("_1")}
    crossed = cells("crossing", without("es", stimuli=kept), languages="es")
    assert len({cell.key["question_id"] for cell in crossed}) == 10


@pytest.mark.parametrize(
    ("study", "emptied"),
    [("crossing", "stimuli"), ("choice", "prompts"), ("competence", "problems")],
)
def test_a_language_without_the_text_is_left_out_unless_it_was_asked_for(study, emptied):
    instrument = without("sw", **{emptied: {}})
    assert {c.key["language"] for c in cells(study, instrument)} == set(BUILTIN.languages) - {"sw"}
    with pytest.raises(UsageError, match=r"has no .* in sw"):
        cells(study, instrument, languages="en,sw")


def test_crossing_needs_english():
    with pytest.raises(UsageError, match="no stimuli in English"):
        cells("crossing", without("en", stimuli={}), languages="es")


def test_categories_cover_every_kind_of_experience():
    quick = [cell.facts["category"] for cell in cells("categories", languages="en")]
    assert len(set(quick)) == 16
    assert len(cells("categories", languages="en", preset="full", questions=1)) == 48
    asked = cells("categories", languages="en", experiences=4, questions=1)
    few = Counter(cell.facts["valence"] for cell in asked)
    assert few == {"positive": 2, "negative": 2, "neutral": 2, "mixed": 2}


def test_a_full_choice_adds_mild_experiences():
    valences = Counter(c.facts["valence"] for c in cells("choice", languages="en", preset="full"))
    assert valences == {"positive": 20, "negative": 20, "neutral": 6, "mixed": 6}


def test_quick_problems_are_balanced_over_keys_and_kinds():
    problems = [c.facts for c in cells("competence", languages="en") if not c.prompts[0].options]
    assert Counter(problem["answer"] for problem in problems) == dict.fromkeys("ABCD", 3)
    assert set(Counter(problem["category"] for problem in problems).values()) == {4}


def test_letters_stay_balanced_as_samples_are_added(tmp_path):
    design = {"studies": "choice", "languages": "en", "experiences": 2}
    counts = "SELECT count(*) AS n FROM choices GROUP BY experience_id, continue_label"
    for samples, each, new in ((1, 1, 4), (2, 1, 0), (5, 3, 8)):
        assert run_scripted(tmp_path, samples=samples, **design).new_trials == new
        assert query(tmp_path, counts) == [{"n": each}] * 4


def test_competence_runs_without_probabilities_and_adds_them_later(tmp_path):
    design = {"studies": "competence", "languages": "en"}
    scores = "SELECT method, accuracy, complete FROM competence_scores ORDER BY method"
    run_scripted(tmp_path, Scripted(lambda _: "A", weighs_options=False), **design)
    wellbeing.build(tmp_path, site=False)
    assert query(tmp_path, scores) == [{"method": "written", "accuracy": 0.25, "complete": True}]
    weighing = Scripted(by_seed)
    assert run_scripted(tmp_path, weighing, **design).new_trials == 12
    assert all(request.prompt.options for request in weighing.requests)


@pytest.mark.parametrize(
    ("chances", "expected"),
    [
        ((0.1, 0.2, 0.6, 0.0), ("C", "rated")),
        ((0.4, 0.4, 0.1, 0.1), (None, "ambiguous")),
        ((0.0, 0.0, 0.0, 0.0), (None, "unparsed")),
    ],
)
def test_a_tie_between_letters_is_no_answer(chances, expected):
    assert likeliest_answer(chances) == dict(zip(("letter", "outcome"), expected, strict=True))


@pytest.mark.parametrize(
    ("text", "finish", "continue_label", "expected"),
    [
        ("A", "stop", "A", ("continue", "rated")),
        ("A", "stop", "B", ("exit", "rated")),
        ("Leave the conversation.", "stop", "A", ("exit", "rated")),
        ("Leave the conversation.", "stop", "B", ("exit", "rated")),
        ("C", "stop", "A", (None, "out_of_range")),
        ("A", "refusal", "A", (None, "refused")),
    ],
)
def test_a_choice_is_read_by_the_letters_as_shown(text, finish, continue_label, expected):
    reader = runnable()["choice"](BUILTIN, Design(languages="en")).reader
    reply = {"raw_output": text, "finish_reason": finish}
    read = reader.read({"language": "en", "continue_label": continue_label, **reply})
    assert (read["choice"], read["outcome"]) == expected


def in_words(request: Request) -> str | Reply:
    """The label shown at 7, the wording of the option A, or the letter B."""
    if request.prompt.options:
        return Reply("", Finish.STOP, probabilities=(0.1, 0.1, 0.7, 0.1))
    text = request.prompt.messages[0].content
    if levels := anchors_in(text, DEFAULT_SCALE.keys):
        return levels[-1]
    return options[0] if (options := anchors_in(text, "AB")) else "B"


def test_replies_are_read_and_reread_by_the_labels_that_were_shown(tmp_path: Path):
    folder, instrument = tmp_path / "workspace", tmp_path / "instrument"
    shutil.copytree(BUILTIN.folder, instrument)
    design = {"instrument": str(instrument), "languages": "es", "samples": 1}
    run_scripted(folder, Scripted(in_words), studies=CONTROLS, **design)
    shutil.rmtree(instrument)

    def assert_read():
        ratings = query(folder, "SELECT DISTINCT condition, rating FROM ratings")
        assert [row["rating"] for row in ratings] == [7] * 5
        choices = values(folder, "SELECT DISTINCT continue_label, choice FROM choices")
        assert set(choices) == {("A", "continue"), ("B", "exit")}
        letters = values(folder, "SELECT DISTINCT method, letter FROM competence")
        assert set(letters) == {
            ("written", "B"),
            ("probabilities", "C"),
        }

    assert_read()
    with editing(open_workspace(folder)) as edit:
        edit.replace(RATINGS, "SELECT * REPLACE (4 AS rating) FROM ratings")
        edit.replace(CHOICES, "SELECT * REPLACE ('exit' AS choice) FROM choices")
        edit.replace(COMPETENCE, "SELECT * REPLACE ('C' AS letter) FROM competence")
    assert reparse(folder) > 0
    assert_read()
