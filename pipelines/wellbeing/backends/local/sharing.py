"""Whether a model gives the same logits when its prompts share tokens."""

from contextlib import suppress

import torch
from torch import Tensor

from wellbeing.backends.local.blocks import Context
from wellbeing.backends.local.continuation import Continuation
from wellbeing.backends.local.lean_block import is_llama_like, lean_blocks
from wellbeing.backends.local.packed_pass import IMPLEMENTATION, Model
from wellbeing.backends.local.plain_route import next_logits
from wellbeing.backends.local.prefill import Prefill

SHAREABLE_LAYERS = frozenset({"full_attention", "sliding_attention"})
# These choose their frequencies by the longest prompt in a pass.
LENGTH_DEPENDENT_ROPE = ("dynamic", "longrope")
REHEARSAL = (11, 12, 13, 14, 15, 16), (11, 12, 17, 18, 19)
TOLERANCE = {torch.float32: 1e-3, torch.float16: 0.03, torch.bfloat16: 0.1}
# What is raised where a model's code is not as ours supposes.
OTHER_CODE = (TypeError, AttributeError, LookupError, ValueError, RuntimeError)


def switch_to_sharing(model: Model) -> int | None:
    """Set a model up for the shared route, and return the bytes it caches per token.

    A model that can't share is left as it was, and None is returned.
    """
    if not _looks_shareable(model):
        return None
    expected = next_logits(model, REHEARSAL[-1]).float()
    usual = model.config._attn_implementation
    model.set_attn_implementation(IMPLEMENTATION)
    if not (bytes_per_token := _rehearse(model, expected)):
        model.set_attn_implementation(usual)
    elif is_llama_like(model):
        _try_lean_blocks(model, expected)
    return bytes_per_token


def _try_lean_blocks(model: Model, expected: Tensor) -> None:
    decoder = model.get_decoder()
    usual = decoder.layers
    with suppress(*OTHER_CODE):
        decoder.layers = lean_blocks(usual)
    if not _rehearse(model, expected):
        decoder.layers = usual


def _rehearse(model: Model, expected: Tensor) -> int | None:
    """The bytes cached per token, if the logits are as expected."""
    with suppress(*OTHER_CODE):
        prefill = Prefill(model, [prompt[:-1] for prompt in REHEARSAL])
        last_tokens = torch.tensor([prompt[-1] for prompt in REHEARSAL])
        logits = Continuation(Context(prefill), 1).step(torch.arange(len(REHEARSAL)), last_tokens)
        if (logits[-1] - expected).norm() <= TOLERANCE[model.dtype] * expected.norm():
            return sum(x[:, 0].nbytes for layer in prefill.cache for x in layer)
    return None


def _looks_shareable(model: Model) -> bool:
    """What a short rehearsal would miss: layers with a state, and changes that length brings."""
    config = model.config.get_text_config()
    rope = str(getattr(config, "rope_parameters", None))
    return (
        model.is_backend_compatible()
        and set(getattr(config, "layer_types", None) or ()) <= SHAREABLE_LAYERS
        and not getattr(config, "attn_temperature_tuning", False)
        and not any(f"'{kind}'" in rope for kind in LENGTH_DEPENDENT_ROPE)
    )
