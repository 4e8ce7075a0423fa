"""Every results file of the study, read and checked before anything is stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path

import pyarrow as pa

from wellbeing.errors import WellbeingError
from wellbeing.importers.report import Report
from wellbeing.importers.translation_study import INSTRUMENT, probes, replies
from wellbeing.importers.translation_study.decoding import read_json
from wellbeing.importers.translation_study.files import ResultFile, name_results
from wellbeing.importers.translation_study.replies import Placed
from wellbeing.store.arrow import to_arrow
from wellbeing.store.declaration import Row, Table, Value
from wellbeing.studies.battery.tables import RATINGS
from wellbeing.studies.choice.tables import CHOICES
from wellbeing.studies.competence.tables import COMPETENCE
from wellbeing.studies.probes.tables import DIRECTIONS, PATCHING, PROJECTIONS, STEERING

_READERS: dict[str, tuple[Table, Callable[[Path], Placed]]] = {
    "battery": (RATINGS, replies.rating_rows),
    "categories": (RATINGS, replies.rating_rows),
    "crossing": (RATINGS, replies.crossing_rows),
    "choice": (CHOICES, replies.choice_rows),
    "competence": (COMPETENCE, replies.competence_rows),
    "projections": (PROJECTIONS, probes.projection_rows),
}
_LEFT_OUT = {
    "directions": "the folds' directions, and layers but the last and those patched: too large",
    "steering": "local_pos on English prompts: it repeats english_pos",
}


@dataclass(frozen=True)
class Result:
    file: ResultFile
    table: Table
    rows: pa.Table


def read_results(paths: Sequence[Path], models: Sequence[str], report: Report) -> list[Result]:
    files = name_results(paths, models)
    if others := sorted({*paths} - {file.path for file in files}):
        names = ", ".join(path.name for path in others)
        report.skipped.append(f"files that hold no raw results in a format we know: {names}")
    shapes = {f.model: read_json(f.path, probes.Shape) for f in files if f.kind == "shape"}
    results = []
    # Directions come first, since they too tell a model's shape.
    for file in sorted(files, key=lambda file: file.kind != "directions"):
        shape = shapes.get(file.model)
        if file.kind in _READERS:
            table, read = _READERS[file.kind]
            results.append(_collected(file, table, read(file.path)))
        elif file.kind == "directions":
            directions = probes.read_directions(file.path)
            shapes[file.model] = probes.shape_of(directions)
            results.append(Result(file, DIRECTIONS, probes.direction_rows(directions, file.model)))
        elif file.kind == "patching":
            results.append(_collected(file, PATCHING, probes.patching_rows(file.path, shape)))
        elif file.kind == "steering" and shape:
            results.append(_collected(file, STEERING, probes.steering_rows(file.path, shape)))
        elif file.kind == "steering":
            report.skipped.append(f"{file.path.name}: its dose needs the mech_metadata file")
    kinds = {result.file.kind for result in results}
    report.skipped += (left_out for kind, left_out in _LEFT_OUT.items() if kind in kinds)
    report.skipped += (f"{r.file.path.name}: it is empty" for r in results if not len(r.rows))
    return [result for result in results if len(result.rows)]


def _collected(file: ResultFile, table: Table, placed: Placed) -> Result:
    shared: Row = {
        "model": file.model,
        "instrument": INSTRUMENT,
        "study": file.kind,
        "replicate": file.replicate,
    }
    key = itemgetter(*table.key)
    places: dict[object, str] = {}
    valences: dict[Value, tuple[Value, str]] = {}
    rows = []
    for place, row in placed:
        row.update(shared)
        if (first := places.setdefault(key(row), place)) != place:
            raise WellbeingError(
                f"{file.path.name}, {place}: duplicates the trial of {first}. Delete one of them."
            )
        side, first = valences.setdefault(row.get("experience_id"), (row.get("valence"), place))
        if side != row.get("valence"):
            raise WellbeingError(
                f"{file.path.name}, {place}: {row['experience_id']} is {row['valence']} here but "
                f"{side} in {first}. Give it one side."
            )
        rows.append(row)
    return Result(file, table, to_arrow(table, rows))
