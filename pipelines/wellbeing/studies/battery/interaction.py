"""Whether the language's effect on the gap is the same for every model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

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
# Pairs grow with the square of the models, so past this many each gets only a few partners.
MOST_FOR_EVERY_PAIR = 12
PARTNERS_AMONG_MANY = 2


@dataclass(frozen=True)
class _Model:
    columns: Record
    designs: dict[str, str] = field(default_factory=dict)
    differences: dict[Scope, Bounded] = field(default_factory=dict)
    _contrasts: dict[tuple[Scope, ...], Bounded] = field(default_factory=dict)

    @property
    def other_languages(self) -> set[str]:
        return set(self.columns["asked_languages"]) - {ENGLISH}

    def add_difference(self, row: Record) -> None:
        self.differences[row["language"], row["design"]] = from_sides(row["sides"])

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
        for model in _models(db).values()
        if (codes := sorted(model.measured_beside(model)))
    )
    return with_verdicts(db, "contrast", rows)


def interactions(db: Database) -> Iterator[Row]:
    models = _models(db)
    rows: list[Row] = []
    for instrument in dict.fromkeys(instrument for _, instrument in models):
        pairs = list(_pairs([model for key, model in models.items() if key[1] == instrument]))
        if unlike := list(_unlike_designs(pairs)):
            for row in records(db, read_sql("shared_differences", FOLDER), [unlike]):
                models[row["model"], instrument].add_difference(row)
        found = list(_compared(pairs))
        corrected = holm([row["p_value"] for row in found])
        rows += ({**row, "p_holm": p} for row, p in zip(found, corrected, strict=True))
    return with_verdicts(db, "interaction", rows)


def _models(db: Database) -> dict[tuple[str, str], _Model]:
    """Those that have a difference from English, by name and instrument."""
    models = {
        (row["model"], row["instrument"]): _Model(row)
        for row in records(db, read_sql("battery_models", FOLDER))
    }
    for row in records(db, "FROM english_differences"):
        model = models[row["model"], row["instrument"]]
        model.designs[row["language"]] = row["design"]
        model.add_difference(row)
    return {key: model for key, model in models.items() if model.designs}


def _pairs(models: Sequence[_Model]) -> Iterator[tuple[_Model, _Model]]:
    """Imported models record no sampling settings, and so count as sampled like any other."""
    for sampling in dict.fromkeys(model.columns["sampling"] for model in models):
        alike = [m for m in models if sampling is None or m.columns["sampling"] in (sampling, None)]
        reach = len(alike) if len(alike) <= MOST_FOR_EVERY_PAIR else PARTNERS_AMONG_MANY
        for after, one in enumerate(alike, start=1):
            if one.columns["sampling"] == sampling:
                yield from ((one, other) for other in alike[after : after + reach])


def _unlike_designs(pairs: Sequence[tuple[_Model, _Model]]) -> Iterator[Record]:
    for pair in pairs:
        for own, partner in (pair, pair[::-1]):
            for language, design in own.designs.items():
                if partner.designs.get(language, design) != design:
                    yield {
                        "model": own.columns["model"],
                        "instrument": own.columns["instrument"],
                        "language": language,
                        "partner": partner.columns["model"],
                    }


def _compared(pairs: Sequence[tuple[_Model, _Model]]) -> Iterator[Record]:
    for one, other in pairs:
        shared = sorted(one.measured_beside(other) & other.measured_beside(one))
        if not shared:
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
