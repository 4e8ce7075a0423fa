"""Continuing prompts a token at a time, over one copy of each prompt's keys and values."""

from typing import NamedTuple

import torch
from torch import Tensor

from wellbeing.backends.local.packed_pass import Attention, packed_pass
from wellbeing.backends.local.partial_attention import (
    KeysValues,
    Partial,
    attend_to,
    combine,
    hiding,
)
from wellbeing.backends.local.prefill import Prefill

TOKENS_RESERVED_AT_ONCE = 64


class _Masks(NamedTuple):
    trunk: Tensor | None  # Per row.
    branches: Tensor | None  # Per prompt.


class Continuation:
    """Rows of text after a prefill's prompts. At first there is one empty row for each prompt.

    The prefill is left as it was, so it can be continued again.
    """

    def __init__(self, prefill: Prefill, max_steps: int) -> None:
        self._model = prefill.model
        self._device = prefill.model.device
        self._trunk = prefill.trunk
        self._branches = list(prefill.branches)
        self._prompt_lengths = prefill.lengths
        self._prompt_of_row = torch.arange(len(prefill.lengths))
        self._max_steps = max_steps
        self._steps = 0
        # Each row's own keys and values, per layer, as [heads, rows, tokens, size].
        self._own = [
            KeysValues(*(x.new_empty(len(x), len(prefill.lengths), 0, x.shape[-1]) for x in layer))
            for layer in prefill.trunk
        ]
        self._masks: dict[int | None, _Masks] = {}

    def step(self, parents: Tensor, tokens: Tensor) -> Tensor:
        """Make new rows, each its parent row plus a token, and return their next logits.

        `parents` must not decrease. A row that is nobody's parent ends.
        """
        self._inherit(parents)
        self._drop_finished_prompts()
        self._seat_rows()
        positions = self._prompt_lengths[self._prompt_of_row] + self._steps
        self._steps += 1
        self._masks = {}
        return packed_pass(self._model, tokens, positions, self._attend, torch.arange(len(tokens)))

    def _inherit(self, parents: Tensor) -> None:
        unchanged = torch.equal(parents, torch.arange(len(self._prompt_of_row)))
        if unchanged and self._steps < self._own[0].keys.shape[2]:
            return
        self._prompt_of_row = self._prompt_of_row[parents]
        capacity = min(self._steps + TOKENS_RESERVED_AT_ONCE, self._max_steps)
        parents = parents.to(self._device)
        for layer, old in enumerate(self._own):
            new = [x.new_empty(len(x), len(parents), capacity, x.shape[-1]) for x in old]
            for source, target in zip(old, new, strict=True):
                target[:, :, : self._steps] = source[:, :, : self._steps].index_select(1, parents)
            self._own[layer] = KeysValues(*new)

    def _drop_finished_prompts(self) -> None:
        """Every step reads all the branches, so copying out the live ones soon pays."""
        live, renumbered = self._prompt_of_row.unique(return_inverse=True)
        if len(live) > len(self._prompt_lengths) // 2:
            return
        self._prompt_of_row, self._prompt_lengths = renumbered, self._prompt_lengths[live]
        longest = int(self._prompt_lengths.max()) - self._trunk[0].keys.shape[1]
        for layer, old in enumerate(self._branches):
            self._branches[layer] = KeysValues(*(x[:, live.to(x.device), :longest] for x in old))

    def _seat_rows(self) -> None:
        """Seat the rows in a [prompts, seats] grid, so that one product serves every branch."""
        rows = torch.arange(len(self._prompt_of_row))
        seat = rows - torch.searchsorted(self._prompt_of_row, self._prompt_of_row)
        seats = int(seat.max()) + 1
        seat_of_row = self._prompt_of_row * seats + seat
        row_in_seat = rows.new_zeros(len(self._prompt_lengths) * seats)
        row_in_seat[seat_of_row] = rows
        self._seat_of_row = seat_of_row.to(self._device)
        self._row_in_seat = row_in_seat.to(self._device)

    def _attend(self, layer: Attention) -> Tensor:
        trunk, branch, own = (
            part[layer.layer] for part in (self._trunk, self._branches, self._own)
        )
        own.keys[:, :, self._steps - 1] = layer.keys
        own.values[:, :, self._steps - 1] = layer.values
        oldest = 0 if layer.window is None else max(0, self._steps - layer.window)
        own = KeysValues(*(x[:, :, oldest : self._steps] for x in own))

        # [key heads, rows, query heads per key head, size]
        queries = (layer.queries * layer.scale).unflatten(0, (len(layer.keys), -1)).transpose(1, 2)
        queries = queries.contiguous()
        if layer.window not in self._masks:
            self._masks[layer.window] = self._make_masks(layer.window, queries)
        masks = self._masks[layer.window]
        parts = [attend_to(queries, own, None)]
        if trunk.keys.numel():
            on_trunk = attend_to(queries.flatten(1, 2), trunk, masks.trunk)
            parts.append(Partial(*(x.unflatten(1, queries.shape[1:3]) for x in on_trunk)))
        if branch.keys.numel():
            parts.append(self._attend_to_branches(queries, branch, masks.branches))
        return combine(parts).transpose(1, 2).flatten(0, 1)

    def _attend_to_branches(
        self, queries: Tensor, branches: KeysValues, mask: Tensor | None
    ) -> Partial:
        heads, _, group, size = queries.shape
        seated = queries.index_select(1, self._row_in_seat)
        found = attend_to(seated.view(heads, len(self._prompt_lengths), -1, size), branches, mask)
        by_seat = (x.view(heads, -1, group, x.shape[-1]) for x in found)
        return Partial(*(x.index_select(1, self._seat_of_row) for x in by_seat))

    def _make_masks(self, window: int | None, queries: Tensor) -> _Masks:
        """They hide each branch's padding, and what has slid out of the window."""
        trunk_length = self._trunk[0].keys.shape[1]
        places = torch.arange(trunk_length + self._branches[0].keys.shape[2])
        lengths = self._prompt_lengths[:, None]
        hidden = places >= lengths
        if window is not None:
            hidden |= places < lengths + self._steps - window
        in_trunk, in_branches = hidden[:, :trunk_length], hidden[:, None, trunk_length:]
        by_query = self._prompt_of_row.repeat_interleave(queries.shape[2])
        return _Masks(
            hiding(in_trunk[by_query], queries) if in_trunk.any() else None,
            hiding(in_branches, queries) if in_branches.any() else None,
        )
