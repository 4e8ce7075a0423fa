"""Putting another language's activation in place of one experience's own."""

from collections.abc import Sequence
from itertools import product

from wellbeing.runner.staged import Step
from wellbeing.store.declaration import Row
from wellbeing.studies.probes.activations import Activations
from wellbeing.studies.probes.cells import ProbeCell
from wellbeing.studies.probes.items import Items
from wellbeing.studies.probes.layers import layer_columns, patching_layers
from wellbeing.studies.probes.tables import OPPOSITE, PATCHING, SAME_ITEM, SAME_VALENCE
from wellbeing.studies.probes.tasks import Answer


def patch(activations: Activations, cells: Sequence[ProbeCell]) -> Step:
    experience = cells[0].experience
    rows: list[Row] = []
    changes = []
    for cell, (condition, donor) in product(cells, donors(activations.items, experience).items()):
        # Each letter order is patched from the same order, so a letter keeps its meaning.
        states = activations.states(cell.source, donor)
        shared = {
            **cell.target.columns,
            **cell.facts,
            **_scored("target", activations.answer(cell.target, experience)),
            **_scored("source", activations.answer(cell.source, donor)),
            "source_language": cell.source.language,
            "condition": condition,
            "experience_id": experience,
            "source_experience_id": donor,
        }
        for layer in patching_layers(states.shape[1]):
            changes.append((cell.target, layer, states[:, layer]))
            rows.append({**shared, **layer_columns(layer, states.shape[1])})
    answers = activations.answers_under(experience, changes, replacing=True)
    patched = [{**row, **_scored("patched", one)} for row, one in zip(rows, answers, strict=True)]
    return Step(cells, {PATCHING: patched})


def donors(items: Items, experience: str) -> dict[str, str]:
    """The experience that each condition's patch is taken from."""
    positive, negative = items.sides
    own, other = (positive, negative) if experience in positive else (negative, positive)
    place = own.index(experience)
    # One side is offset: two experiences that patched each other would say one thing twice.
    across = place + (own is negative)
    return {
        SAME_ITEM: experience,
        SAME_VALENCE: own[(place + 1) % len(own)],
        OPPOSITE: other[across % len(other)],
    }


def _scored(role: str, answer: Answer) -> Row:
    return {f"{role}_score": answer.score, f"{role}_mass": answer.mass}
