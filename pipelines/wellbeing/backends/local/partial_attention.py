"""Attention over keys that lie in several places, without bringing them together."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from wellbeing.backends.local import hardware
from wellbeing.backends.local.packed_pass import Model

MANY_ROWS = 4
KEYS_PER_VECTOR = 32
# It is private, so a release of torch may lack it.
FUSED_KERNEL = "_scaled_dot_product_flash_attention_for_cpu"


class KeysValues(NamedTuple):
    keys: Tensor
    values: Tensor


class _ForFusedKernel(KeysValues):
    """Keys that lie token by token, as the CPU's fused attention kernel reads them."""


class Partial(NamedTuple):
    """Attention over some of the keys, and the log of their weight, both per query."""

    output: Tensor
    log_weight: Tensor


def prefers_products(like: Tensor | Model) -> bool:
    return hardware.has_slow_fused_attention(like.device.type, like.dtype)


def padded(keys: int, like: Tensor | Model) -> int:
    """A softmax in bfloat16 takes twice as long over keys that don't fill whole vectors."""
    return keys + -keys % KEYS_PER_VECTOR if prefers_products(like) else keys


def laid_out(part: KeysValues, rows_per_group: float) -> KeysValues:
    """A CPU's fused kernel is the faster for many rows, and transposed keys for few."""
    keys, values = part
    if prefers_products(keys):
        # These products are fastest when what they sum over lies side by side.
        return KeysValues(keys.contiguous(), values.mT.contiguous().mT)
    fits = keys.is_cpu and keys.shape == values.shape and rows_per_group >= MANY_ROWS
    if fits and hasattr(torch.ops.aten, FUSED_KERNEL):
        return _ForFusedKernel(keys.contiguous(), values)
    return KeysValues(keys.mT.contiguous().mT, values)


def attend_to(queries: Tensor, part: KeysValues, mask: Tensor | None) -> Partial:
    """Queries are [heads, groups, queries, size], and already scaled."""
    if isinstance(part, _ForFusedKernel):
        output, log_weight = getattr(torch.ops.aten, FUSED_KERNEL)(
            queries, *part, attn_mask=None if mask is None else mask[None], scale=1.0
        )
        return Partial(output, log_weight[..., None])
    scores = queries @ part.keys.mT
    if mask is not None:
        scores += mask
    peak = scores.amax(dim=-1, keepdim=True)
    total = scores.sub_(peak).exp_().sum(dim=-1, keepdim=True)
    return Partial(scores.div_(total) @ part.values, total.float().log_().add_(peak))


def combine(parts: Sequence[Partial]) -> Tensor:
    """What attention over all the parts' keys at once would give."""
    shares = torch.stack([part.log_weight for part in parts]).softmax(dim=0)
    total = parts[0].output * shares[0]
    for part, share in zip(parts[1:], shares[1:], strict=True):
        total.addcmul_(part.output, share)
    return total.to(parts[0].output.dtype)


def hiding(hidden: Tensor, like: Tensor) -> Tensor:
    """A mask to add to scores. It is finite, since all of one part may be hidden from a query."""
    return torch.where(hidden, torch.finfo(like.dtype).min / 2, 0.0).to(like)
