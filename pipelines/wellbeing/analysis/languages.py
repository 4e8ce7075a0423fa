"""Comparing a model's gaps across languages, paired by experience."""

from collections.abc import Iterator
from dataclasses import dataclass

from wellbeing.analysis.result import interval_columns
from wellbeing.analysis.sql_files import read_sql
from wellbeing.stats.intervals import holm
from wellbeing.stats.paired_gaps import Gap, difference, rank, spread
from wellbeing.tables.declaration import Row
from wellbeing.vocabulary import ENGLISH, SCALE
from wellbeing.workspace.database import Database, Record, records

WIDEST_SPREAD = 2.0 * (SCALE[-1] - SCALE[0])


@dataclass(frozen=True)
class ModelGaps:
    """A model's gaps by language, leaving out `insufficient` ones."""

    columns: Row
    gaps: dict[str, Gap]

    @property
    def beside_english(self) -> dict[str, Gap]:
        others = {code: gap for code, gap in self.gaps.items() if code != ENGLISH}
        return others if ENGLISH in self.gaps else {}


def measured_gaps(db: Database, measure: str) -> Iterator[tuple[Record, Gap]]:
    """Every gap of one measure that has an interval."""
    query = f"FROM ({read_sql('comparable_gaps')}) WHERE measure = ?"
    for row in records(db, f"{query} ORDER BY model, instrument, language", [measure]):
        yield row, Gap(row["gap"], row["influences"], row["rounding_variance"])


def comparable_gaps(db: Database) -> list[ModelGaps]:
    models: dict[tuple[str, str], ModelGaps] = {}
    for row, gap in measured_gaps(db, "rating"):
        columns = {name: row[name] for name in ("model", "instrument", "origin", "complete")}
        model = models.setdefault((row["model"], row["instrument"]), ModelGaps(columns, {}))
        model.gaps[row["language"]] = gap
    return list(models.values())


def language_differences(db: Database) -> Iterator[Row]:
    for model in comparable_gaps(db):
        estimates = {
            code: difference(gap, model.gaps[ENGLISH]) for code, gap in model.beside_english.items()
        }
        corrected = holm([estimate.p_value for estimate in estimates.values()])
        for (code, estimate), p_holm in zip(estimates.items(), corrected, strict=True):
            yield {
                **model.columns,
                "language": code,
                **interval_columns("difference", estimate.value, *estimate.interval()),
                "p_value": estimate.p_value,
                "p_holm": p_holm,
            }


def language_spread(db: Database) -> Iterator[Row]:
    for model in comparable_gaps(db):
        if len(model.gaps) < 2:
            continue
        value, low, high = spread(list(model.gaps.values()))
        others = list(model.beside_english.values())
        yield {
            **model.columns,
            "languages": len(model.gaps),
            **interval_columns("spread", value, low, min(high, WIDEST_SPREAD)),
            **(
                interval_columns("english_rank", *rank(model.gaps[ENGLISH], others))
                if others
                else {}
            ),
        }
