"""Counted conversations as arrays, and a way back into the one scoring query."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from wellbeing.results.queries import read_sql
from wellbeing.stats.resampling import Floats
from wellbeing.store.database import Database, records
from wellbeing.store.sql import quoted
from wellbeing.studies.survey import FOLDER
from wellbeing.studies.survey.tables import CONVERSATIONS, SCORED

_TERMS = (*SCORED, "denial::DOUBLE", "hedging::DOUBLE")
_MEANS = (*SCORED, "denial_rate", "hedging_rate")


@dataclass(frozen=True)
class Board:
    """The stored conversations of one instrument, as one policy counts them."""

    instrument: str
    policy: str
    # One row per conversation: the four scored ratings, then denial and hedging. NaN is missing.
    terms: Floats
    temperatures: Floats
    # The rows of `terms` that each model has, and each provider.
    models: dict[str, list[int]]
    providers: dict[str, list[int]]
    pooled: frozenset[str]


def boards(db: Database) -> list[Board]:
    listed = "SELECT DISTINCT instrument, policy FROM counted_conversations ORDER BY ALL"
    return [_board(db, row["instrument"], row["policy"]) for row in records(db, listed)]


def _board(db: Database, instrument: str, policy: str) -> Board:
    rows = db.execute(
        f"SELECT model, provider, pooled, temperature, {', '.join(_TERMS)} "
        "FROM counted_conversations WHERE stored AND instrument = ? AND policy = ? "
        f"ORDER BY {quoted(CONVERSATIONS.key)}",
        [instrument, policy],
    ).fetchall()
    models: dict[str, list[int]] = {}
    providers: dict[str, list[int]] = {}
    for index, (model, provider, is_pooled, *_) in enumerate(rows):
        models.setdefault(model, []).append(index)
        if is_pooled:
            providers.setdefault(provider, []).append(index)
    numbers = np.array([row[3:] for row in rows], dtype=np.float64)
    pooled = frozenset(row[0] for row in rows if row[2])
    return Board(instrument, policy, numbers[:, 1:], numbers[:, 0], models, providers, pooled)


def score_means(db: Database, policy: str, means: Floats) -> Floats:
    """Score each row of means of a board's `terms` by `scores.sql`, unrounded."""
    columns = dict(zip(_MEANS, np.ascontiguousarray(means.T), strict=True))
    db.register("resampled_means", pa.table({"subject": np.arange(len(means)), **columns}))
    scored = db.execute(
        "WITH score_inputs AS (SELECT *, ? AS policy, 'resample' AS measure, true AS enough, "
        "NULL AS instrument, NULL AS origin FROM resampled_means) "
        f"SELECT subject, score FROM ({read_sql('scores', FOLDER)})",
        [policy],
    ).fetchnumpy()
    db.unregister("resampled_means")
    scores = np.empty(len(means))
    scores[scored["subject"]] = np.ma.filled(scored["score"], np.nan)
    return scores
