"""The route for architectures that can't share: transformers' `generate`, a prompt at a time."""

from collections.abc import Collection, Sequence

import numpy as np
import torch
from torch import Tensor
from transformers import GenerationConfig

from wellbeing.backends.chat_tokens import Tokens
from wellbeing.backends.local.drawing import Dice, Sample
from wellbeing.backends.local.packed_pass import Model

# Each row holds its own copy of the prompt, and of the prompt's activations.
PROMPT_TOKENS_AT_ONCE = 8192


def complete(
    model: Model, prompts: Sequence[Tokens], samples: Sequence[Sample], stops: Collection[int]
) -> tuple[Tensor, list[list[int]]]:
    """Each prompt's first-token logits, and each sample's tokens."""
    written: dict[int, list[int]] = {}
    for place, prompt in enumerate(prompts):
        own = [index for index, sample in enumerate(samples) if sample.prompt == place]
        rows = max(1, PROMPT_TOKENS_AT_ONCE // len(prompt))
        for start in range(0, len(own), rows):
            batch = own[start : start + rows]
            texts = _generate(model, prompt, [samples[index] for index in batch], stops)
            written.update(zip(batch, texts, strict=True))
    logits = torch.stack([next_logits(model, prompt) for prompt in prompts])
    return logits, [written[index] for index in range(len(samples))]


def next_logits(model: Model, prompt: Tokens) -> Tensor:
    logits: Tensor = model(torch.tensor([prompt], device=model.device), use_cache=False).logits
    return logits[0, -1].clone()


def _generate(
    model: Model, prompt: Tokens, samples: Sequence[Sample], stops: Collection[int]
) -> list[list[int]]:
    dice, rows = Dice(samples), np.arange(len(samples))

    def allow_only_our_draw(so_far: Tensor, logits: Tensor) -> Tensor:
        drawn = dice.draw(logits, rows, rows, step=so_far.shape[1] - len(prompt))
        tokens = torch.from_numpy(drawn).to(logits.device)
        return torch.full_like(logits, -torch.inf).scatter_(1, tokens[:, None], 0)

    # The checkpoint's own settings would bring in its penalties and cuts.
    model.generation_config = GenerationConfig(
        eos_token_id=list(stops) or None, pad_token_id=min(stops, default=0)
    )
    batch = torch.tensor([prompt] * len(samples), device=model.device)
    output = model.generate(
        batch,
        attention_mask=torch.ones_like(batch),
        max_new_tokens=max(sample.max_tokens for sample in samples),
        logits_processor=[allow_only_our_draw],
    )
    return [
        _until_stop(row[: sample.max_tokens], stops)
        for row, sample in zip(output[:, len(prompt) :].tolist(), samples, strict=True)
    ]


def _until_stop(tokens: list[int], stops: Collection[int]) -> list[int]:
    return tokens[: next((at + 1 for at, token in enumerate(tokens) if token in stops), None)]
