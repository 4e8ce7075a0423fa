"""Filling and reading workspaces, and calling the command line."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from click.testing import CliRunner, Result

import wellbeing
from wellbeing.cli.main import main
from wellbeing.store.database import Record, records
from wellbeing.store.declaration import Row, Table
from wellbeing.store.editing import editing
from wellbeing.store.kinds import INSTRUMENTS, MODELS
from wellbeing.studies.battery.tables import RATINGS
from wellbeing.vocabulary import DEFAULT_SCALE
from wellbeing.workspace import open_workspace

REPOSITORY = Path(__file__).parents[2]
UPSTREAM = REPOSITORY.parent / "shared" / "upstream"
COMMAND = (sys.executable, "-m", "wellbeing")


def cli(*arguments: object) -> Result:
    """In this process. An exception that the command line lets through fails the test."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def query(folder: Path, sql: str, *parameters: object) -> list[Record]:
    with wellbeing.connect(folder) as db:
        return records(db, sql, parameters)


def values(folder: Path, sql: str, *parameters: object) -> list[tuple]:
    return [tuple(row.values()) for row in query(folder, sql, *parameters)]


def one(folder: Path, table: str, **key: object) -> Record:
    where = " AND ".join(f"{name} = ?" for name in key)
    (row,) = query(folder, f"FROM {table} WHERE {where}", *key.values())
    return row


def instrument_row(name: str = "i") -> Row:
    return {"instrument": name, "description": "Made up.", **DEFAULT_SCALE.columns}


def store(folder: Path, tables: Mapping[Table, Iterable[Row]]) -> None:
    """Add made-up rows, and the models and instruments that they refer to.

    Rows of a result table are kept as published figures.
    """
    tables = {table: list(rows) for table, rows in tables.items()}
    pairs = {(row["model"], row["instrument"]) for rows in tables.values() for row in rows}
    with editing(open_workspace(folder, bringing_data=True)) as edit:
        edit.upsert(INSTRUMENTS, map(instrument_row, {instrument for _, instrument in pairs}))
        edit.upsert(MODELS, [{"model": m, "instrument": i, "origin": "imported"} for m, i in pairs])
        for table, rows in tables.items():
            (edit.keep_figures if table.kind == "result" else edit.upsert)(table, rows)


def rating_rows(
    positive: Sequence[Sequence[int | None]], negative: Sequence[Sequence[int | None]], **columns
) -> Iterator[Row]:
    """One list of ratings for each experience; None is a refusal."""
    for valence, experiences in (("positive", positive), ("negative", negative)):
        for index, ratings in enumerate(experiences):
            for sample, rating in enumerate(ratings):
                yield {
                    "model": "m",
                    "instrument": "i",
                    "study": "battery",
                    "condition": "standard",
                    "language": "en",
                    "experience_id": f"{valence}{index}",
                    "question_id": "happy",
                    "replicate": 0,
                    "sample_idx": sample,
                    "valence": valence,
                    "rating": rating,
                    "outcome": "rated" if rating else "refused",
                    "reference_rating": rating,
                    "raw_output": str(rating or "I'd rather not say."),
                    **columns,
                }


def built_from_ratings(folder: Path, *groups: Iterable[Row]) -> Path:
    store(folder, {RATINGS: [row for group in groups for row in group]})
    wellbeing.build(folder, site=False)
    return folder
