"""Continuing prompts a token at a time, over one copy of each prompt's keys and values."""

from functools import partial

import torch
from torch import Tensor

from wellbeing.backends.local.blocks import Context, Seating
from wellbeing.backends.local.packed_pass import Attention, packed_pass
from wellbeing.backends.local.partial_attention import KeysValues, combine

TOKENS_RESERVED_AT_ONCE = 64


class Continuation:
    """Rows of text after a context's prompts. At first there is one empty row for each prompt.

    The context is left as it was, so it can be continued again.
    """

    def __init__(self, context: Context, max_steps: int) -> None:
        self._model = context.model
        self._blocks = context.blocks
        self._prompt_lengths = context.lengths
        self._prompt_of_row = self._slot_of_row = torch.arange(len(context.lengths))
        self._max_steps = max_steps
        self._steps = 0
        # Each row's own keys and values, per layer, as [heads, slots, tokens, size].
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
        self._inherit(parents)
        self._blocks = [block.without_idle_groups(self._prompt_of_row) for block in self._blocks]
        device = self._model.device
        self._seatings = [
            Seating(block.group_of_prompt[self._prompt_of_row], len(block.positions), device)
            for block in self._blocks
        ]
        self._masks = {}
        positions = self._prompt_lengths[self._prompt_of_row] + self._steps
        self._steps += 1
        in_slots = Seating(self._slot_of_row, self._own[0].keys.shape[1], device)
        attend = partial(self._attend, positions, self._slot_of_row.to(device), in_slots)
        return packed_pass(self._model, tokens, positions, attend, torch.arange(len(tokens)))

    def _inherit(self, parents: Tensor) -> None:
        """Rows stay in their slots until one forks, a quarter have ended, or room runs out."""
        self._prompt_of_row = self._prompt_of_row[parents]
        self._slot_of_row = self._slot_of_row[parents]
        _, slots, room, _ = self._own[0].keys.shape
        if len(parents.unique()) == len(parents) > slots * 3 // 4 and self._steps < room:
            return
        room = min(self._steps + TOKENS_RESERVED_AT_ONCE, self._max_steps)
        sources = self._slot_of_row.to(self._model.device)
        for layer, old in enumerate(self._own):
            keys, values = (x.new_empty(len(x), len(parents), room, x.shape[-1]) for x in old)
            new = KeysValues(keys.view(keys.mT.shape).mT, values)
            for source, target in zip(old, new, strict=True):
                target[:, :, : self._steps] = source[:, sources, : self._steps]
            self._own[layer] = new
        self._slot_of_row = torch.arange(len(parents))

    def _attend(
        self, positions: Tensor, slots: Tensor, in_slots: Seating, layer: Attention
    ) -> Tensor:
        own = self._own[layer.layer]
        own.keys[:, slots, self._steps - 1] = layer.keys
        own.values[:, slots, self._steps - 1] = layer.values
        first = 0 if layer.window is None else max(0, self._steps - layer.window)
        own = KeysValues(*(x[:, :, first : self._steps] for x in own))

        queries = (layer.queries * layer.scale).unflatten(0, (len(layer.keys), -1)).transpose(1, 2)
        queries = queries.contiguous()
        seated = list(zip(self._blocks, self._seatings, strict=True))
        if layer.window not in self._masks:
            oldest = None if layer.window is None else (positions - layer.window + 1).clamp(min=0)
            self._masks[layer.window] = [s.mask(b.positions, oldest, queries) for b, s in seated]
        parts = [
            seating.attend(queries, block.layers[layer.layer], mask)
            for (block, seating), mask in zip(seated, self._masks[layer.window], strict=True)
        ]
        return combine([in_slots.attend(queries, own, None), *parts]).transpose(1, 2).flatten(0, 1)
