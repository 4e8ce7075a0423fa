"""`--precision` reaches its target cheaply, says when it can't, and keeps its coverage."""

import random
import re

import numpy as np
import pyarrow as pa
import pytest

import wellbeing
from tests.support.mock_server import MockServer, completion, error
from tests.support.queries import computed
from tests.support.workspaces import cli, one, values
from wellbeing.api.dry_running import dry_run
from wellbeing.instruments.loading import find_instrument
from wellbeing.runner.design import Design
from wellbeing.studies.battery.precision import designs_for, next_step
from wellbeing.studies.battery.study import Battery
from wellbeing.studies.battery.widths import widths_of

BUILTIN = find_instrument("builtin")
ITEMS = BUILTIN.manifest.experiences
QUICK = Battery(BUILTIN, Design(languages="en"))
EXPERIENCE_OF = {
    text: (code, name)
    for code, texts in BUILTIN.languages.items()
    for name, text in texts.experiences.items()
}


def rater(body):
    """Steady in English, noisy in Spanish, and silent in Swahili."""
    text, _, question = body["messages"][0]["content"].partition("\n\n")
    language, name = EXPERIENCE_OF.get(text, ("sw", None))
    if language == "sw":
        return "Samahani."
    usual = 5.2 if ITEMS[name].valence == "positive" else 2.8
    usual += random.Random(name).gauss(0, 0.4) + random.Random(name + question).gauss(0, 0.4)
    noise = {"en": 0.3, "es": 2}[language]
    seeds = range(body["seed"], body["seed"] + body.get("n", 1))
    ratings = (min(max(round(random.Random(s).gauss(usual, noise)), 1), 7) for s in seeds)
    return completion(body, *map(str, ratings))


def run(server, folder, *options):
    common = "--base-url", server.url, "--study", "battery", "--no-build", "-C", folder
    return cli("run", "m", *common, *options)


def half_widths(folder):
    return dict(
        values(
            folder,
            "SELECT language, (gap_high - gap_low) / 2 FROM contrasts WHERE measure = 'rating'",
        )
    )


def test_each_language_gets_what_it_needs_and_controls_keep_pace(tmp_path):
    with MockServer(rater) as server:
        options = "--languages", "en,es", "--precision", 0.36, "--study", "reversed"
        assert run(server, tmp_path, *options).exit_code == 0
        assert "Stored 0 new trials" in run(server, tmp_path, *options).output

    done = {
        (study, code): n
        for study, code, n in values(
            tmp_path, "SELECT study, language, done FROM progress WHERE complete"
        )
    }
    assert all(0.25 < width <= 0.36 for width in half_widths(tmp_path).values())
    assert 60 < done["battery", "en"] < done["battery", "es"] < 2000
    assert [done["reversed", code] for code in ("en", "es")] == [
        done["battery", code] for code in ("en", "es")
    ]


def test_a_target_out_of_reach_is_named_early_with_what_can_be_reached(tmp_path):
    with MockServer(rater) as server:
        result = run(server, tmp_path, "--languages", "en,sw", "--precision", 0.02)

    best = re.search(r"In en, .* allow about (\S+) at best, so 0.02 is out of reach", result.output)
    assert result.exit_code == 1
    assert 0.1 < float(best[1]) < 0.35
    assert "In sw, too few replies" in result.output
    assert dict(values(tmp_path, "SELECT language, done FROM progress")) == {"en": 180, "sw": 60}


def test_an_interrupted_step_is_finished_first(tmp_path):
    answered = iter(range(32))

    def failing(body):
        return rater(body) if next(answered, None) is not None else error(401, "No key.")

    with MockServer(failing) as server:
        assert run(server, tmp_path, "--languages", "es", "--precision", 0.3).exit_code == 1
    assert not one(tmp_path, "progress", study="battery")["complete"]
    with MockServer(rater) as server:
        assert run(server, tmp_path, "--languages", "es", "--precision", 5).exit_code == 0

    assert one(tmp_path, "progress", study="battery")["complete"]


