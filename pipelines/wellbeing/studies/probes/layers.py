"""Layers by their depth, so that models of any size compare."""

from wellbeing.store.declaration import Row

PATCHING_DEPTHS = (0.2, 0.35, 0.5, 0.65, 0.8)


def layer_at(depth: float, layers: int) -> int:
    return round(depth * (layers - 1))


def patching_layers(layers: int) -> list[int]:
    return sorted({layer_at(depth, layers) for depth in PATCHING_DEPTHS})


def layer_columns(layer: int, layers: int) -> Row:
    return {"layer": layer, "depth": layer / max(layers - 1, 1)}
