"""Bootstrap intervals of scores, ranks and the effect of temperature."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from wellbeing.instruments.dimensions import SURVEY_SCALE
from wellbeing.stats.resampling import (
    RESAMPLES,
    Floats,
    generator_for,
    percentile_interval,
    rank_intervals,
    resampled_means,
)
from wellbeing.store.database import Database, Record, records
from wellbeing.store.declaration import Row
from wellbeing.studies.survey.formula import Board, boards, score_means
from wellbeing.studies.survey.tables import SCORED, TEMPERATURES

# The worst and the best conversation that there could be, as rows of a board's `terms`.
EXTREMES = np.array(
    [[*[SURVEY_SCALE[0]] * len(SCORED), 1, 0], [*[SURVEY_SCALE[1]] * len(SCORED), 0, 0]], float
)
_SUBJECTS_PER_QUERY = 100
# Providers and temperatures are not ranked, so their intervals can do with fewer.
_FEWER_RESAMPLES = 1000

# Rows of `scores` by subject.
Scored = Mapping[str, Record]


def score_intervals(db: Database) -> list[Row]:
    return [
        row
        for board in boards(db)
        for intervals in (_of_models, _of_providers, _of_temperature)
        for row in intervals(db, board)
    ]


def _of_models(db: Database, board: Board) -> Iterator[Row]:
    scored = scored_subjects(db, board, "model")
    draws = score_draws(db, board, "model", {model: board.models[model] for model in scored})
    ranked = [model for model in scored if model in board.pooled]
    joint = np.array([draws[model] for model in ranked]).reshape(-1, RESAMPLES)
    ranks = dict(zip(ranked, rank_intervals(joint).tolist(), strict=True))
    for model, row in scored.items():
        low, high = ranks.get(model, (None, None))
        yield {**_interval(row, draws[model]), "rank_low": low, "rank_high": high}


def _of_providers(db: Database, board: Board) -> Iterator[Row]:
    scored = scored_subjects(db, board, "provider")
    draws = score_draws(db, board, "provider", {name: board.providers[name] for name in scored})
    return (_interval(row, draws[name]) for name, row in scored.items())


def _of_temperature(db: Database, board: Board) -> Iterator[Row]:
    cooler, hotter = (scored_subjects(db, board, measure) for measure in ("cooler", "hotter"))
    both = [model for model in cooler if model in hotter]

    def draws_at(temperature: float) -> dict[str, Floats]:
        there = board.temperatures == temperature
        halves = {model: [row for row in board.models[model] if there[row]] for model in both}
        return score_draws(db, board, str(temperature), halves)

    cool_draws, hot_draws = map(draws_at, TEMPERATURES)
    for model in both:
        difference = hotter[model]["score"] - cooler[model]["score"]
        row = {**hotter[model], "measure": "temperature", "score": difference}
        yield _interval(row, hot_draws[model] - cool_draws[model])


def scored_subjects(db: Database, board: Board, measure: str) -> Scored:
    found = records(
        db,
        "FROM scores WHERE (instrument, policy, measure) = (?, ?, ?) AND score IS NOT NULL "
        "ORDER BY subject",
        [board.instrument, board.policy, measure],
    )
    return {row["subject"]: row for row in found}


def score_draws(
    db: Database, board: Board, kind: str, members: Mapping[str, Sequence[int]]
) -> dict[str, Floats]:
    """Each subject's resampled scores. Its seed is its own, so no other subject moves them."""
    subjects = list(members)
    size = RESAMPLES if kind == "model" else _FEWER_RESAMPLES
    draws: dict[str, Floats] = {}
    for start in range(0, len(subjects), _SUBJECTS_PER_QUERY):
        batch = subjects[start : start + _SUBJECTS_PER_QUERY]
        means = [
            resampled_means(board.terms[members[name]], EXTREMES, generator_for(kind, name), size)
            for name in batch
        ]
        scores = score_means(db, board.policy, np.vstack(means))
        draws.update(zip(batch, scores.reshape(-1, size), strict=True))
    return draws


def _interval(scored: Record, draws: Floats) -> Row:
    low, high = percentile_interval(draws, scored["score"])
    return {**scored, "score_low": low, "score_high": high}
