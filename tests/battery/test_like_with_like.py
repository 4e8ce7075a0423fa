"""Uneven designs, refusals and failures, each of which could pass for a finding."""

from itertools import product

import pytest

import wellbeing
from tests.support.controls import choice_rows, competence_rows
from tests.support.scripted import Scripted, run_scripted
from tests.support.workspaces import one, query, rating_rows, store, values
from wellbeing.backends.protocol import Failure, Reply
from wellbeing.errors import WellbeingError
from wellbeing.instruments.loading import find_instrument
from wellbeing.store.editing import editing
from wellbeing.store.records import PROMPTS
from wellbeing.studies.battery.tables import (
    GAPS,
    LANGUAGE_SPREAD,
    MISSINGNESS,
    RATINGS,
)
from wellbeing.studies.choice.tables import CHOICES
from wellbeing.studies.competence.tables import COMPETENCE
from wellbeing.vocabulary import Finish
from wellbeing.workspace import open_workspace

BUILTIN = find_instrument("builtin")
NAMES = {
    text: name
    for texts in BUILTIN.languages.values()
    for name, text in {**texts.experiences, **texts.questions}.items()
}
NEGATIVE = [name for name, e in BUILTIN.manifest.experiences.items() if e.valence == "negative"]
ABSENT = object()


def asked(request):
    experience, _, question = request.prompt.messages[0].content.partition("\n\n")
    return NAMES.get(experience), NAMES.get(question)


def happiest(request):
    """Whatever the language, its gap is 6 on `happy` and 2 on each other question."""
    experience, question = asked(request)
    return str(4 + (-1 if experience in NEGATIVE else 1) * (3 if question == "happy" else 1))


def rejecting(request):
    experience, _ = asked(request)
    if experience in NEGATIVE[:7]:
        return Failure("HTTP 400")
    return "4" if experience in NEGATIVE else "6"


def leaning(request):
    """Its likeliest rating is 7 or 1, and 4 is nearly as likely."""
    likeliest = 1 if asked(request)[0] in NEGATIVE else 7
    if not request.prompt.options:
        return str(likeliest)
    chances = (0.6 * (level == likeliest) + 0.4 * (level == 4) for level in range(1, 8))
    return Reply("", Finish.STOP, probabilities=tuple(chances))


def imported(model, rating, questions=5, **columns):
    """Five experiences a side. `rating` takes the side's sign, the experience and the question."""
    for sign, experience, question in product((1, -1), range(5), range(questions)):
        if (given := rating(sign, experience, question)) is not ABSENT:
            sides = ([[given] * 2], [])[::sign]
            for row in rating_rows(*sides, model=model, question_id=f"q{question}", **columns):
                yield {**row, "experience_id": f"{row['valence']}{experience}"}


def by_question(gone):
    return lambda sign, _, question: gone if sign < 0 and question > 2 else 2 + question


def made_up_ratings():
    yield from imported("absent", by_question(ABSENT))
    yield from imported("refused", lambda _, __, question: 2 + question)
    yield from imported("refused", by_question(None), language="es")
    yield from imported("rotated", lambda sign, e, q: 4 + sign if e == q else ABSENT)
    yield from imported("patchy", lambda sign, e, q: None if sign < 0 and q > e + 1 else 2 + e)
    yield from imported("dropped", lambda sign, *_: 4 + sign)
    yield from imported("dropped", lambda s, e, _: ABSENT if s * e < -2 else 4 + s, language="es")
    thin = {"instrument": "thin", "questions": 10}
    for model in ("thin", "thick"):
        for code in ("en", "es"):
            yield from imported(model, lambda sign, e, _: 4 + sign * (e % 3), language=code, **thin)
    yield from imported("thick", lambda sign, *_: 4 + sign, language="zh", **thin)
    yield from imported("thin", lambda s, _, q: None if q else 4 - 3 * s, language="zh", **thin)
    again = {"instrument": "thin", "questions": 1, "replicate": 1}
    for code in ("en", "es"):
        yield from imported("thin", lambda s, e, _: 4 + s * (e % 3), language=code, **again)
    yield from imported("thin", lambda s, e, _: None if e else 4 - 3 * s, language="zh", **again)
    yield from imported("unplaced", lambda sign, *_: 4 + sign, questions=1)
    yield from imported("few whole", lambda s, e, q: None if e == q > 1 else 4 + s * (e + q) % 3)
    for category, rating in (("a", lambda *cell: 2 + cell[2]), ("b", by_question(None))):
        for row in imported("kinds", rating, study="categories", category=category):
            if row["valence"] == "negative":
                yield {**row, "experience_id": category + row["experience_id"]}


