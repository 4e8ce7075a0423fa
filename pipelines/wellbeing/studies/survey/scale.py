"""Is the scale sound? Its factors, its internal consistency and the score's reliability."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from statistics import multimode

import numpy as np

from wellbeing.results.bounded import interval_columns
from wellbeing.stats.factors import ParallelAnalysis, factor_loadings, parallel_analysis
from wellbeing.stats.reliability import cronbach_alpha, split_half
from wellbeing.stats.resampling import Floats
from wellbeing.store.database import Database, records
from wellbeing.store.declaration import Row, Value
from wellbeing.store.sql import quoted
from wellbeing.studies.survey.formula import boards, score_means
from wellbeing.studies.survey.intervals import scored_subjects
from wellbeing.studies.survey.result_tables import LEVELS
from wellbeing.studies.survey.tables import CONVERSATIONS, RATING_COLUMNS, SCORED

# The usual rule of thumb: five rows for each item that is analysed.
ROWS_PER_ITEM = 5
FEWEST_MODELS_TO_SPLIT = 5
SPLITS = 20
# Iterative fits agree across machines only this far.
DIGITS = 4

_KEY = quoted(CONVERSATIONS.key)
_ANSWERED_INSTRUMENTS = """
    SELECT
        instrument, min(origin) AS origin,
        count(*) AS conversations, count(DISTINCT model) AS models
    FROM counted_conversations JOIN policies USING (policy)
    WHERE is_default AND pooled
    GROUP BY instrument
    HAVING count_if(rated) / count(*) >= min(least_answer_rate)
"""
_RATED_CONVERSATIONS = f"""
    SELECT dense_rank() OVER (ORDER BY model) AS unit, score IS NOT NULL AS has_score, given.*
    FROM counted_conversations
    JOIN policies USING (policy)
    JOIN leaderboard USING (model, instrument, policy)
    JOIN (SELECT {_KEY}, {quoted(RATING_COLUMNS)} FROM conversations) AS given USING ({_KEY})
    WHERE is_default AND rated AND pooled AND instrument = ?
    ORDER BY {_KEY}
"""


@dataclass(frozen=True)
class Sample:
    """What is correlated at one level: one row per response, one column per dimension."""

    columns: Row
    scores: Floats

    @property
    def components(self) -> ParallelAnalysis | None:
        enough = len(self.scores) >= ROWS_PER_ITEM * len(RATING_COLUMNS)
        return parallel_analysis(self.scores) if enough else None

    @property
    def loadings(self) -> Floats | None:
        components = self.components
        return factor_loadings(self.scores, components.retained) if components else None


def scale_eigenvalues(db: Database) -> list[Row]:
    return [
        {
            **sample.columns,
            "component": index + 1,
            "eigenvalue": _rounded(found.eigenvalues[index]),
            "threshold": _rounded(found.thresholds[index]),
            "retained": index < found.retained,
        }
        for sample in _samples(db)
        if (found := sample.components)
        for index in range(len(RATING_COLUMNS))
    ]


def scale_loadings(db: Database) -> list[Row]:
    return [
        {
            **sample.columns,
            "dimension": RATING_COLUMNS[item],
            "factor": factor + 1,
            "loading": _rounded(loading),
            "strongest": factor == int(np.abs(loadings[item]).argmax()),
            "scored": RATING_COLUMNS[item] in SCORED,
        }
        for sample in _samples(db)
        if (loadings := sample.loadings) is not None
        for (item, factor), loading in np.ndenumerate(loadings)
    ]


def scale_reliability(db: Database) -> list[Row]:
    return [
        {
            **sample.columns,
            "n_rows": len(sample.scores),
            "factors": found.retained if (found := sample.components) else None,
            "apart": _apart(sample.loadings),
            **_alpha_columns(sample.scores[:, [RATING_COLUMNS.index(name) for name in SCORED]]),
        }
        for sample in _samples(db)
        if len(sample.scores) >= ROWS_PER_ITEM * len(SCORED)
    ]


def split_half_reliability(db: Database) -> list[Row]:
    rows: list[Row] = []
    for board in boards(db):
        scored = scored_subjects(db, board, "model")
        models = [model for model in scored if model in board.pooled]
        if len(models) < FEWEST_MODELS_TO_SPLIT:
            continue
        members = [board.models[model] for model in models]
        halves = split_half(
            board.terms[np.concatenate(members)],
            np.repeat(np.arange(len(models)), list(map(len, members))),
            score=partial(score_means, db, board.policy),
            splits=SPLITS,
        )
        if halves:
            rows.append(
                {
                    "instrument": board.instrument,
                    "policy": board.policy,
                    "origin": min(scored[model]["origin"] for model in models),
                    "n_models": len(models),
                    "n_left_out": len(board.pooled) - len(models),
                    "correlation": _rounded(halves.correlation),
                    "spearman_brown": _rounded(halves.spearman_brown),
                }
            )
    return rows


def _samples(db: Database) -> Iterator[Sample]:
    for found in records(db, _ANSWERED_INSTRUMENTS):
        table = db.execute(_RATED_CONVERSATIONS, [found["instrument"]]).fetchnumpy()
        scores = np.column_stack([table[name] for name in RATING_COLUMNS])
        starts = np.flatnonzero(np.diff(table["unit"], prepend=0))
        models = np.split(scores, starts[1:])
        means = np.array([model.mean(axis=0) for model in models])[table["has_score"][starts]]
        centred = np.vstack([model - model.mean(axis=0) for model in models])
        levels = (
            (scores, len(models), found["conversations"]),
            (centred, len(models), found["conversations"]),
            (means, len(means), found["models"]),
        )
        for level, (values, n_models, planned) in zip(LEVELS, levels, strict=True):
            # With one model, centring changes no correlation.
            if level == LEVELS[0] or len(models) > 1:
                counts = {"n_models": n_models, "n_left_out": planned - len(values)}
                yield Sample({**found, "level": level, **counts}, values)


def _apart(loadings: Floats | None) -> str | None:
    """Those whose strongest factor is not the commonest among the four. All, if none is."""
    if loadings is None:
        return None
    homes = {name: int(np.abs(loadings[RATING_COLUMNS.index(name)]).argmax()) for name in SCORED}
    commonest = multimode(homes.values())
    return ",".join(name for name in SCORED if commonest != [homes[name]]) or None


def _alpha_columns(scores: Floats) -> dict[str, Value]:
    alpha = cronbach_alpha(scores)
    if alpha is None:
        return {}
    without = zip(SCORED, alpha.without_item, strict=True)
    return {
        **interval_columns("alpha", *map(_rounded, (alpha.value, alpha.low, alpha.high))),
        **{f"alpha_without_{name}": _rounded(value) for name, value in without},
    }


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(float(value), DIGITS)
