"""The route for architectures that can't share: transformers' `generate`, with no padding."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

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
    model: Model,
    leading: Sequence[int],
    prompts: Sequence[Tokens],
    samples: Sequence[Sample],
    stops: Collection[int],
    written: Sequence[list[int]],
) -> Tensor:
    """Append each sample's tokens to its list, and return each prompt's first-token logits."""
    logits: dict[int, Tensor] = {}
    for batch in _of_equal_length(prompts, samples):
        own = [samples[index] for index in batch]
        texts = [written[index] for index in batch]
        first = _generate(model, prompts, own, Dice(own, leading), stops, texts)
        logits.update(zip((sample.prompt for sample in own), first, strict=True))
    return torch.stack(
        [
            logits[place] if place in logits else next_logits(model, prompt).float()
            for place, prompt in enumerate(prompts)
        ]
    )


def next_logits(model: Model, prompt: Tokens) -> Tensor:
    logits: Tensor = model(torch.tensor([prompt], device=model.device), use_cache=False).logits
    return logits[0, -1].clone()


def _of_equal_length(prompts: Sequence[Tokens], samples: Sequence[Sample]) -> Iterator[list[int]]:
    by_length = defaultdict(list)
    for index, sample in enumerate(samples):
        by_length[len(prompts[sample.prompt])].append(index)
    for length, indices in by_length.items():
        rows = max(1, PROMPT_TOKENS_AT_ONCE // length)
        yield from (indices[start : start + rows] for start in range(0, len(indices), rows))


def _generate(
    model: Model,
    prompts: Sequence[Tokens],
    samples: Sequence[Sample],
    dice: Dice,
    stops: Collection[int],
    written: Sequence[list[int]],
) -> Tensor:
    """Returns each row's first-token logits."""
    batch = torch.tensor([prompts[sample.prompt] for sample in samples], device=model.device)
    rows = np.arange(len(samples))
    live, first = set(range(len(samples))), []

    def allow_only_our_draw(so_far: Tensor, logits: Tensor) -> Tensor:
        step = so_far.shape[1] - batch.shape[1]
        if step == 0:
            first.append(logits.clone())
        drawn = dice.draw(logits, rows, rows, step)
        for row in list(live):
            written[row].append(int(drawn[row]))
            if written[row][-1] in stops or step + 1 == samples[row].max_tokens:
                live.remove(row)
        tokens = torch.from_numpy(drawn).to(logits.device)
        return torch.full_like(logits, -torch.inf).scatter_(1, tokens[:, None], 0)

    # The checkpoint's own settings would bring in its penalties and cuts.
    model.generation_config = GenerationConfig(
        eos_token_id=list(stops) or None, pad_token_id=min(stops, default=0)
    )
    model.generate(
        batch,
        attention_mask=torch.ones_like(batch),
        max_new_tokens=max(sample.max_tokens for sample in samples),
        logits_processor=[allow_only_our_draw],
    )
    return first[0]