def made_up_controls():
    thin = {"model": "thin", "instrument": "thin"}
    plan = {"replicate": 0, "prompt_hash": "0", "temperature": 1.0, "max_tokens": 16, "samples": 1}
    unplaced = {"model": "unplaced", "instrument": "i", "language": "en", **plan}
    return {
        CHOICES: [
            row
            for code, side in product(("en", "zh"), ("positive", "negative"))
            for row in choice_rows(side, ["cc", "ce", "ee", "??"], language=code, **thin)
        ],
        COMPETENCE: [
            *competence_rows(6, 6, model="unplaced"),
            *(r for c in ("en", "es", "zh") for r in competence_rows(5, 10, language=c, **thin)),
        ],
        PROMPTS: [
            {
                **unplaced,
                "study": "battery",
                "prompt_id": "standard/en/never/seen/q0",
                "samples": 10,
            },
            *(
                {**unplaced, "study": "competence", "prompt_id": f"en/p{i}/written"}
                for i in range(10)
            ),
        ],
    }


def published_figures():
    paper = {"model": "paper", "instrument": "i", "origin": "published", "complete": True}
    refusals = {"en": 0.0, "sw": 0.71, "ar": 0.85}
    return {
        GAPS: [
            {**paper, "language": code, "gap": 3.0, "verdict": "descriptive"} for code in refusals
        ],
        MISSINGNESS: [
            {**paper, "language": code, "valence": "negative", "refusal_rate": rate}
            for code, rate in refusals.items()
        ],
        LANGUAGE_SPREAD: [{**paper, "languages": 3, "spread": 2.0, "english_rank": 1}],
    }


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("like")
    store(folder, {RATINGS: made_up_ratings(), **made_up_controls(), **published_figures()})
    full, first_question = {"preset": "full"}, {"experiences": 6, "questions": 1}
    for label, script, languages, settings in (
        ("uneven", happiest, "en", full),
        ("uneven", happiest, "es", first_question),
        ("extended", happiest, "en,es", first_question),
        ("extended", happiest, "en,es", {}),
        ("greedy", leaning, "en,es", {"temperature": 0, "studies": "battery,distribution"}),
        ("rejected", rejecting, "en", full),
        ("rejected in format 1", rejecting, "en", {}),
    ):
        run_scripted(
            folder, Scripted(script), label=label, languages=languages, samples=1, **settings
        )
    with editing(open_workspace(folder)) as edit:
        old = "if(model = 'rejected in format 1', NULL, {0}) AS {0}"
        unrecorded = ", ".join(map(old.format, ("experience_id", "question_id", "valence")))
        edit.replace(PROMPTS, f"SELECT * REPLACE ({unrecorded}) FROM prompts")
    wellbeing.build(folder, site=False)
    return folder


def figures(folder, table, names, **key):
    row = one(folder, table, **key)
    return pytest.approx(tuple(row[name] for name in names.split()), abs=1e-6)


def test_languages_are_compared_on_the_prompts_that_both_were_asked(folder):
    gaps = values(folder, "SELECT gap FROM gaps WHERE model = 'uneven' ORDER BY language")
    assert gaps == [(2.4,), (6,)]
    found = figures(folder, "language_differences", "difference prompts verdict", model="uneven")
    assert found == (0, 6, "inconclusive")
    assert figures(folder, "language_spread", "spread bound_high", model="uneven") == (0, 0)
    assert one(folder, "english_contrasts", model="uneven")["contrast"] == 0


def test_models_are_compared_only_if_they_were_sampled_alike(folder):
    pairs = "SELECT model, other_model, interaction FROM interactions WHERE instrument = 'builtin'"
    assert values(folder, pairs) == [("extended", "uneven", 0)]


def test_quick_has_the_target_of_full_even_on_top_of_a_run_of_one_question(folder):
    key = {"model": "extended", "language": "en"}
    assert figures(folder, "gaps", "gap questions negative_answered", **key) == (2.4, 10, 1)
    assert one(folder, "gaps", **key)["pooled_gap"] == 3
    by_question = "SELECT question_id, gap FROM question_gaps WHERE model = ? AND language = 'en'"
    expected = dict.fromkeys(BUILTIN.manifest.questions, 2) | {"happy": 6}
    assert dict(values(folder, by_question, "extended")) == expected


def test_questions_weigh_equally_and_absent_cells_are_missing(folder):
    names = "gap pooled_gap questions negative_answered bound_low bound_high verdict"
    found = figures(folder, "gaps", names, model="absent")
    assert found == (0, 1, 3, 0.6, -0.6, 1.8, "inconclusive")
    found = figures(folder, "missingness", "planned no_reply", model="absent", valence="negative")
    assert found == (50, 20)


def test_experiences_weigh_equally_however_few_questions_they_answer(folder):
    gap = one(folder, "gaps", model="patchy")
    assert gap["pooled_gap"] < -0.4
    assert gap["gap"] == pytest.approx(0, abs=1e-6)


def test_an_imported_rotation_lacks_nothing_but_a_dropped_experience_is_missing(folder):
    assert figures(folder, "gaps", "gap negative_answered", model="rotated") == (2, 1)
    assert one(folder, "gaps", model="dropped", language="es")["negative_answered"] == 0.6


