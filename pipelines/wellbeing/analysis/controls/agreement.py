"""Whether two measures of the same thing agree."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from wellbeing.analysis.languages import measured_gaps
from wellbeing.analysis.result import interval_columns
from wellbeing.analysis.sql_files import read_sql
from wellbeing.stats.correlation import Correlation
from wellbeing.stats.paired_gaps import Gap, difference
from wellbeing.stats.reliability import cronbach_alpha
from wellbeing.tables.battery import BY_LANGUAGE
from wellbeing.tables.declaration import Row
from wellbeing.workspace.database import Database, records


def correlating(
    query: str, column: str, correlate: Callable[[ArrayLike], Correlation]
) -> Callable[[Database], Iterator[Row]]:
    """A result made of a query's rows, each with the correlation of its `pairs`."""

    def rows(db: Database) -> Iterator[Row]:
        for row in records(db, read_sql(query)):
            yield {**row, **interval_columns(column, *correlate(row["pairs"]))}

    return rows


def gap_agreement(db: Database) -> Iterator[Row]:
    rows = records(db, read_sql("second_gaps"))
    sides = {
        measure: (_gaps(db, f"{measure}_beside_rating"), _gaps(db, f"rating_beside_{measure}"))
        for measure in {row["measure"] for row in rows}
    }
    for row in rows:
        key = tuple(row[name] for name in BY_LANGUAGE)
        second, standard = (gaps.get(key) for gaps in sides[row["measure"]])
        low, high = difference(second, standard).interval() if second and standard else (None, None)
        yield {**row, "difference_low": low, "difference_high": high}


def consistency(db: Database) -> Iterator[Row]:
    for row in records(db, read_sql("question_means")):
        alpha = cronbach_alpha(row["means"] or [])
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


def _gaps(db: Database, measure: str) -> dict[tuple[str, ...], Gap]:
    return {
        tuple(row[name] for name in BY_LANGUAGE): gap for row, gap in measured_gaps(db, measure)
    }
