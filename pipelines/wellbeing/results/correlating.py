"""Results that correlate two measures of the same things."""

from collections.abc import Callable, Iterator

from numpy.typing import ArrayLike

from wellbeing.results.bounded import interval_columns
from wellbeing.stats.correlation import Correlation, spearman
from wellbeing.store.database import Database, records
from wellbeing.store.declaration import Row


def correlated(
    db: Database,
    query: str,
    column: str,
    correlate: Callable[[ArrayLike, int | None], Correlation] = spearman,
) -> Iterator[Row]:
    """Each row of the query, with the correlation of its `pairs` in the given column."""
    for row in records(db, query):
        found = correlate(row["pairs"] or [], row.get("units"))
        yield {**row, **interval_columns(column, *found)}