def test_a_dry_run_predicts_the_width(tmp_path):
    with MockServer(rater) as server:
        settings = {
            "base_url": server.url,
            "studies": "battery",
            "languages": "en,es",
            "workspace": tmp_path,
        }
        larger = {**settings, "preset": "standard", "questions_each": 4}
        assert dry_run("m", **larger)[0].half_widths == {}
        wellbeing.run(
            "m", build=False, preset="standard", experiences=40, questions_each=2, **settings
        )
        (estimate,) = dry_run("m", **larger)
        assert "expected half-width" in run(server, tmp_path, "--dry-run").output
        wellbeing.run("m", build=False, **larger)

    assert estimate.half_widths == pytest.approx(half_widths(tmp_path), rel=0.25)


@pytest.mark.parametrize(
    "options",
    [
        ("--precision", 0),
        ("--precision", 1, "--questions", 2),
        ("--precision", 1, "--study", "choice"),
    ],
)
def test_wrong_usage(tmp_path, options):
    assert cli("run", "m", "--dry-run", *options, "-C", tmp_path).exit_code == 2


MODELS = 400
NAMES = [name for name in ITEMS if ITEMS[name].valence in ("positive", "negative")]
SIDES = np.array([1 if ITEMS[name].valence == "positive" else -1 for name in NAMES])
QUESTIONS = BUILTIN.manifest.questions
# Half the usual gap, then the variances by experience, by question and by sample, and the target.
CASES = {
    "like Granite": (2, 0.35, 0.42, 0.32, 0.5),
    "like Granite, near the first step's width": (2, 0.35, 0.42, 0.32, 0.8),
    "like a weak model": (0.5, 0.08, 0.02, 3.6, 0.4),
    "no effect": (0, 0.5, 0.5, 0.8, 0.6),
}


def draw(rng, models, half, *variances, samples):
    """Ratings by model, experience, question and sample. Each model meets fresh experiences."""
    shape = (models, len(NAMES), len(QUESTIONS), samples)
    level = 4 + half * SIDES[:, None, None] * np.linspace(0.7, 1.3, len(QUESTIONS))[:, None]
    for depth, variance in enumerate(variances, start=2):
        level = level + rng.normal(0, variance**0.5, shape[:depth] + (1,) * (4 - depth))
    return level.round().clip(1, 7).astype(np.int8)


def observed(ratings, layouts):
    cells = [
        (model, NAMES.index(name), QUESTIONS.index(question), sample)
        for model, layout in layouts.items()
        for (name, question), samples in layout.items()
        for sample in range(samples)
    ]
    model, name, question, _ = at = tuple(np.array(cells).T)
    columns = {
        "model": model.astype(str),
        "experience_id": np.array(NAMES)[name],
        "question_id": np.array(QUESTIONS)[question],
        "valence": np.where(SIDES[name] > 0, "positive", "negative"),
        "condition": np.full(len(cells), "standard"),
        "rating": ratings[at],
    }
    return computed("ratings", "battery", pa.table(columns), "contrasts", planned=True)


@pytest.mark.parametrize(
    "case",
    [pytest.param(c, marks=() if c == "like Granite" else pytest.mark.slow) for c in CASES],
)
def test_the_interval_at_which_it_stops_covers(case):
    *world, target = CASES[case]
    rng, designs = np.random.default_rng(0), designs_for(QUICK)
    means = draw(rng, 2000, *world, samples=2).mean(axis=(0, 2, 3))
    truth, ratings = np.mean(2 * SIDES * means), draw(rng, MODELS, *world, samples=48)
    going = {model: dict.fromkeys(QUICK.pairs, QUICK.samples) for model in range(MODELS)}
    covered, reached, replies = [], [], []
    while going:
        db = observed(ratings, going)
        covers = dict(
            db.execute(
                "SELECT model, ? BETWEEN gap_low AND gap_high FROM contrasts", [truth]
            ).fetchall()
        )
        for (model, _), widths in widths_of(db).items():
            if isinstance(step := next_step(widths, designs, target), Design):
                layout = going[int(model)]
                layout |= {pair: max(n, layout.get(pair, 0)) for pair, n in designs[step].items()}
            else:
                covered.append(covers[model])
                reached.append(step is None)
                replies.append(sum(going.pop(int(model)).values()))

    print(f"{case}: covers {np.mean(covered):.1%}, after {np.median(replies):.0f} replies")
    assert np.mean(covered) >= 0.93
    assert np.mean(reached) >= 0.9
