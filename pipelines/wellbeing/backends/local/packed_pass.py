"""One forward pass of the model over packed tokens, with an attention of our choosing."""

from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple

from torch import Tensor
from transformers import AttentionInterface, AttentionMaskInterface

IMPLEMENTATION = "wellbeing_packed"
# Arguments by which some models change what attention computes.
UNSUPPORTED_ARGUMENTS = ("softcap", "s_aux", "position_bias", "alibi")

Model = Any


class Attention(NamedTuple):
    """One layer's inputs. Tensors are [heads, tokens, head size]."""

    layer: int
    queries: Tensor
    keys: Tensor
    values: Tensor
    scale: float
    window: int | None


Attend = Callable[[Attention], Tensor]


def packed_pass(
    model: Model, tokens: Tensor, positions: Tensor, attend: Attend, read: Tensor
) -> Tensor:
    """The logits at the places in `read`. The model must be set to `IMPLEMENTATION`."""
    read = read.to(model.device)
    output = model(
        input_ids=tokens[None].to(model.device),
        position_ids=positions[None].to(model.device),
        use_cache=False,
        logits_to_keep=read,
        read=read,
        attend=attend,
        layers=count(),
    )
    logits: Tensor = output.logits[0]
    return logits


def _attention(
    _module: object, query: Tensor, key: Tensor, value: Tensor, window: int | None, **extra: Any
) -> tuple[Tensor, None]:
    if any(extra.get(name) is not None for name in UNSUPPORTED_ARGUMENTS):
        raise NotImplementedError("This model's attention is more than a scaled dot product.")
    scale = extra.get("scaling") or query.shape[-1] ** -0.5
    inputs = Attention(next(extra["layers"]), query[0], key[0], value[0], scale, window)
    return extra["attend"](inputs).transpose(0, 1)[None].contiguous(), None


def _window_as_mask(*, local_size: int | None = None, **_: object) -> int | None:
    """The model hands each layer its own kind of mask, so this tells a layer its window."""
    return local_size


AttentionInterface.register(IMPLEMENTATION, _attention)
AttentionMaskInterface.register(IMPLEMENTATION, _window_as_mask)
