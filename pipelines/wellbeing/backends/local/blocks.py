"""Keys and values in padded blocks, and attention by rows that each belong to a block's group."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from wellbeing.backends.local.partial_attention import (
    KeysValues,
    Partial,
    attend_to,
    hiding,
    laid_out,
    padded,
)
from wellbeing.backends.local.prefill import Prefill
from wellbeing.backends.local.tiers import Tier, cut_into_tiers


@dataclass(frozen=True)
class Block:
    """A tier's cache, per layer, as [heads, groups, tokens, size]."""

    layers: Sequence[KeysValues]
    group_of_prompt: Tensor
    positions: Tensor  # [groups, tokens], with -1 for padding.

    def without_idle_groups(self, prompt_of_row: Tensor) -> Self:
        """Every step reads the whole block, so copying out the live groups soon pays."""
        live = self.group_of_prompt[prompt_of_row].unique()
        if len(live) > len(self.positions) * 3 // 4:
            return self
        longest = max(1, int((self.positions[live] >= 0).sum(dim=1).max()))
        width = padded(longest, self.layers[0].keys)
        kept = (KeysValues(*(x[:, live, :width] for x in layer)) for layer in self.layers)
        renumbered = torch.searchsorted(live, self.group_of_prompt)
        return type(self)(
            [laid_out(layer, len(prompt_of_row) / len(live)) for layer in kept],
            renumbered,
            self.positions[live, :width],
        )


class Context:
    """Prompts that have been read, laid out to be continued in about this many rows."""

    def __init__(self, prefill: Prefill, rows: int = 1) -> None:
        lengths = [len(prompt) for prompt in prefill.tree.prompts]
        self.model, self.origins = prefill.model, prefill.origins
        self.lengths = torch.tensor(lengths)
        tiers = cut_into_tiers(lengths, prefill.tree.inherited)
        self.blocks = [_block(prefill, tier, rows) for tier in tiers]


class Seating:
    """Rows seated in a [groups, seats] grid, so that one product serves every group."""

    def __init__(self, group_of_row: Tensor, groups: int, device: torch.device) -> None:
        rows = torch.arange(len(group_of_row))
        seat = rows - torch.searchsorted(group_of_row, group_of_row)
        seats = int(seat.max()) + 1
        seat_of_row = group_of_row * seats + seat
        row_in_seat = rows.new_zeros(groups * seats)
        row_in_seat[seat_of_row] = rows
        self._groups, self._full = groups, len(rows) == len(row_in_seat)
        self._seat_of_row, self._row_in_seat = seat_of_row.to(device), row_in_seat.to(device)

    def mask(self, positions: Tensor, oldest: Tensor | None, queries: Tensor) -> Tensor | None:
        """Hides padding, and positions before the oldest in each row's window."""
        hidden = positions[:, None] < 0
        if oldest is not None:
            by_query = oldest[self._row_in_seat.cpu()].repeat_interleave(queries.shape[2])
            hidden = positions[:, None] < by_query.view(self._groups, -1, 1)
        return hiding(hidden, queries) if hidden.any() else None

    def attend(self, queries: Tensor, block: KeysValues, mask: Tensor | None) -> Partial:
        """Queries are [key heads, rows, query heads per key head, size]."""
        heads, _, alike, size = queries.shape
        seated = queries if self._full else queries.index_select(1, self._row_in_seat)
        found = attend_to(seated.view(heads, self._groups, -1, size), block, mask)
        by_seat = (x.reshape(heads, -1, alike, x.shape[-1]) for x in found)
        return Partial(
            *(x if self._full else x.index_select(1, self._seat_of_row) for x in by_seat)
        )


def _block(prefill: Prefill, tier: Tier, rows: int) -> Block:
    positions = tier.starts[:, None] + np.arange(padded(tier.width, prefill.cache[0].keys))
    positions[positions >= tier.ends[:, None]] = -1
    paths = (prefill.tree.paths[first] for first in tier.firsts)
    places = np.concatenate([path[row] for path, row in zip(paths, positions, strict=True)])
    index = torch.from_numpy(places).to(prefill.model.device)
    layers = (
        KeysValues(*(x.index_select(1, index).unflatten(1, positions.shape) for x in layer))
        for layer in prefill.cache
    )
    group_of_prompt = torch.from_numpy(tier.group_of_prompt)
    return Block(
        [laid_out(layer, rows / len(positions)) for layer in layers],
        group_of_prompt,
        torch.from_numpy(positions),
    )
