"""Where valence lies: one setting's direction, tried on another's activations."""

from collections.abc import Iterator

import numpy as np

from wellbeing.backends.activations import Array
from wellbeing.runner.staged import Step
from wellbeing.stats.directions import auc, null_of
from wellbeing.store.declaration import Row
from wellbeing.studies.probes.activations import Activations
from wellbeing.studies.probes.cells import ProbeCell, Setting
from wellbeing.studies.probes.layers import layer_columns, patching_layers
from wellbeing.studies.probes.tables import DIRECTIONS, PROBE_COMPARISONS, PROJECTIONS

# Finer than a model's own arithmetic, and a third of the size on disk.
WEIGHT_DECIMALS = 5


def compare(activations: Activations, cell: ProbeCell) -> Step:
    items, assignments = activations.items, activations.assignments
    source, target = activations.cloud(cell.source), activations.cloud(cell.target)
    projections = source.projections(target).astype(np.float32)
    aucs, cosines = auc(projections, assignments.positive), source.cosines(target)
    layers = len(projections)
    pair = {
        **cell.target.columns,
        "source_task": cell.source.task.name,
        "source_language": cell.source.language,
    }
    places = [{**pair, **layer_columns(layer, layers)} for layer in range(layers)]
    projected: list[Row] = [
        {
            **place,
            "experience_id": name,
            "valence": items.valence(name),
            "fold": int(fold),
            "projection": float(projection),
            "centred": True,
        }
        for place, layer in zip(places, projections[:, 0], strict=True)
        for name, fold, projection in zip(
            items.experiences, assignments.fold[0], layer, strict=True
        )
    ]
    compared: list[Row] = [
        {**place, **_null("auc", sorting), "cosine": float(alike[0]), **_null("cosine", alike)}
        for place, sorting, alike in zip(places, aucs, cosines, strict=True)
    ]
    own = _direction_rows(activations, cell.target, layers) if source is target else ()
    return Step(
        [cell], {DIRECTIONS: list(own), PROJECTIONS: projected, PROBE_COMPARISONS: compared}
    )


def _direction_rows(activations: Activations, setting: Setting, layers: int) -> Iterator[Row]:
    for layer in patching_layers(layers):
        place = {**setting.columns, **layer_columns(layer, layers)}
        weights = activations.cloud(setting).direction(layer).round(WEIGHT_DECIMALS)
        for coordinate, weight in enumerate(weights.tolist()):
            yield {**place, "coordinate": coordinate, "weight": weight}


def _null(name: str, figures: Array) -> Row:
    columns = (f"{name}_{ending}" for ending in ("null", "null_low", "null_high", "p"))
    return dict(zip(columns, null_of(figures), strict=True))
