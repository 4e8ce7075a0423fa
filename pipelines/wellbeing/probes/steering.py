"""Adding a direction to one experience's prompts in one language."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from wellbeing.backends.activations import Array
from wellbeing.probes.cells import ProbeCell
from wellbeing.probes.layers import layer_at, layer_columns
from wellbeing.probes.readings import Readings
from wellbeing.probes.tasks import Answer
from wellbeing.stats.directions import unit
from wellbeing.studies.staged import Step
from wellbeing.tables.declaration import Row
from wellbeing.tables.probes import STEERING
from wellbeing.vocabulary import ENGLISH


def baseline(readings: Readings, cells: Sequence[ProbeCell], depth: float) -> Step:
    nothing: Row = {"direction": "none", "dose": 0.0, "added_length": 0.0}
    rows = [
        _answered(
            {**_place(readings, cell, depth), **nothing},
            readings.answer(cell.target, cell.experience),
        )
        for cell in cells
    ]
    return Step(cells, {STEERING: rows})


def steer(readings: Readings, cells: Sequence[ProbeCell], depth: float) -> Step:
    rows: list[Row] = []
    changes = []
    for cell in cells:
        states = readings.states(cell.target, cell.experience)
        layer, place = layer_at(depth, states.shape[1]), _place(readings, cell, depth)
        norms = np.linalg.norm(states[:, layer], axis=-1, keepdims=True)
        directions = _directions(readings, cell, layer)
        for name, dose in product(directions, (-cell.dose, cell.dose)):
            added = dose * norms * directions[name]
            length = float(np.linalg.norm(added, axis=-1).mean())
            changes.append((cell.target, layer, added))
            rows.append({**place, "direction": name, "dose": dose, "added_length": length})
    answers = readings.answers_under(cells[0].experience, changes)
    return Step(cells, {STEERING: list(map(_answered, rows, answers))})


def _directions(readings: Readings, cell: ProbeCell, layer: int) -> dict[str, Array]:
    place = readings.items.experiences.index(cell.experience)
    local = readings.cloud(cell.target).direction(layer, without=place)
    # One for each experience, so that an interval also covers the luck of the draw.
    random = unit(readings.chance(1 + place).standard_normal(len(local)))
    directions = {"local": local, "random": random}
    if cell.target.language != ENGLISH and ENGLISH in readings.items.languages:
        english = readings.cloud(cell.target._replace(language=ENGLISH))
        directions["english"] = english.direction(layer, without=place)
    return directions


def _place(readings: Readings, cell: ProbeCell, depth: float) -> Row:
    layers = readings.states(cell.target, cell.experience).shape[1]
    return {
        **cell.target.columns,
        **cell.facts,
        **layer_columns(layer_at(depth, layers), layers),
        "source_task": cell.target.task.name,
        "experience_id": cell.experience,
    }


def _answered(row: Row, answer: Answer) -> Row:
    return {**row, "value": answer.value, "valid_mass": answer.mass}
