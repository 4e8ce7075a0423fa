"""The fast route: prompts share their beginnings, and samples share their prompt."""

from collections.abc import Collection, Sequence
from itertools import count

import numpy as np
import torch
from torch import Tensor

from wellbeing.backends.chat_tokens import Tokens
from wellbeing.backends.local.blocks import Context
from wellbeing.backends.local.continuation import Continuation
from wellbeing.backends.local.drawing import Dice, Sample
from wellbeing.backends.local.packed_pass import Model
from wellbeing.backends.local.prefill import Prefill, Written

# A reply's cache is kept from this length on. A shorter one is a rating, which no turn follows.
TOKENS_WORTH_KEEPING = 24


class SharedRoute:
    """It keeps its last prompts and their long replies, for the next turn to build on."""

    def __init__(self, model: Model, leading: Sequence[int]) -> None:
        self._model, self._leading = model, leading
        self._last: Prefill | None = None

    def __call__(
        self,
        prompts: Sequence[Tokens],
        samples: Sequence[Sample],
        stops: Collection[int],
        written: Sequence[list[int]],
    ) -> Tensor:
        """Append each sample's tokens to its list, and return each prompt's first-token logits."""
        # Reading uses the last prefill up, so it must not be kept if that is interrupted.
        earlier, self._last = self._last, None
        self._last = prefill = Prefill(self._model, prompts, earlier)
        if samples:
            _write(prefill, samples, Dice(samples, self._leading), list(stops), written)
        return prefill.logits


def _write(
    prefill: Prefill,
    samples: Sequence[Sample],
    dice: Dice,
    stops: list[int],
    written: Sequence[list[int]],
) -> None:
    limits = np.array([sample.max_tokens for sample in samples])
    continuation = None
    live = np.arange(len(samples))
    rows = np.array([sample.prompt for sample in samples])
    logits = prefill.logits
    for step in count():
        tokens = dice.draw(logits, rows, live, step)
        for sample, token in zip(live.tolist(), tokens.tolist(), strict=True):
            written[sample].append(token)
        going_on = ~np.isin(tokens, stops) & (limits[live] > step + 1)
        if continuation and step >= TOKENS_WORTH_KEEPING:
            for row, sample in dict(zip(rows[~going_on], live[~going_on], strict=True)).items():
                prompt = prefill.tree.prompts[samples[sample].prompt]
                # The last token was drawn but never read.
                read = tuple(written[sample][-step - 1 : -1])
                prefill.written.append(Written(prompt, read, continuation.cache_of(row)))
        if not going_on.any():
            break
        live = live[going_on]
        # Samples whose text so far is equal go on as one row.
        vocabulary = logits.shape[-1]
        texts, rows = np.unique((rows * vocabulary + tokens)[going_on], return_inverse=True)
        # Laying the prompts out is a copy, which replies of one token never need.
        continuation = continuation or Continuation(Context(prefill, len(live)), limits.max() - 1)
        logits = continuation.step(*map(torch.from_numpy, np.divmod(texts, vocabulary)))
