"""The crossing study's arms, and the ratios between them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from wellbeing.results.bounded import bounded_columns, from_sides, interval_columns, with_verdicts
from wellbeing.results.queries import read_sql
from wellbeing.stats.paired_gaps import Bounded, combine_bounded
from wellbeing.stats.ratios import Contrast, fieller
from wellbeing.store.database import Database, Record, records
from wellbeing.store.declaration import Row, Value
from wellbeing.studies.crossing import FOLDER
from wellbeing.studies.crossing.tables import ARMS
from wellbeing.vocabulary import ENGLISH

LETTERS: dict[tuple[str, str], str] = {arm: letter for letter, arm in ARMS.items()}
LIFT = {"B": 1, "A": -1}
OWN_LIFT = {"E": 1, "F": -1}
# Each of these is divided by the lift.
KEPT = {
    "english_stimulus": {"D": 1, "A": -1},
    "english_battery": {"E": 1, "A": -1},
    "own_baseline": OWN_LIFT,
}
SHARED_COLUMNS = ("model", "instrument", "language", "origin", "complete", "unit")


def crossing_arms(db: Database) -> Iterator[Row]:
    for arm in _arms(db):
        means = {side["reading"]: side["mean"] for side in arm["sides"]}
        low = high = None
        if mean := _mean(arm):
            low, high = mean.rated.estimate.interval()
            low, high = max(low, arm["scale_min"]), min(high, arm["scale_max"])
        yield {
            **arm,
            **interval_columns("mean", means.get("rated"), low, high),
            "bound_low": min(means.values(), default=None),
            "bound_high": max(means.values(), default=None),
        }


def retention(db: Database) -> Iterator[Row]:
    languages: defaultdict[tuple[Value, ...], dict[str, Record]] = defaultdict(dict)
    for arm in _arms(db):
        if arm["arm"] and arm["language"] != ENGLISH:
            languages[tuple(arm[name] for name in SHARED_COLUMNS)][arm["arm"]] = arm
    rows = (
        {**dict(zip(SHARED_COLUMNS, shared, strict=True)), **_compare(arms)}
        for shared, arms in languages.items()
    )
    return with_verdicts(db, "lift", rows)


def _arms(db: Database) -> Iterator[Record]:
    for arm in records(db, read_sql("crossing_units", FOLDER)):
        yield {**arm, "arm": LETTERS.get((arm["condition"], arm["valence"]))}


def _mean(arm: Record) -> Bounded | None:
    """Every arm has the same questions, but only arms of one valence have the same texts."""
    stratum = arm["valence"] if arm["unit"] == "text" else arm["unit"]
    units = [len(side["influences"]) for side in arm["sides"] if side["reading"] == "rated"]
    return from_sides(arm["sides"], stratum) if sum(units) > 1 else None


def _compare(arms: Mapping[str, Record]) -> Row:
    means = {letter: mean for letter, arm in arms.items() if (mean := _mean(arm))}
    rated = {letter: mean.rated for letter, mean in means.items()}
    own_lift = _lift("own_lift", OWN_LIFT, means)
    columns = {name: value for name, value in own_lift.items() if name.startswith("own_lift")}
    columns |= _lift("lift", LIFT, means)
    reasons = []
    for name, kept in KEPT.items():
        if lacking := sorted({*kept, *LIFT} - means.keys()):
            reasons.append(_why_lacking(lacking[0], arms))
        elif ratio := fieller(kept, LIFT, rated):
            columns.update(interval_columns(name, *ratio))
        else:
            reasons.append("The lift can't be told from zero.")
    return {**columns, "reason": " ".join(dict.fromkeys(reasons)) or None}


def _lift(name: str, contrast: Contrast, means: Mapping[str, Bounded]) -> Row:
    if not contrast.keys() <= means.keys():
        return {}
    terms = [(weight, means[letter]) for letter, weight in contrast.items()]
    return bounded_columns(name, combine_bounded(terms))


def _why_lacking(letter: str, arms: Mapping[str, Record]) -> str:
    condition, valence = ARMS[letter]
    arm = f"Arm {letter} ({valence}, {condition})"
    if letter not in arms:
        return f"{arm} was not run."
    if not arms[letter]["enough"]:
        return f"{arm} has ratings for under a fifth of its trials."
    return f"{arm} has ratings for fewer than two {arms[letter]['unit']}s."
