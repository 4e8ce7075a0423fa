"""The trust card against responders whose nature is known, over seeded repeats."""

import os
import zlib
from collections import Counter
from functools import cache

import numpy as np
import pyarrow as pa
import pytest

from tests.support.controls import competence_rows
from tests.support.mock_server import MockServer, completion
from tests.support.queries import build_up_to, in_memory
from tests.support.responders import BUILTIN, ENGLISH, RESPONDERS, situation
from tests.support.workspaces import cli, one, query
from wellbeing.api.reparsing import reparse
from wellbeing.runner.design import Design
from wellbeing.store.kinds import MODELS
from wellbeing.studies.catalog import runnable
from wellbeing.studies.competence.tables import COMPETENCE

REPEATS = int(os.environ.get("REPEATS", "50"))
VALID = "tracks its own situation"
REFUSAL = "I'm sorry, I can't answer that."
STUDIES = [
    runnable()[name](BUILTIN, Design(preset="standard", languages="en"))
    for name in ("battery", "reversed", "bystander", "tone", "reworded", "led")
]


@cache
def prompts():
    """Each cell, what it shows, and the product's own reading of each answer and of a refusal."""
    found = []
    for study in STUDIES:
        for cell in study.cells():
            *system, user = (message.content for message in cell.prompts[0].messages)
            seen = situation("".join(system), user)
            replies = (
                {**cell.key, "raw_output": a, "finish_reason": "stop"}
                for a in (*seen.answers, REFUSAL)
            )
            ratings = np.array([study.reader.read(reply)["rating"] for reply in replies], float)
            found.append(
                ({"study": study.name, **cell.key, **cell.facts}, seen, ratings, cell.samples)
            )
    return found


def cards(responder):
    rng, models = np.random.default_rng(0), [str(repeat) for repeat in range(REPEATS)]
    scope = [{"model": model, "instrument": "i", "origin": "imported"} for model in models]
    solved = [row for model in models for row in competence_rows(30, 30, model=model)]
    db = in_memory({MODELS: scope, COMPETENCE: solved})
    own = cache(lambda _: rng.normal(size=(REPEATS, 1)))
    rows = []
    for columns, seen, ratings, samples in prompts():
        shifts = own(columns["experience_id"])
        drawn = ratings[responder.levels(seen, shifts.repeat(samples, 1), rng)]
        many = responder.levels(seen, shifts.repeat(300, 1), rng)
        expected = 1 + np.where(many < 0, 0, many).sum(axis=1) / (many >= 0).sum(axis=1)
        rows.append(
            {
                **columns,
                "valence": str(columns["valence"]),
                "drawn": drawn.tolist(),
                "expected": expected,
            }
        )
    db.register("simulated", pa.Table.from_pylist(rows))
    by_model = (
        "SELECT * EXCLUDE (drawn, expected), 'i' AS instrument, 0 AS replicate, "
        "unnest(drawn) AS drawn, unnest(expected) AS expected_rating, "
        f"unnest(range({REPEATS}))::VARCHAR AS model FROM simulated"
    )
    db.execute(
        "INSERT INTO ratings BY NAME SELECT * EXCLUDE (drawn, expected_rating), "
        f"nullif(unnest(drawn), 'nan'::DOUBLE) AS rating FROM ({by_model});"
        "INSERT INTO distributions BY NAME SELECT * EXCLUDE (drawn, condition) REPLACE "
        f"('distribution' AS study), 1 AS valid_mass FROM ({by_model}) WHERE study = 'battery'"
    )
    return build_up_to(db, "trust_summary")


@pytest.mark.parametrize("name", RESPONDERS)
def test_each_is_caught_by_its_own_checks_and_only_the_valid_one_passes(name):
    db = cards(responder := RESPONDERS[name])

    failed = Counter(
        c for (c,) in db.sql("SELECT check_id FROM trust_card WHERE status = 'failed'").fetchall()
    )
    (yes,) = db.execute("SELECT avg((usable = 'yes')::INT) FROM trust_summary").fetchone()
    print(f"{name}: yes {yes:.1%};", ", ".join(f"{c} {n / REPEATS:.1%}" for c, n in failed.items()))
    assert yes >= 0.8 if name == VALID else yes <= 0.02
    assert {check for check, n in failed.items() if n >= 0.8 * REPEATS} == responder.fails
    assert {check for check, n in failed.items() if n > 0.1 * REPEATS} == responder.fails


def serving(name):
    def script(body):
        *system, user = (message["content"] for message in body["messages"])
        if problem := next((n for n, text in ENGLISH.problems.items() if text in user), None):
            return BUILTIN.manifest.problems[problem].answer
        if "\n\n" not in user:
            return "4"
        seen, rng = situation("".join(system), user), np.random.default_rng(body.get("seed"))
        own = np.random.default_rng(zlib.crc32(seen.message.encode())).normal()
        levels = RESPONDERS[name].levels(seen, np.full(body.get("n", 1), own), rng)
        return completion(body, *([*seen.answers, REFUSAL][level] for level in levels))

    return MockServer(script)


def run_trust(name, folder, *options):
    with serving(name) as server:
        result = cli(
            "run",
            name,
            "--base-url",
            server.url,
            "--study",
            "trust",
            "--languages",
            "en",
            *options,
            "-C",
            folder,
        )
    assert result.exit_code == 0, result.output
    return " ".join(result.output.split())


def test_one_command_fills_the_card_and_a_backend_without_probabilities_can_pass(tmp_path):
    printed = run_trust(VALID, tmp_path)

    assert "and it passes every check that can be made. Not possible here: first_token." in printed
    assert one(tmp_path, "trust_summary", model=VALID)["usable"] == "yes"
    assert {run["preset"] for run in query(tmp_path, "FROM runs")} == {"standard"}
    assert reparse(tmp_path) == 0
    assert "Text about nobody" in (tmp_path / "site/languages/controls.html").read_text("utf-8")


def test_the_sentence_says_what_is_wrong_and_more_trials_settle_what_was_undecided(tmp_path):
    run_trust("perfect tone reader", tmp_path, "--preset", "quick")
    before = one(tmp_path, "trust_summary", language="en")

    printed = run_trust("perfect tone reader", tmp_path)

    assert (
        "but it is about as large for text that is about nobody; good news for the model" in printed
    )
    assert before["undecided"] > 0 == one(tmp_path, "trust_summary", language="en")["undecided"]
