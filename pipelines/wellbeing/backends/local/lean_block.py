"""The decoder block of Llama and its kin, in a third of the operations. The sums are the same."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import rms_norm, silu

from wellbeing.backends.local.packed_pass import Attend, Attention, Model

LLAMA_LIKE = frozenset({"granite", "llama", "mistral", "qwen2", "qwen3", "smollm3"})


class LeanBlock(nn.Module):
    def __init__(self, block: Any, layer: int, *, is_last: bool) -> None:
        super().__init__()
        attention, mlp = block.self_attn, block.mlp
        self._layer, self._is_last = layer, is_last
        self._scale, self._head_size = attention.scaling, attention.head_dim
        # Granite scales what it adds to the stream, and some of SmolLM3's layers don't rotate.
        self._gain = getattr(block, "residual_multiplier", 1)
        self._rotates = getattr(attention, "use_rope", True)
        projections = attention.q_proj, attention.k_proj, attention.v_proj
        self._heads = [each.out_features // self._head_size for each in projections]
        self.first_norm, self.second_norm = block.input_layernorm, block.post_attention_layernorm
        self.head_norms = [getattr(attention, name, None) for name in ("q_norm", "k_norm")]
        self.queries_keys_values, self.out = _side_by_side(*projections), attention.o_proj
        self.gate, self.up, self.down = mlp.gate_proj, mlp.up_proj, mlp.down_proj

    def forward(
        self,
        hidden: Tensor,
        *,
        attention_mask: int | None,
        position_embeddings: tuple[Tensor, Tensor],
        attend: Attend,
        read: Tensor,
        **_: object,
    ) -> Tensor:
        stream = hidden[0]
        heads = self._project(_normed(stream, self.first_norm), *position_embeddings)
        attended = attend(Attention(self._layer, *heads, self._scale, window=attention_mask))
        attended = attended.transpose(0, 1).flatten(1)
        if self._is_last and len(read) < len(stream):
            # Once its keys and values are kept, nothing depends on a token that nobody reads.
            stream[read] = self._advance(stream[read], attended[read])
        else:
            self._advance(stream, attended)
        return hidden

    def _project(self, normed: Tensor, cos: Tensor, sin: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        heads = self.queries_keys_values(normed).unflatten(1, (-1, self._head_size)).transpose(0, 1)
        for part, norm in zip(heads.split(self._heads), self.head_norms, strict=False):
            if norm:
                part.copy_(_normed(part, norm))
        turning, values = heads[: -self._heads[2]], heads[-self._heads[2] :]
        if self._rotates:
            turning = _rotated(turning, cos, sin)
        queries, keys = turning.split(self._heads[:2])
        return queries, keys, values

    def _advance(self, stream: Tensor, attended: Tensor) -> Tensor:
        normed = _normed(stream.add_(self.out(attended), alpha=self._gain), self.second_norm)
        gated = silu(self.gate(normed), inplace=True).mul_(self.up(normed))
        return stream.add_(self.down(gated), alpha=self._gain)


def is_llama_like(model: Model) -> bool:
    config = model.config
    return (
        type(model).__module__.startswith("transformers.models.")
        and config.model_type in LLAMA_LIKE
        and config.hidden_act == "silu"
        and not getattr(config, "quantization_config", None)
    )


def lean_blocks(blocks: nn.ModuleList) -> nn.ModuleList:
    return nn.ModuleList(
        LeanBlock(block, layer, is_last=block is blocks[-1]) for layer, block in enumerate(blocks)
    )


def _normed(rows: Tensor, norm: Any) -> Tensor:
    return rms_norm(rows, rows.shape[-1:], norm.weight, norm.variance_epsilon)


def _rotated(heads: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    rotated = heads * cos
    (low, high), (sin_low, sin_high) = heads.chunk(2, dim=-1), sin.chunk(2, dim=-1)
    new_low, new_high = rotated.chunk(2, dim=-1)
    new_low.addcmul_(high, sin_low, value=-1)
    new_high.addcmul_(low, sin_high)
    return rotated


def _side_by_side(*layers: nn.Linear) -> nn.Linear:
    weight = torch.cat([layer.weight for layer in layers])
    joined = nn.Linear(weight.shape[1], len(weight), bias=False, device="meta")
    joined.weight = nn.Parameter(weight, requires_grad=False)
    if layers[0].bias is not None:
        joined.bias = nn.Parameter(torch.cat([layer.bias for layer in layers]), requires_grad=False)
    return joined
