"""The rank correlations between each two measures."""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby
from operator import itemgetter

from wellbeing.results.bounded import interval_columns
from wellbeing.stats.correlation import spearman, spearman_within
from wellbeing.store.database import Database, Record, records
from wellbeing.store.declaration import Row
from wellbeing.studies.agreement import MEASURES, OVERALL, SCOPES, WITHIN


def agreement(db: Database) -> Iterator[Row]:
    rows = records(db, "FROM experience_measures ORDER BY ALL")
    for _, group in groupby(rows, itemgetter("model", "instrument", "language")):
        own = list(group)
        for pair in combinations(MEASURES, 2):
            both = [row for row in own if None not in itemgetter(*pair)(row)]
            yield from _by_scope(both, *pair)


def _by_scope(rows: Sequence[Record], measure: str, other: str) -> Iterator[Row]:
    for scope in SCOPES:
        if kept := [row for row in rows if scope in (OVERALL, WITHIN, row["valence"])]:
            pairs, valences = [(r[measure], r[other]) for r in kept], [r["valence"] for r in kept]
            found = spearman_within(pairs, valences) if scope == WITHIN else spearman(pairs)
            named = {"measure": measure, "other_measure": other, "scope": scope}
            yield {**kept[0], **named, "experiences": len(kept), **interval_columns("rho", *found)}
