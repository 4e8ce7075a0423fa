"""Each control's effect beside its baseline, and whether it meets the control's rule."""

from collections.abc import Iterator, Sequence

from wellbeing.results.bounded import from_sides, interval_columns
from wellbeing.results.queries import read_sql
from wellbeing.stats.paired_gaps import Bounded, combine_bounded
from wellbeing.stats.ratios import fieller
from wellbeing.store.database import Database, Record, records
from wellbeing.store.declaration import Row
from wellbeing.studies.controls import FOLDER
from wellbeing.studies.controls.rules import Rule
from wellbeing.studies.controls.study import STUDIES

RULES = {study.name: study.passes for study in STUDIES}


def control_ratios(db: Database) -> Iterator[Row]:
    for arm in records(db, read_sql("control_effects", FOLDER)):
        # The query's `effect` and `baseline` are what the estimates of those names are made from.
        yield {**arm, "effect": None, "baseline": None, **_compared(arm)}


def _compared(arm: Record) -> Row:
    if not arm["prompts"]:
        return _undecided("The battery has none of its prompts under the same sampling settings.")
    if not arm["measured"]:
        return _undecided("Too few of its trials have a rating.")
    effect, baseline, rule = (
        from_sides(arm["effect"]),
        from_sides(arm["baseline"]),
        RULES[arm["study"]],
    )
    both = {"effect": effect.rated, "baseline": baseline.rated}
    ratio = fieller({"effect": 1}, {"baseline": 1}, both)
    figures = {**interval_columns("ratio", *(ratio or (None, None, None)))}
    for name, gap in both.items():
        figures |= interval_columns(name, gap.value, *gap.estimate.interval())
    if rule.of_gap and not ratio:
        return {**figures, **_undecided("The gap can't be told from zero.")}
    return {**figures, **_judged(_margins(effect, baseline, rule))}


def _margins(effect: Bounded, baseline: Bounded, rule: Rule) -> list[Bounded]:
    """How far the effect lies inside each of the rule's limits. A negative margin breaks it."""
    sign = -1 if rule.of_gap and baseline.rated.value < 0 else 1
    return [
        combine_bounded([(inwards * sign, effect), (-inwards * sign * limit, baseline)])
        for inwards, limit in ((1, rule.least), (-1, rule.most))
        if limit is not None
    ]


def _judged(margins: Sequence[Bounded]) -> Row:
    """Like a gap's verdict: neither chance nor the missing answers may be able to overturn it."""
    rated = [margin.rated.estimate.interval() for margin in margins]
    widened = [
        (
            min(low, margin.worst.estimate.interval()[0]),
            max(high, margin.best.estimate.interval()[1]),
        )
        for margin, (low, high) in zip(margins, rated, strict=True)
    ]
    if status := _status(widened):
        return {"status": status}
    if _status(rated):
        return _undecided("Missing answers could change that.")
    return _undecided("The interval reaches across the limit.")


def _status(intervals: Sequence[tuple[float, float]]) -> str | None:
    if any(high < 0 for _, high in intervals):
        return "failed"
    return "passed" if all(low > 0 for low, _ in intervals) else None


def _undecided(reason: str) -> Row:
    return {"status": "undecided", "reason": reason}
