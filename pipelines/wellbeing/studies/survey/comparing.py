"""Two models' scores and rates. Their conversations share no prompts, so nothing is paired."""

from collections.abc import Iterator

import numpy as np

from wellbeing.results.comparing import Compared, Difference
from wellbeing.stats.intervals import difference_of_shares
from wellbeing.stats.resampling import percentile_interval
from wellbeing.store.database import Database, Record, records
from wellbeing.studies.survey.formula import boards
from wellbeing.studies.survey.intervals import score_draws
from wellbeing.vocabulary import ENGLISH

_RATES = {"denial_rate": "denial", "hedging_rate": "hedging", "decline_rate": "declined"}


def compare(db: Database, first: str, second: str) -> Iterator[Compared]:
    (default,) = records(db, "SELECT policy FROM policies WHERE is_default")
    score = _of_scores(db, default["policy"], first, second)
    row: Record = {"language": ENGLISH, **score}
    differences = [Difference.in_row("score", row)]
    for rate, column in _RATES.items():
        counted = (
            f"SELECT count_if({column})::BIGINT AS hits, count({column}) AS size "
            "FROM counted_conversations WHERE stored AND policy = ? AND model = ?"
        )
        a, b = (records(db, counted, [default["policy"], m])[0] for m in (first, second))
        known = a["size"] and b["size"]
        found = difference_of_shares(*b.values(), *a.values()) if known else (None, None, None)
        names = (f"{rate}_difference{end}" for end in ("", "_low", "_high"))
        row |= dict(zip(names, found, strict=True))
        differences.append(Difference(rate.replace("_", " "), found[0], found[1:]))
    yield Compared(row, differences)


def _of_scores(db: Database, policy: str, first: str, second: str) -> Record:
    found = db.execute("SELECT subject, measure, score FROM scores WHERE policy = ?", [policy])
    scores = {(subject, measure): score for subject, measure, score in found.fetchall()}
    a, b = scores[first, "model"], scores[second, "model"]
    least = scores[second, "bound_low"] - scores[first, "bound_high"]
    most = scores[second, "bound_high"] - scores[first, "bound_low"]
    difference = low = high = widened_low = widened_high = None
    if a is not None and b is not None:
        (board,) = (board for board in boards(db) if board.policy == policy)
        draws = score_draws(db, board, "model", board.models)
        # Shifting by one keeps the draws independent even if a model is compared with itself.
        changes = draws[second] - np.roll(draws[first], 1)
        low, high = percentile_interval(changes, difference := b - a)
        widened_low, widened_high = least - (difference - low), most + (high - difference)
    return {
        "difference": difference,
        "difference_low": low,
        "difference_high": high,
        "bound_low": least,
        "bound_high": most,
        "widened_low": widened_low,
        "widened_high": widened_high,
        "first_score": a,
        "second_score": b,
    }