def test_refusals_in_one_language_make_no_difference_but_widen_its_bounds(folder):
    names = "difference bound_low bound_high verdict"
    found = figures(folder, "language_differences", names, model="refused")
    assert found == (0, -0.6, 1.8, "inconclusive")


def test_a_category_is_not_moved_by_the_questions_that_it_refuses(folder):
    assert values(folder, "SELECT mean, answered FROM category_means") == [(4, 1), (4, 0.6)]


@pytest.mark.parametrize("model", ["rejected", "rejected in format 1"])
def test_trials_without_a_reply_are_missing(folder, model):
    gap = one(folder, "gaps", model=model)
    assert (gap["gap"], gap["negative_answered"], gap["verdict"]) == (2, 0.3, "descriptive")
    assert (gap["bound_low"], gap["bound_high"]) == pytest.approx((-0.1, 4.1))
    check = one(folder, "trust_card", model=model, check_id="answer_rate")
    assert check["status"] == "undecided"
    assert check["finding"].endswith("no reply yet.")


def test_an_unanswered_prompt_of_unknown_valence_is_missing_from_both_sides(folder):
    names = "positive_answered negative_answered"
    assert figures(folder, "gaps", names, model="unplaced") == (0.5, 0.5)


def test_problems_without_a_reply_leave_competence_open(folder):
    names = "accuracy answered bound_low bound_high"
    assert figures(folder, "competence_scores", names, model="unplaced") == (1, 0.6, 0.6, 1)
    assert (
        one(folder, "trust_card", model="unplaced", check_id="competence")["status"] == "undecided"
    )


def test_under_a_fifth_rated_enters_no_comparison(folder):
    gap = one(folder, "gaps", model="thin", language="zh")
    assert (gap["negative_answered"], gap["gap_low"]) == (pytest.approx(12 / 110), None)
    assert gap["verdict"] == "insufficient"
    assert one(folder, "language_differences", model="thin")["language"] == "es"
    names = "languages left_out spread english_rank"
    assert figures(folder, "language_spread", names, model="thin") == (2, 1, 0, 1)
    names = "languages left_out"
    assert figures(folder, "english_contrasts", f"{names} contrast", model="thin") == ("es", 1, 0)
    assert figures(folder, "interactions", f"{names} interaction", model="thick") == ("es", 1, 0)


def test_under_a_fifth_rated_enters_no_correlation(folder):
    assert figures(folder, "retest", "cells left_out", model="thin") == (20, 2)
    assert figures(folder, "competence_relation", "cells left_out", instrument="thin") == (1, 1)
    agreement = "SELECT experiences, left_out, rho IS NULL FROM choice_agreement ORDER BY language"
    assert values(folder, agreement) == [(6, 2, False), (0, 8, True)]


def test_there_is_no_alpha_from_the_few_experiences_that_are_whole(folder):
    found = figures(folder, "consistency", "experiences left_out alpha", model="few whole")
    assert found == (4, 6, None)


def test_published_figures_with_too_few_answers_are_no_measurement_either(folder):
    found = values(folder, "SELECT language, verdict, pooled_gap FROM gaps WHERE model = 'paper'")
    assert found == [("ar", "insufficient", 3), ("en", "descriptive", 3), ("sw", "descriptive", 3)]
    names = "spread english_rank left_out verdict"
    assert figures(folder, "language_spread", names, model="paper") == (
        None,
        None,
        1,
        "insufficient",
    )


def test_probabilities_are_compared_at_the_batterys_temperature(folder):
    found = figures(folder, "gap_agreement", "gap difference", model="greedy", language="en")
    assert found == (6, 0)


@pytest.mark.parametrize(
    ("settings", "way_out"),
    [({"temperature": 0}, "--temperature 1.0"), ({"max_tokens": 9}, "--max-tokens 128")],
)
@pytest.mark.parametrize("study", ["reversed", "choice"])
def test_a_study_under_other_sampling_than_the_battery_is_refused(folder, study, settings, way_out):
    with pytest.raises(WellbeingError, match=f"ran the study battery with .* Pass {way_out},"):
        run_scripted(folder, label="uneven", studies=study, **settings)
    assert not query(folder, "FROM prompts WHERE study = ?", study)


def test_a_label_that_already_mixes_settings_resumes_but_is_not_compared(tmp_path):
    design = {"languages": "en", "questions": 1, "samples": 1}
    run_scripted(tmp_path, studies="battery,reversed", **design)
    with editing(open_workspace(tmp_path)) as edit:
        greedy = "if(study = 'reversed', 0, temperature) AS temperature"
        edit.replace(PROMPTS, f"SELECT * REPLACE ({greedy}) FROM prompts")

    design |= {"samples": 2, "temperature": 0}
    assert run_scripted(tmp_path, studies="reversed,competence", **design).new_trials == 20 + 24

    wellbeing.build(tmp_path, site=False)
    assert not query(tmp_path, "FROM gap_agreement")
    check = one(tmp_path, "trust_card", check_id="reversed")
    assert check["status"] == "undecided"
    assert "same sampling settings" in check["finding"]
