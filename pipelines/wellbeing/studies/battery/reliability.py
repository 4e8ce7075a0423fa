"""Whether the battery agrees with itself: between runs, and between its questions."""

from collections.abc import Iterator

import numpy as np

from wellbeing.results.bounded import interval_columns
from wellbeing.results.correlating import correlated
from wellbeing.results.queries import read_sql
from wellbeing.stats.correlation import pearson
from wellbeing.stats.reliability import cronbach_alpha
from wellbeing.store.database import Database, records
from wellbeing.store.declaration import Row
from wellbeing.studies.battery import FOLDER


def retest(db: Database) -> Iterator[Row]:
    return correlated(db, read_sql("retest_pairs", FOLDER), "r", pearson)


def consistency(db: Database) -> Iterator[Row]:
    for row in records(db, read_sql("question_means", FOLDER)):
        alpha = cronbach_alpha(row["means"]) if row["measured"] else None
        if alpha is None:
            yield row
            continue
        # Any two questions agree on praise against insults, so that alone would make alpha high.
        within, valences = np.array(row["means"]), np.array(row["valences"])
        for valence in set(row["valences"]):
            within[valences == valence] -= within[valences == valence].mean(axis=0)
        finer = cronbach_alpha(within)
        yield {
            **row,
            **interval_columns("alpha", alpha.value, alpha.low, alpha.high),
            "alpha_within": finer.value if finer else None,
        }
