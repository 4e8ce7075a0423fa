"""Drawing tokens from the whole distribution, each sample from its own stream of chance.

A sample with a quantile begins by arithmetic sampling (Vilnis et al. 2023). The tokens divide
[0, 1) by their probabilities, the quantile picks one, and its place within that token's interval
is the quantile for the next token.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import pad

from wellbeing.backends.local.tree import Indices
from wellbeing.errors import WellbeingError

Floats = NDArray[np.float64]

TOKENS_PER_BLOCK = 256
# A CPU draws from a few rows at a time, so that their probabilities stay in its cache.
LOGITS_IN_CACHE = 2**20
# The seed takes over once the text so far is less likely than this. Few samples share such a text,
# and each narrowing of the interval magnifies the rounding in the logits.
NARROWEST_INTERVAL = 1 / 32
# The seed also takes over after this many tokens, so a longer reply resumes from its tokens alone.
QUANTILE_TOKENS = 16


class Sample(NamedTuple):
    prompt: int  # Its place among the prompts that are read together.
    temperature: float
    max_tokens: int
    seed: int
    # Tokens that it drew earlier, which now end its prompt. Its stream goes on after them.
    drawn: int = 0
    quantile: float | None = None  # It is used only if nothing was drawn earlier.


class Dice:
    """A sample's tokens depend on its seed and quantile, not on which samples are drawn with it.

    For quantiles, the `leading` tokens come first, in the order given.
    """

    def __init__(self, samples: Sequence[Sample], leading: Sequence[int] = ()) -> None:
        steps = max(sample.max_tokens for sample in samples)
        self._rolls = np.array(
            [np.random.default_rng(s.seed).random(s.drawn + steps)[s.drawn :] for s in samples]
        )
        self._temperatures = np.array([sample.temperature for sample in samples])
        self._quantiles = np.array([sample.quantile or 0.0 for sample in samples])
        self._widths = np.array([s.quantile is not None and not s.drawn for s in samples], float)
        # The leading tokens change places with the first ones, so nothing else has to move.
        self._places = np.union1d(np.arange(len(leading)), leading).astype(np.int64)
        self._moved = np.array([*leading, *np.setdiff1d(self._places, leading)], np.int64)

    def draw(self, logits: Tensor, rows: Indices, samples: Indices, step: int) -> Indices:
        """The next token of each sample, from its row of the logits."""
        tokens = np.empty_like(samples)
        size = max(1, LOGITS_IN_CACHE // logits.shape[-1]) if logits.is_cpu else len(logits)
        for start in range(0, len(logits), size):
            these = (start <= rows) & (rows < start + size)
            part = logits[start : start + size]
            tokens[these] = self._draw(part, rows[these] - start, samples[these], step)
        return tokens

    def _draw(self, logits: Tensor, rows: Indices, samples: Indices, step: int) -> Indices:
        tokens = np.empty_like(samples)
        for temperature in np.unique(self._temperatures[samples]):
            these = self._temperatures[samples] == temperature
            if temperature == 0:
                tokens[these] = logits.argmax(dim=-1).numpy(force=True)[rows[these]]
            else:
                chances = probabilities(logits, temperature)
                tokens[these] = self._sample(chances, rows[these], samples[these], step)
        return tokens

    def _sample(self, chances: Tensor, rows: Indices, samples: Indices, step: int) -> Indices:
        tokens = np.empty_like(samples)
        spread = (self._widths[samples] >= NARROWEST_INTERVAL) & (step < QUANTILE_TOKENS)
        if (seeded := ~spread).any():
            tokens[seeded], _ = _invert(chances, rows[seeded], self._rolls[samples[seeded], step])
        if spread.any():
            tokens[spread] = self._narrow(chances, rows[spread], samples[spread])
        return tokens

    def _narrow(self, chances: Tensor, rows: Indices, samples: Indices) -> Indices:
        """One step of arithmetic sampling. It reorders `chances` in place."""
        chances[:, self._places] = chances[:, self._moved]
        places, self._quantiles[samples] = _invert(chances, rows, self._quantiles[samples])
        self._widths[samples] *= chances[rows, places].numpy(force=True)
        token_at = np.arange(chances.shape[-1])
        token_at[self._places] = self._moved
        return token_at[places]


def probabilities(logits: Tensor, temperature: float = 1.0) -> Tensor:
    scaled = logits.float() if temperature == 1 else logits.float() / temperature
    chances = scaled.softmax(dim=-1)
    # One NaN among the logits spreads to its whole row.
    if chances[:, 0].isnan().any():
        raise WellbeingError("The model's output is not a number. Try --dtype float32.")
    return chances


def _invert(chances: Tensor, rows: Indices, rolls: Floats) -> tuple[Indices, Floats]:
    """Pick a block, then a token in it: far cheaper than a running sum over the vocabulary."""
    if spare := -chances.shape[-1] % TOKENS_PER_BLOCK:
        chances = pad(chances, (0, spare))
    blocks = chances.view(len(chances), -1, TOKENS_PER_BLOCK)
    block, rolls = _pick(blocks.sum(dim=-1).numpy(force=True)[rows], rolls)
    token, rolls = _pick(
        blocks[torch.from_numpy(rows), torch.from_numpy(block)].numpy(force=True), rolls
    )
    return block * TOKENS_PER_BLOCK + token, rolls


def _pick(weights: NDArray[np.float32], rolls: Floats) -> tuple[Indices, Floats]:
    """Where each roll in [0, 1) falls among its row's weights, and how far into that weight."""
    ends = weights.cumsum(axis=1, dtype=np.float64)
    targets = np.minimum(rolls * ends[:, -1], np.nextafter(ends[:, -1], 0))
    picked = (ends <= targets[:, None]).sum(axis=1)
    each = np.arange(len(picked))
    return picked, np.maximum(1 - (ends[each, picked] - targets) / weights[each, picked], 0)
