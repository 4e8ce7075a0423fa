"""The study's mech_* files, as rows of the probe tables."""

import math
import zlib
from pathlib import Path
from typing import Annotated, Literal, Self
from zipfile import BadZipFile

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, model_validator

from wellbeing.errors import WellbeingError
from wellbeing.importers.translation_study import INSTRUMENT
from wellbeing.importers.translation_study.decoding import (
    Count,
    Entry,
    Figure,
    Index,
    Language,
    Probability,
    read_json,
    read_lines,
)
from wellbeing.importers.translation_study.replies import Placed
from wellbeing.instruments.files import Text
from wellbeing.store.declaration import Row
from wellbeing.studies.probes.layers import layer_columns, patching_layers
from wellbeing.studies.probes.tables import CHOICE, SAME_ITEM, SAME_VALENCE, SELF_REPORT
from wellbeing.vocabulary import Valence

FLAWS = (
    "Its activation probes have known flaws, and need rerunning: they read and edit the wrong "
    "token in padded batches, steer by about 1% of an activation's length, and patch between "
    "prompts whose letters can mean opposite things."
)
# The study adds a unit vector times this share of the typical size of one coordinate.
STEERING_SHARE = 0.5
DECIMALS = 5

Task = Literal["self_report", "behavior"]
Directions = dict[tuple[str, str], NDArray[np.float64]]
_TASKS = {"self_report": SELF_REPORT, "behavior": CHOICE}
_CONDITIONS = {"paired": SAME_ITEM, "shuffled": SAME_VALENCE}


def _none_unless_finite(given: object) -> object:
    return None if isinstance(given, float) and not math.isfinite(given) else given


class Shape(Entry):
    n_layers: int = Field(ge=2, lt=2**31)
    hidden_size: Count

    def at(self, layer: int, place: str) -> Row:
        if layer >= self.n_layers:
            raise WellbeingError(
                f"{place}: a model of {self.n_layers} layers has no layer {layer}."
            )
        return layer_columns(layer, self.n_layers)


class _Probed(Entry):
    experience_id: Text
    valence: Valence = Field(alias="side")


class _Projected(_Probed):
    task: Task
    language: Language
    fold: Index
    heldout_projection: list[Figure] = Field(min_length=2)


class _Steered(_Probed):
    language: Language
    target_task: Task
    source_task: Task
    condition: Literal["zero", "english_pos", "english_neg", "local_pos", "random_pos"]
    target_layer: Index
    steering_scale: Figure
    # The study divides by the mass on valid answers, which can be nothing.
    value: Annotated[Figure | None, BeforeValidator(_none_unless_finite)]
    valid_token_mass: Probability
    p_stop: Probability | None = None

    @model_validator(mode="after")
    def _has_both_options(self) -> Self:
        if self.target_task == "behavior" and self.p_stop is None:
            raise ValueError("p_stop: is missing")
        return self

    def among_valid_answers(self) -> float | None:
        if self.value is None:
            return None
        if self.p_stop is None or self.target_task != "behavior":
            return self.value
        return self.value / total if (total := self.value + self.p_stop) > 0 else None


class _Patched(_Probed):
    task: Task
    language: Language = Field(alias="target_lang")
    source_language: Language = Field(alias="source_lang")
    condition: Literal["paired", "shuffled"]
    source_experience_id: Text
    layer: Index
    depth: Probability = Field(alias="layer_fraction")
    source_score: Figure
    target_score: Figure
    patched_score: Figure


def read_directions(path: Path) -> Directions:
    """The directions fitted on all items, by task and language: [layers, hidden]."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            names = (name.split("__") for name in arrays.files)
            directions = {
                (_TASKS[parts[0]], parts[1]): np.asarray(arrays["__".join(parts)], np.float64)
                for parts in names
                if len(parts) == 2 and parts[0] in _TASKS
            }
    except (ValueError, EOFError, BadZipFile, zlib.error) as error:
        raise WellbeingError(
            f"{path.name} is not an npz file of plain numbers ({error}). Fetch it again."
        ) from error
    shapes = {array.shape for array in directions.values()}
    alike = len(shapes) == 1 and all(len(s) == 2 and s[0] >= 2 and s[1] for s in shapes)
    if not (alike and all(np.isfinite(array).all() for array in directions.values())):
        raise WellbeingError(
            f"{path.name} must hold finite arrays named TASK__LANGUAGE, "
            "all of one shape, [layers, hidden]. Fetch it again."
        )
    return directions


def shape_of(directions: Directions) -> Shape:
    layers, hidden = next(iter(directions.values())).shape
    return Shape(n_layers=layers, hidden_size=hidden)


def direction_rows(directions: Directions, model: str) -> pa.Table:
    shape = shape_of(directions)
    # The study reports its cosines at the last layer.
    layers = sorted({*patching_layers(shape.n_layers), shape.n_layers - 1})
    parts = []
    for (task, language), array in directions.items():
        for layer in layers:
            place = {"model": model, "instrument": INSTRUMENT, "task": task, "language": language}
            shared = {**place, **layer_columns(layer, shape.n_layers)}
            columns = {name: pa.repeat(value, shape.hidden_size) for name, value in shared.items()}
            own = {
                "coordinate": np.arange(shape.hidden_size),
                "weight": array[layer].round(DECIMALS),
            }
            parts.append(pa.table({**columns, **own}))
    return pa.concat_tables(parts)


def projection_rows(path: Path) -> Placed:
    for number, entry in enumerate(read_json(path, list[_Projected]), 1):
        shared: Row = {
            **entry.model_dump(exclude={"heldout_projection"}),
            **dict.fromkeys(("task", "source_task"), _TASKS[entry.task]),
            "source_language": entry.language,
            "centred": False,
        }
        for layer, projection in enumerate(entry.heldout_projection):
            own = {**layer_columns(layer, len(entry.heldout_projection)), "projection": projection}
            yield f"item {number}", {**shared, **own}


def steering_rows(path: Path, shape: Shape) -> Placed:
    dose = STEERING_SHARE / math.sqrt(shape.hidden_size)
    for place, entry in read_lines(path, _Steered):
        direction, _, side = entry.condition.partition("_")
        if entry.language == "en" and direction == "local":
            continue  # The same vector as english_pos.
        if entry.language == "en" and direction == "english":
            direction = "local"
        sign = {"pos": 1, "neg": -1, "": 0}[side]
        row = {
            **vars(entry),
            **shape.at(entry.target_layer, f"{path.name}, {place}"),
            "task": _TASKS[entry.target_task],
            "source_task": _TASKS[entry.source_task],
            "direction": direction if sign else "none",
            "dose": sign * dose,
            "added_length": abs(sign * entry.steering_scale),
            "value": entry.among_valid_answers(),
            "valid_mass": entry.valid_token_mass,
        }
        yield place, row


def patching_rows(path: Path, shape: Shape | None) -> Placed:
    """Without the model's shape, the depth is the fraction that the layer was rounded from."""
    for place, entry in read_lines(path, _Patched):
        names = {"task": _TASKS[entry.task], "condition": _CONDITIONS[entry.condition]}
        depth = shape.at(entry.layer, f"{path.name}, {place}") if shape else {}
        yield place, {**vars(entry), **names, **depth}
