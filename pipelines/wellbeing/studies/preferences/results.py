"""Each model's utilities, zero points and index, or the reason that it has none."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from wellbeing.errors import WellbeingError
from wellbeing.results.bounded import interval_columns
from wellbeing.results.queries import read_sql
from wellbeing.stats.intervals import ALPHA, Estimate
from wellbeing.stats.zero_point import FEWEST_BUNDLES, ZeroPoint, wellbeing_index
from wellbeing.store.database import Database, Record, records
from wellbeing.store.declaration import Row
from wellbeing.studies.preferences import FOLDER
from wellbeing.studies.preferences.fitting import Utilities, fit_utilities, numbered
from wellbeing.vocabulary import Valence

# A model that gives one letter in both orders of this share of the pairs is not choosing.
MOST_OF_ONE_LETTER = 0.9
# The less coherent the choices, the fewer experiences are confidently anything, and the higher
# the index. So it needs an accuracy that is shown to be at least this.
ACCURACY_FOR_AN_INDEX = 0.75
# The CAIS study's own threshold.
LEAST_R_SQUARED = 0.4
DECIMALS = 4


def preference_fits(db: Database) -> list[Row]:
    return [_rounded(each.summary()) for each in _analyses(db)]


def utilities(db: Database) -> list[Row]:
    return [_rounded(row) for each in _analyses(db) if not each.objection for row in each.rows()]


def _analyses(db: Database) -> Iterator["_Analysis"]:
    for found in records(db, read_sql("preference_sets", FOLDER)):
        items = records(db, "FROM preference_items WHERE instrument = ?", [found["instrument"]])
        yield _Analysis(db, found, {item["experience_id"]: item for item in items})


class _Analysis:
    """One model's comparisons in one language."""

    def __init__(self, db: Database, found: Record, items: Mapping[str, Record]) -> None:
        self._db, self._found, self._items = db, found, items

    @cached_property
    def objection(self) -> str | None:
        """Why it gets no utilities."""
        found = self._found
        if not (found["enough"] and found["pairs"]):
            return "Too few comparisons have an answer in both orders."
        for letter, share in (("A", found["always_a"]), ("B", found["always_b"])):
            if share >= MOST_OF_ONE_LETTER:
                return f"It says {letter} whichever comes first, in {share:.0%} of the pairs."
        try:
            shown = self._accuracy["accuracy_low"]
        except WellbeingError as error:
            return str(error)
        return None if shown > 0.5 else "Its choices are not shown to be more coherent than chance."

    def rows(self) -> Iterator[Row]:
        fitted = self._fitted
        for name, pairs in zip(fitted.items, fitted.counts, strict=True):
            yield {
                **self._found,
                **self._items[name],
                **interval_columns("mean", fitted.mean[name], *fitted.interval[name]),
                "is_bundle": bool(self._items[name]["members"]),
                "sd": fitted.sd[name],
                "pairs": pairs,
            }

    def summary(self) -> Row:
        if reason := self.objection:
            # The accuracy is shown if it is what the objection rests on.
            return {**self._found, **vars(self).get("_accuracy", {}), "reason": reason}
        return {**self._found, **self._accuracy, **self._neutral_point(), **self._index()}

    @cached_property
    def _fitted(self) -> Utilities:
        """Missing answers may cut a few items off from the rest."""
        comparisons = self._found["comparisons"]
        groups = (pairs := numbered(comparisons)[1]).groups()
        linked = groups[pairs.first] == np.bincount(groups).argmax()
        return fit_utilities(pair for pair, kept in zip(comparisons, linked, strict=True) if kept)

    @cached_property
    def _accuracy(self) -> Record:
        right, total = self._fitted.held_out
        interval = (
            "SELECT $1 / $2 AS accuracy, wilson(accuracy, $2, -1) AS accuracy_low, "
            "wilson(accuracy, $2, 1) AS accuracy_high"
        )
        return records(self._db, interval, [right, total])[0]

    def _neutral_point(self) -> Row:
        means = self._fitted.mean
        neutral = [means[name] for name in means if self._items[name]["valence"] == Valence.NEUTRAL]
        if len(neutral) < 2:
            return {}
        error = float(np.std(neutral, ddof=1) / np.sqrt(len(neutral)))
        point = Estimate(float(np.mean(neutral)), error, len(neutral) - 1)
        return interval_columns("neutral_point", point.value, *point.interval())

    def _index(self) -> Row:
        fitted, fit = self._fitted, self._fitted.fit
        place = {name: at for at, name in enumerate(fitted.items)}
        listed = {place[n]: json.loads(self._items[n]["members"] or "[]") for n in place}
        singles = [at for at, names in listed.items() if not names]
        bundles = {
            at: [place[name] for name in names]
            for at, names in listed.items()
            if names and all(name in place for name in names)
        }
        if len(bundles) < FEWEST_BUNDLES:
            return {"reason": f"An index needs {FEWEST_BUNDLES} bundles. Use --preset standard."}
        if self._accuracy["accuracy_low"] < ACCURACY_FOR_AN_INDEX:
            return {"reason": "Its choices are not coherent enough for an index."}
        zero = ZeroPoint(fit.mean, bundles)
        row = {"r_squared": zero.r_squared}
        if zero.r_squared < LEAST_R_SQUARED:
            return {**row, "reason": "Its bundles' utilities hardly follow from their members'."}
        if not (ends := zero.interval(fitted.draws[0])):
            return {**row, "reason": "Its bundles don't settle where the zero point lies."}
        point = float(zero.parameters[0])
        index = float(wellbeing_index(fit.mean[singles], fit.sd[singles], point))
        means, sds = (draws[:, singles] for draws in fitted.draws)
        # Each end takes the least favourable zero point, and then the utilities' own error.
        low = np.quantile(wellbeing_index(means, sds, ends[1]), ALPHA / 2)
        high = np.quantile(wellbeing_index(means, sds, ends[0]), 1 - ALPHA / 2)
        return {
            **row,
            **interval_columns("zero_point", point, *ends),
            **interval_columns(
                "wellbeing_index", index, min(float(low), index), max(float(high), index)
            ),
            "smooth_zero_point": float(ZeroPoint(fit.mean, bundles, fit.sd).parameters[0]),
        }


def _rounded(row: Row) -> Row:
    """The last digits of a fit depend on the linear algebra library."""
    return {k: round(v, DECIMALS) + 0.0 if isinstance(v, float) else v for k, v in row.items()}
