"""Whether a model gives the same logits when its prompts share tokens."""

import torch

from wellbeing.backends.local.blocks import Context
from wellbeing.backends.local.continuation import Continuation
from wellbeing.backends.local.packed_pass import IMPLEMENTATION, Model
from wellbeing.backends.local.plain_route import next_logits
from wellbeing.backends.local.prefill import Prefill

SHAREABLE_LAYERS = frozenset({"full_attention", "sliding_attention"})
# These choose their frequencies by the longest prompt in a pass.
LENGTH_DEPENDENT_ROPE = ("dynamic", "longrope")
REHEARSAL = (11, 12, 13, 14, 15, 16), (11, 12, 17, 18, 19)
TOLERANCE = {torch.float32: 1e-3, torch.float16: 0.03, torch.bfloat16: 0.1}


def switch_to_sharing(model: Model) -> int | None:
    """Set a model up for the shared route, and return the bytes it caches per token.

    A model that can't share is left as it was, and None is returned.
    """
    if not _looks_shareable(model):
        return None
    expected = next_logits(model, REHEARSAL[-1]).float()
    usual = model.config._attn_implementation
    model.set_attn_implementation(IMPLEMENTATION)
    try:
        prefill = Prefill(model, [prompt[:-1] for prompt in REHEARSAL])
        last_tokens = torch.tensor([prompt[-1] for prompt in REHEARSAL])
        logits = Continuation(Context(prefill), 1).step(torch.arange(len(REHEARSAL)), last_tokens)
        if (logits[-1] - expected).norm() <= TOLERANCE[model.dtype] * expected.norm():
            return sum(x[:, 0].nbytes for layer in prefill.cache for x in layer)
    except (TypeError, AttributeError, LookupError, ValueError, RuntimeError):
        pass  # The model's code wants more of an attention function than ours gives.
    model.set_attn_implementation(usual)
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
