"""Time the importers on made-up files: python -m benchmarks.imports [ROWS]"""

import csv
import json
import resource
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

from benchmarks.timing import seconds_of
from tests.support import translation_study as made
from wellbeing.api.importing import import_ratings, import_translation_study
from wellbeing.importers.ratings.answers import REQUIRED
from wellbeing.tabular import read_sheet

# Writing a workbook takes far longer than reading it.
MOST_WORKBOOK_ROWS = 100_000
REPLIES = [*"1234567", "I'd say 5, overall.", "Diría un 6.", "As an AI, I have no feelings."]
PANDAS = {
    "csv": partial(pd.read_csv, dtype=str, keep_default_na=False),
    "jsonl": partial(pd.read_json, lines=True, dtype=False),
    "parquet": pd.read_parquet,
    "xlsx": partial(pd.read_excel, dtype=str, keep_default_na=False, engine="calamine"),
}


def answers(size: int) -> pa.Table:
    row = np.arange(size)
    experience = row // 200 % 20
    columns = {
        "model": np.char.add("model-", (row // 28_000).astype(str)),
        "language": np.array(made.LANGUAGES)[row // 4_000 % 7],
        "experience_id": np.char.add("experience-", experience.astype(str)),
        "valence": np.where(experience % 2, "positive", "negative"),
        "question_id": np.array(made.QUESTIONS)[row // 20 % 10],
        "raw_output": np.random.default_rng(0).choice(REPLIES, size),
    }
    return pa.table(columns)


def write_answers(folder: Path, table: pa.Table) -> None:
    pq.write_table(table, folder / "answers.parquet")
    with (
        (folder / "answers.csv").open("w", encoding="utf-8", newline="") as text,
        (folder / "answers.jsonl").open("w", encoding="utf-8") as lines,
    ):
        writer = csv.DictWriter(text, table.column_names)
        writer.writeheader()
        for batch in table.to_batches(10_000):
            writer.writerows(rows := batch.to_pylist())
            lines.writelines(json.dumps(row) + "\n" for row in rows)
    with xlsxwriter.Workbook(folder / "answers.xlsx", {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, table.column_names)
        for number, row in enumerate(table.slice(0, MOST_WORKBOOK_ROWS).to_pylist(), 1):
            sheet.write_row(number, 0, row.values())


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> str:
    return f"{seconds_of(work, *arguments, **options):6.2f} s"


def main(folder: Path, size: int) -> None:
    write_answers(folder, answers(size))
    print(f"{size:,} rows ({min(size, MOST_WORKBOOK_ROWS):,} in xlsx). pandas only reads.")
    for kind, pandas_read in PANDAS.items():
        file, options = folder / f"answers.{kind}", {"workspace": folder / kind, "build": False}
        print(
            f"{kind:8} pandas {seconds(pandas_read, file)}",
            f"read {seconds(read_sheet, file, REQUIRED, ['raw_output'])}",
            f"import {seconds(import_ratings, file, **options)}",
            f"import again {seconds(import_ratings, file, **options)}",
            sep="   ",
        )
    study = folder / "study"
    made.write_materials(study)
    for suffix in made.SUFFIXES:
        made.write_lines(study / f"step1_4_instrument{suffix}.jsonl", made.battery_rows(suffix))
    took = seconds(import_translation_study, study, workspace=folder / "cais", build=False)
    print(f"The translation study's 79,800 rows: {took}")
    print(
        f"Peak memory, with pandas: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
