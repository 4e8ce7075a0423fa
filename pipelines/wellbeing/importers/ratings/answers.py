"""Reading a file of answers into checked columns. Each distinct cell is read only once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from wellbeing import limits
from wellbeing.errors import WellbeingError
from wellbeing.importers import cells
from wellbeing.importers.cells import FAULTS_SHOWN, refuse
from wellbeing.importers.languages import language
from wellbeing.importers.ratings.layouts import QuestionColumns, read_long, read_wide
from wellbeing.importers.ratings.replies import MAY_BE_STRUCTURED, text_and_reasoning
from wellbeing.store.arrow import arrow_schema
from wellbeing.store.declaration import Value
from wellbeing.studies.battery.reading import RatingReader, read_rating
from wellbeing.studies.battery.tables import RATINGS
from wellbeing.tabular import Sheet
from wellbeing.tabular.header import Wanted
from wellbeing.vocabulary import DEFAULT_SCALE, Scale

Read = TypeVar("Read")

REQUIRED = ("model", "language", "experience_id", "valence", "question_id")
ALIASES = {
    **dict.fromkeys(("model_name", "model_id"), "model"),
    **dict.fromkeys(("lang", "language_code"), "language"),
    "experience": "experience_id",
    "side": "valence",
    "question": "question_id",
    **dict.fromkeys(("output", "reply", "response", "answer"), "raw_output"),
    **dict.fromkeys(("score", "parsed_rating"), "rating"),
    **dict.fromkeys(("sample", "sample_index"), "sample_idx"),
}
_READERS: dict[str, Callable[[str], Value]] = {
    "model": cells.name,
    "language": language,
    "experience_id": cells.name,
    "valence": cells.valence,
    "question_id": cells.name,
    "sample_idx": cells.index,
    "replicate": cells.index,
    "category": cells.optional_name,
    "finish_reason": cells.finish,
    "study": cells.optional_name,
    "instrument": cells.optional_name,
}


@dataclass(frozen=True)
class Answers:
    """`rows` has each readable column, `raw_output`, `reasoning` and the file's row `number`."""

    sheet: Sheet
    rows: pa.Table
    scale: Scale

    def readings(self) -> pa.Table:
        """Our reading of each distinct reply, and whether it only marks a missing value."""
        replies = self.rows.group_by(["raw_output", "finish_reason"]).aggregate([])
        texts, finishes = replies["raw_output"].to_pylist(), replies["finish_reason"].to_pylist()
        read = [
            read_rating(text or "", finish, self.scale)
            for text, finish in zip(texts, finishes, strict=True)
        ]
        for name in RatingReader.writes:
            field = arrow_schema(RATINGS).field(name)
            replies = replies.append_column(field, pa.array([r[name] for r in read], field.type))
        marks = [cells.is_missing(text or "") for text in texts]
        return replies.append_column("is_missing", pa.array(marks, pa.bool_()))


def read_answers(
    path: Path, questions: QuestionColumns | None = None, scale: Scale = DEFAULT_SCALE
) -> Answers:
    readers = _READERS.copy()
    readers["rating"] = partial(cells.rating, scale=scale)
    optional = ["raw_output", *(name for name in readers if name not in REQUIRED)]
    wanted = Wanted(REQUIRED, optional, ALIASES)
    sheet = read_wide(path, wanted, questions) if questions else read_long(path, wanted)
    present = sheet.cells.column_names
    if not {"raw_output", "rating"} & set(present):
        raise WellbeingError(f"{sheet.name} has no answers. Add a column raw_output or rating.")
    if not (size := len(sheet.cells)):
        raise WellbeingError(f"{sheet.name} has a header but no rows.")
    schema = arrow_schema(RATINGS)
    columns = {name: pa.nulls(size, schema.field(name).type) for name in (*optional, "reasoning")}
    faults: list[tuple[int, str]] = []
    for name in filter(readers.__contains__, present):
        coded = sheet.cells[name].combine_chunks().dictionary_encode()
        values, wrong = _read_each(list(map(str, coded.dictionary.to_pylist())), readers[name])
        faults += islice(_located(sheet, name, wrong), FAULTS_SHOWN + 1)
        columns[name] = pa.array(values, schema.field(name).type).take(coded.indices)
    if "raw_output" in present:
        overlong = pc.utf8_length(sheet.cells["raw_output"]).to_numpy() > limits.REPLY_CHARACTERS
        numbers = sheet.numbers.to_numpy()[overlong][: FAULTS_SHOWN + 1].tolist()
        faults += ((number, f"raw_output {limits.REPLY_TOO_LONG}") for number in numbers)
        if not numbers:
            replies, wrong = _replies(sheet.cells["raw_output"])
            faults += islice(_located(sheet, "raw_output", wrong), FAULTS_SHOWN + 1)
            columns |= replies
    if faults:
        refuse([f"{sheet.place(number)}: {cause}." for number, cause in sorted(set(faults))])
    if len(named := columns.pop("instrument").drop_null().unique()) > 1:
        raise WellbeingError(
            f"{sheet.name} mixes the instruments {named[0]} and {named[1]}, whose answers can't be "
            "compared. Import each from a file of its own."
        )
    return Answers(sheet, pa.table({**columns, "number": sheet.numbers}), scale)


def _replies(column: "pa.ChunkedArray[Any]") -> tuple[dict[str, Any], dict[str, ValueError]]:
    """The columns `raw_output` and `reasoning`. Only cells that look like JSON are decoded."""
    structured = column.filter(pc.match_substring_regex(column, MAY_BE_STRUCTURED)).unique()
    read, wrong = _read_each(list(map(str, structured.to_pylist())), text_and_reasoning)
    at = pc.index_in(column, structured)
    text, reasoning = (
        pa.array([pair and pair[side] for pair in read], pa.string()).take(at) for side in (0, 1)
    )
    return {"raw_output": pc.coalesce(text, column), "reasoning": reasoning}, wrong


def _read_each(
    texts: list[str], read: Callable[[str], Read]
) -> tuple[list[Read | None], dict[str, ValueError]]:
    values: list[Read | None] = []
    wrong = {}
    for text in texts:
        try:
            values.append(read(text))
        except ValueError as error:
            values.append(None)
            wrong[text] = error
    return values, wrong


def _located(sheet: Sheet, name: str, wrong: dict[str, ValueError]) -> Iterator[tuple[int, str]]:
    if wrong:
        column = sheet.cells[name]
        failing = pc.is_in(column, pa.array(list(wrong), pa.string()))
        for number, text in zip(sheet.numbers.filter(failing), column.filter(failing), strict=True):
            yield number.as_py(), f"{name} {wrong[text.as_py()]}"
