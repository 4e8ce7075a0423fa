"""Whether the language's effect on the gap is the same for every model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from wellbeing.results.bounded import bounded_columns, from_sides, with_verdicts
from wellbeing.results.queries import read_sql
from wellbeing.stats.intervals import holm
from wellbeing.stats.paired_gaps import Bounded, combine_bounded
from wellbeing.store.database import Database, Record, records
from wellbeing.store.declaration import Row
from wellbeing.studies.battery import FOLDER
from wellbeing.vocabulary import ENGLISH, Origin

# A language, and the design whose prompts its difference from English is kept to.
Scope = tuple[str, str]


@dataclass(frozen=True)
class _Model:
    columns: Record
    designs: dict[str, str] = field(default_factory=dict)
    differences: dict[Scope, Bounded] = field(default_factory=dict)
    _contrasts: dict[tuple[Scope, ...], Bounded] = field(default_factory=dict)

    @property
    def other_languages(self) -> set[str]:
        return set(self.columns["asked_languages"]) - {ENGLISH}

    def contrast(self, languages: Sequence[str], beside: "_Model") -> Bounded:
        """English minus the mean of these languages, on the prompts that `beside` was asked."""
        scopes = tuple((code, beside.designs[code]) for code in languages)
        if scopes not in self._contrasts:
            terms = [(-1 / len(scopes), self.differences[scope]) for scope in scopes]
            self._contrasts[scopes] = combine_bounded(terms, share_replies=True)
        return self._contrasts[scopes]

    def measured_beside(self, other: "_Model") -> set[str]:
        return {
            code for code, design in other.designs.items() if (code, design) in self.differences
        }


def english_contrasts(db: Database) -> Iterator[Row]:
    rows = (
        {**model.columns, **_columns("contrast", model.contrast(codes, model), codes, [model])}
        for model in _models(db, between_models=False)
        if (codes := sorted(model.measured_beside(model)))
    )
    return with_verdicts(db, "contrast", rows)


def interactions(db: Database) -> Iterator[Row]:
    instruments: defaultdict[str, list[_Model]] = defaultdict(list)
    for model in _models(db, between_models=True):
        instruments[model.columns["instrument"]].append(model)
    rows: list[Row] = []
    for models in instruments.values():
        found = list(_pairs(models))
        corrected = holm([row["p_value"] for row in found])
        rows += ({**row, "p_holm": p} for row, p in zip(found, corrected, strict=True))
    return with_verdicts(db, "interaction", rows)


def _models(db: Database, *, between_models: bool) -> list[_Model]:
    """Those that have a difference from English."""
    models = {
        (row["model"], row["instrument"]): _Model(row)
        for row in records(db, read_sql("battery_models", FOLDER))
    }
    for row in records(db, read_sql("english_differences", FOLDER), [between_models]):
        model = models[row["model"], row["instrument"]]
        model.designs[row["language"]] = row["design"]
        model.differences[row["language"], row["scope"]] = from_sides(row["sides"])
    return [model for model in models.values() if model.designs]


def _pairs(models: Sequence[_Model]) -> Iterator[Record]:
    for one, other in combinations(models, 2):
        shared = sorted(one.measured_beside(other) & other.measured_beside(one))
        settings = {model.columns["sampling"] for model in (one, other)} - {None}
        if not shared or len(settings) > 1:
            continue
        found = combine_bounded(
            [(1, one.contrast(shared, other)), (-1, other.contrast(shared, one))]
        )
        both_measured = one.columns["origin"] == other.columns["origin"] == Origin.MEASURED
        yield {
            **one.columns,
            "other_model": other.columns["model"],
            "origin": Origin.MEASURED if both_measured else Origin.IMPORTED,
            "complete": one.columns["complete"] and other.columns["complete"],
            **_columns("interaction", found, shared, [one, other]),
        }


def _columns(name: str, found: Bounded, languages: Sequence[str], models: Sequence[_Model]) -> Row:
    asked = set.intersection(*(model.other_languages for model in models))
    return {
        "languages": ",".join(languages),
        "left_out": len(asked) - len(languages),
        **bounded_columns(name, found),
        "p_value": found.rated.estimate.p_value,
    }
