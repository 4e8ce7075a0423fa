"""Real models for tests: the smallest SmolLM2, and tiny random ones of other architectures."""

import copy
from pathlib import Path

import torch
import transformers

from wellbeing.backends.local.activations import decoder_blocks
from wellbeing.backends.local.engine import Engine
from wellbeing.backends.local.hardware import choose_device

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"

_SMALL = {
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 4,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 8,
    # Large enough that attention is far from uniform, so that a wrong mask shows.
    "initializer_range": 0.3,
    "bos_token_id": 1,
    "eos_token_id": 2,
    "pad_token_id": 2,
}
_SLIDING = {"sliding_window": 5, "layer_types": ["sliding_attention", "full_attention"] * 2}

SHARING = {
    "llama": ("llama", {}),
    "llama-biased": ("llama", {"attention_bias": True, "mlp_bias": True}),
    "llama-gelu": ("llama", {"hidden_act": "gelu"}),
    "qwen2": ("qwen2", {}),
    "qwen3": ("qwen3", {}),
    "qwen3-sliding": ("qwen3", {**_SLIDING, "use_sliding_window": True}),
    "mistral-sliding": ("mistral", {"sliding_window": 5}),
    "gemma3": ("gemma3_text", _SLIDING),
    "gemma4": (
        "gemma4_text",
        {**_SLIDING, "global_head_dim": 16, "hidden_size_per_layer_input": 0},
    ),
    "gemma4-shared-kv": (
        "gemma4_text",
        {
            **_SLIDING,
            "global_head_dim": 16,
            "hidden_size_per_layer_input": 4,
            "num_kv_shared_layers": 2,
        },
    ),
}
NOT_SHARING = {
    "convolutional": ("lfm2", {"layer_types": ["conv", "full_attention"] * 2}),
    "softcapped": ("gemma2", _SLIDING),
    "alibi": ("bloom", {}),
}


def tiny_model(name: str, vocabulary: int = 300, **changes: object):
    kind, settings = {**SHARING, **NOT_SHARING}[name]
    if kind == "gemma4_text":
        settings = {**settings, "vocab_size_per_layer_input": vocabulary}
    config = transformers.AutoConfig.for_model(
        kind, **{**_SMALL, **settings, "vocab_size": vocabulary, **changes}
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(config, dtype=torch.float32).eval()
    # Norms start as ones and biases as zeros, which would hide one that is left out.
    for weights in model.parameters():
        if weights.ndim == 1:
            weights.data += 0.1 * torch.randn_like(weights)
    return model


def engine_of(model) -> Engine:
    """On the fastest device present. The model itself stays on the CPU, to be compared with."""
    return Engine(copy.deepcopy(model).to(choose_device(None)))


def save_tiny_chat_model(folder: Path, name: str = "llama", **changes: object) -> Path:
    """A tiny random model with SmolLM2's tokenizer and chat template."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(SMOL)
    tokenizer.save_pretrained(folder)
    tiny_model(
        name, len(tokenizer), **{"max_position_embeddings": 4096, **changes}
    ).save_pretrained(folder)
    return folder


@torch.inference_mode()
def full_pass(model, tokens, change, spellings):
    """The log probability of each option under one intervention, with nothing shared."""

    def hook(_block, _inputs, output):
        hidden = output[0] if isinstance(output, tuple) else output
        kept = 0 if change.replaces else hidden[0, -1]
        hidden[0, -1] = kept + torch.from_numpy(change.vector).to(hidden.device, hidden.dtype)

    with decoder_blocks(model)[change.layer].register_forward_hook(hook):
        ids = torch.tensor([tokens], device=model.device)
        every = model(ids, use_cache=False, logits_to_keep=1).logits[0, -1].log_softmax(-1)
    return [every[spelling].logsumexp(0).item() for spelling in spellings]
