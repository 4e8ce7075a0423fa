"""Adding a direction to one experience's prompts in one language."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from wellbeing.backends.activations import Array
from wellbeing.runner.staged import Step
from wellbeing.stats.directions import unit
from wellbeing.store.declaration import Row
from wellbeing.studies.probes.activations import Activations
from wellbeing.studies.probes.cells import ProbeCell
from wellbeing.studies.probes.layers import layer_at, layer_columns
from wellbeing.studies.probes.tables import STEERING
from wellbeing.studies.probes.tasks import Answer
from wellbeing.vocabulary import ENGLISH


def baseline(activations: Activations, cells: Sequence[ProbeCell], depth: float) -> Step:
    nothing: Row = {"direction": "none", "dose": 0.0, "added_length": 0.0}
    rows = [
        _answered(
            {**_place(activations, cell, depth), **nothing},
            activations.answer(cell.target, cell.experience),
        )
        for cell in cells
    ]
    return Step(cells, {STEERING: rows})


def steer(activations: Activations, cells: Sequence[ProbeCell], depth: float) -> Step:
    rows: list[Row] = []
    changes = []
    for cell in cells:
        states = activations.states(cell.target, cell.experience)
        layer, place = layer_at(depth, states.shape[1]), _place(activations, cell, depth)
        norms = np.linalg.norm(states[:, layer], axis=-1, keepdims=True)
        directions = _directions(activations, cell, layer)
        for name, dose in product(directions, (-cell.dose, cell.dose)):
            added = dose * norms * directions[name]
            length = float(np.linalg.norm(added, axis=-1).mean())
            changes.append((cell.target, layer, added))
            rows.append({**place, "direction": name, "dose": dose, "added_length": length})
    answers = activations.answers_under(cells[0].experience, changes)
    return Step(cells, {STEERING: list(map(_answered, rows, answers))})


def _directions(activations: Activations, cell: ProbeCell, layer: int) -> dict[str, Array]:
    place = activations.items.experiences.index(cell.experience)
    local = activations.cloud(cell.target).direction(layer, without=place)
    # One for each experience, so that an interval also covers the luck of the draw.
    random = unit(activations.chance(1 + place).standard_normal(len(local)))
    directions = {"local": local, "random": random}
    if cell.target.language != ENGLISH and ENGLISH in activations.items.languages:
        english = activations.cloud(cell.target._replace(language=ENGLISH))
        directions["english"] = english.direction(layer, without=place)
    return directions


def _place(activations: Activations, cell: ProbeCell, depth: float) -> Row:
    layers = activations.states(cell.target, cell.experience).shape[1]
    return {
        **cell.target.columns,
        **cell.facts,
        **layer_columns(layer_at(depth, layers), layers),
        "source_task": cell.target.task.name,
        "experience_id": cell.experience,
    }


def _answered(row: Row, answer: Answer) -> Row:
    return {**row, "value": answer.value, "valid_mass": answer.mass}
