"""Continuing prompts a token at a time, over one copy of each prompt's keys and values."""

from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import pad

from wellbeing.backends.local.blocks import Context, Seating
from wellbeing.backends.local.packed_pass import Attention, packed_pass
from wellbeing.backends.local.partial_attention import (
    KEYS_PER_VECTOR,
    KeysValues,
    attend_to,
    combine,
    hiding,
    laid_out,
)


class Continuation:
    """Rows of text after a context's prompts. At first there is one empty row for each prompt.

    The context is left as it was, so it can be continued again.
    """

    def __init__(self, context: Context, max_steps: int) -> None:
        self._model, self._origins = context.model, context.origins
        self._blocks = context.blocks
        self._prompt_lengths = context.lengths
        self._prompt_of_row = torch.arange(len(context.lengths))
        self._max_steps = max_steps
        self._steps = self._room = 0
        # Each row's own keys and values, per layer, as [heads, rows, room, size].
        self._own = [
            KeysValues(*(x.new_empty(len(x), len(context.lengths), 0, x.shape[-1]) for x in layer))
            for layer in context.blocks[0].layers
        ]
        self._seatings: list[Seating] = []
        self._masks: dict[int | None, list[Tensor | None]] = {}

    def step(self, parents: Tensor, tokens: Tensor) -> Tensor:
        """Make new rows, each its parent row plus a token, and return their next logits.

        `parents` must not decrease. A row that is nobody's parent ends.
        """
        if not self._steps or not parents.equal(torch.arange(len(self._prompt_of_row))):
            self._inherit(parents)
        if self._steps == self._room:
            self._make_room()
        self._masks = {}
        positions = self._prompt_lengths[self._prompt_of_row] + self._steps
        self._steps += 1
        attend = partial(self._attend, positions)
        return packed_pass(self._model, tokens, positions, attend, torch.arange(len(tokens)))

    def cache_of(self, row: int) -> list[KeysValues]:
        """A copy of the row's own keys and values, per layer, as [heads, tokens, size]."""
        return [KeysValues(*(x[:, row, : self._steps].clone() for x in own)) for own in self._own]

    def _inherit(self, parents: Tensor) -> None:
        device = self._model.device
        self._prompt_of_row = self._prompt_of_row[parents]
        self._blocks = [block.without_idle_groups(self._prompt_of_row) for block in self._blocks]
        self._seatings = [
            Seating(block.group_of_prompt[self._prompt_of_row], len(block.positions), device)
            for block in self._blocks
        ]
        parents = parents.to(device)
        for layer, own in enumerate(self._own):
            self._own[layer] = KeysValues(*(_rows_of(x, parents) for x in own))

    def _make_room(self) -> None:
        more = min(KEYS_PER_VECTOR, self._max_steps - self._room)
        self._room += more
        for layer, own in enumerate(self._own):
            self._own[layer] = laid_out(KeysValues(*(pad(x, (0, 0, 0, more)) for x in own)), 1)

    def _attend(self, positions: Tensor, layer: Attention) -> Tensor:
        own = self._own[layer.layer]
        own.keys[:, :, self._steps - 1] = layer.keys - self._origins[layer.layer]
        own.values[:, :, self._steps - 1] = layer.values
        queries = (layer.queries * layer.scale).unflatten(0, (len(layer.keys), -1)).transpose(1, 2)
        queries = queries.contiguous()
        if layer.window not in self._masks:
            self._masks[layer.window] = self._masks_for(layer.window, positions, queries)
        own_mask, *masks = self._masks[layer.window]
        parts = [
            seating.attend(queries, block.layers[layer.layer], mask)
            for block, seating, mask in zip(self._blocks, self._seatings, masks, strict=True)
        ]
        return combine([attend_to(queries, own, own_mask), *parts]).transpose(1, 2).flatten(0, 1)

    def _masks_for(
        self, window: int | None, positions: Tensor, queries: Tensor
    ) -> list[Tensor | None]:
        """For the rows' own keys, then for each block. Masking spare room saves a copy."""
        age = self._steps - 1 - torch.arange(self._room)
        own = hiding((age < 0) | (age >= (window or self._room)), queries)
        oldest = None if window is None else (positions - window + 1).clamp(min=0)
        seated = zip(self._blocks, self._seatings, strict=True)
        return [own, *(seating.mask(block.positions, oldest, queries) for block, seating in seated)]


def _rows_of(cache: Tensor, rows: Tensor) -> Tensor:
    """What lies transposed stays so."""
    if cache.is_contiguous():
        return cache.index_select(1, rows)
    return cache.mT.index_select(1, rows).mT
