"""Estimates with bounds, on their way from SQL to Python and back to a verdict."""

from collections.abc import Hashable, Iterable, Iterator, Sequence

import pyarrow as pa

from wellbeing.stats.paired_gaps import Bounded, Gap, combine
from wellbeing.store.database import Database, Record
from wellbeing.store.declaration import Row, Value
from wellbeing.store.sql import quoted


def interval_columns(name: str, value: Value, low: Value, high: Value) -> Row:
    return {name: value, f"{name}_low": low, f"{name}_high": high}


def from_sides(sides: Sequence[Record], stratum: str = "") -> Bounded:
    """From the `sides` of `sql/parts/influences.sql`. Units pair only within one stratum."""

    def read(reading: str) -> Gap | None:
        terms = [
            (side["side"], _mean(side, stratum)) for side in sides if side["reading"] == reading
        ]
        return combine(terms) if terms else None

    rated = read("rated")
    assert rated is not None
    return Bounded(rated, read("worst") or rated, read("best") or rated)


def bounded_columns(name: str, found: Bounded) -> Row:
    """The estimate, its interval and its bounds, and what `with_verdicts` needs."""
    rated, worst, best = (gap.estimate for gap in found)
    low, high = rated.interval()
    return {
        **interval_columns(name, rated.value, low, high),
        "bound_low": min(worst.value, rated.value),
        "bound_high": max(best.value, rated.value),
        "widened_low": worst.interval()[0],
        "widened_high": best.interval()[1],
    }


def with_verdicts(db: Database, name: str, rows: Iterable[Row]) -> Iterator[Row]:
    """Judge the column `name` by the rule that judges a gap."""
    rows = list(rows)
    ends = {"low": f"{name}_low", "high": f"{name}_high"}
    ends |= {end: end for end in ("widened_low", "widened_high")}
    limits = {end: pa.array([row.get(ends[end]) for row in rows], pa.float64()) for end in ends}
    verdicts = db.from_arrow(pa.table(limits)).project(f"verdict_of({quoted(ends)})").fetchall()
    for row, (verdict,) in zip(rows, verdicts, strict=True):
        yield {**row, "verdict": verdict}


def _mean(side: Record, stratum: str) -> Gap:
    # A side with one unit has no influence, and is never given an interval.
    units: dict[Hashable, float] = {
        (stratum, unit): u or 0.0 for unit, u in side["influences"].items()
    }
    return Gap(side["mean"], units, side["df"], side["rounding_variance"])
