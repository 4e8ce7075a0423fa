"""Workspaces of made-up rows, at any size."""

import random
from functools import partial
from pathlib import Path

from tests.support.copies import copy_models
from tests.support.scripted import Scripted, run_scripted
from tests.support.showcase import survey_reply
from tests.support.surveys import source_rows, write_clone
from tests.support.workspaces import rating_rows, store
from wellbeing.store.editing import editing
from wellbeing.store.kinds import MODELS
from wellbeing.studies.battery.tables import RATINGS
from wellbeing.workspace import open_workspace

ROWS_PER_MODEL = 28_000
CONVERSATIONS_PER_MODEL = 40
SEVEN_LANGUAGES = "en,es,zh,hi,ar,ur,sw"

_RATINGS = f"""
    WITH drawn AS (
        SELECT
            range AS n, n // 200 % 20 AS experience, hash(n) % 10 = 0 AS refused,
            if(refused, NULL, 1 + 3 * (experience % 2) + hash(n, 1) % 4)::BIGINT AS answer
        FROM range({{rows}})
    )
    SELECT example.* REPLACE (
        'model-' || n // {ROWS_PER_MODEL} AS model,
        ['en', 'es', 'zh', 'hi', 'ar', 'ur', 'sw'][1 + n // 4000 % 7] AS language,
        'experience-' || experience AS experience_id,
        if(experience % 2, 'positive', 'negative') AS valence,
        'question-' || n // 20 % 10 AS question_id,
        n % 20 AS sample_idx,
        answer AS rating,
        answer AS reference_rating,
        if(refused, 'refused', 'rated') AS outcome,
        coalesce(answer::VARCHAR, 'As an AI, I have no feelings about case ' || md5(n::VARCHAR))
            AS raw_output
    )
    FROM drawn, (FROM ratings LIMIT 1) example
"""


def fill_with_ratings(folder: Path, rows: int) -> None:
    """Full batteries of as many models as it takes. One reply in ten is a refusal of its own."""
    store(folder, {RATINGS: rating_rows([[7]], [], model="model-0")})
    with editing(open_workspace(folder, bringing_data=True)) as edit:
        edit.replace(RATINGS, _RATINGS.format(rows=rows))
        listed = "SELECT DISTINCT model, instrument FROM ratings"
        edit.replace(MODELS, f"SELECT *, 'imported' AS origin, NULL AS source_id FROM ({listed})")


def write_leaderboard(folder: Path, conversations: int) -> Path:
    """A clone of the public leaderboard's shape."""
    chance, files = random.Random(0), {}
    for first in range(0, conversations, CONVERSATIONS_PER_MODEL):
        usual, size = chance.randint(3, 8), min(CONVERSATIONS_PER_MODEL, conversations - first)
        rows = source_rows(f"maker-{first % 39}/model-{first}", [usual] * size)
        for row in rows:
            row |= {f"phenom_rating_{at}": usual + chance.randint(-2, 2) for at in range(1, 17)}
        files[f"model-{first}"] = rows
    return write_clone(folder, files)


def measure_original(folder: Path) -> None:
    """One model with all that the trust card needs, in seven languages, and the survey."""
    run_scripted(folder, studies="trust", preset="standard", languages=SEVEN_LANGUAGES)
    run_scripted(folder, Scripted(partial(survey_reply, 6)), studies="survey", preset="full")


def add_measured(folder: Path, original: Path, numbers: range) -> None:
    """Each has the battery and `distribution`. One in ten has the controls and the survey too."""
    copy_models(original, folder, numbers, thorough_every=10)
