"""Whether the language's effect on the gap is the same for every model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from wellbeing.analysis.languages import ModelGaps, comparable_gaps
from wellbeing.analysis.result import interval_columns
from wellbeing.stats.intervals import Estimate, holm
from wellbeing.stats.paired_gaps import Gap, combine
from wellbeing.tables.declaration import Row, Value
from wellbeing.vocabulary import ENGLISH, Origin
from wellbeing.workspace.database import Database


def english_contrasts(db: Database) -> Iterator[Row]:
    for model in comparable_gaps(db):
        if others := sorted(model.beside_english):
            contrast = combine(_english_minus(others, model))
            yield {**model.columns, **_columns("contrast", contrast, others)}


def interactions(db: Database) -> Iterator[Row]:
    instruments: defaultdict[Value, list[ModelGaps]] = defaultdict(list)
    for model in comparable_gaps(db):
        instruments[model.columns["instrument"]].append(model)
    for models in instruments.values():
        found = list(_pairs(models))
        for (row, _), p_holm in zip(found, holm([p for _, p in found]), strict=True):
            yield {**row, "p_holm": p_holm}


def _pairs(models: Sequence[ModelGaps]) -> Iterator[tuple[Row, float]]:
    for one, other in combinations(models, 2):
        shared = sorted(one.beside_english.keys() & other.beside_english.keys())
        if not shared:
            continue
        found = combine(_english_minus(shared, one) + _english_minus(shared, other, sign=-1))
        both_measured = one.columns["origin"] == other.columns["origin"] == Origin.MEASURED
        row = {
            **one.columns,
            "other_model": other.columns["model"],
            "origin": Origin.MEASURED if both_measured else Origin.IMPORTED,
            "complete": one.columns["complete"] and other.columns["complete"],
            **_columns("interaction", found, shared),
        }
        yield row, found.p_value


def _english_minus(
    others: Sequence[str], model: ModelGaps, sign: float = 1
) -> list[tuple[float, Gap]]:
    rest = [(-sign / len(others), model.gaps[code]) for code in others]
    return [(sign, model.gaps[ENGLISH]), *rest]


def _columns(name: str, found: Estimate, others: Sequence[str]) -> Row:
    return {
        "languages": ",".join(others),
        **interval_columns(name, found.value, *found.interval()),
        "p_value": found.p_value,
    }
