"""Continuing prompts a token at a time, over one copy of each prompt's keys and values."""

import torch
from torch import Tensor

from wellbeing.backends.local.packed_pass import Attention, packed_pass
from wellbeing.backends.local.prefill import KeysValues, Prefill

TOKENS_RESERVED_AT_ONCE = 64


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
        self._masks: dict[int | None, Tensor] = {}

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
        own = KeysValues(*(x[:, :, : self._steps] for x in own))

        # [key heads, rows, query heads per key head, size]
        queries = (layer.queries * layer.scale).unflatten(0, (len(layer.keys), -1)).transpose(1, 2)
        queries = queries.contiguous()
        scores = [
            _with_trunk(queries, trunk.keys.mT),
            self._with_branches(queries, branch.keys.mT),
            queries @ own.keys.mT,
        ]
        weights = torch.cat(scores, dim=-1).add_(self._mask(layer.window, queries.dtype))
        weights = weights.softmax(dim=-1)
        on_trunk, on_branch, on_own = weights.split([part.shape[-1] for part in scores], dim=-1)
        output = _with_trunk(on_trunk, trunk.values)
        output += self._with_branches(on_branch, branch.values)
        output += on_own @ own.values
        return output.transpose(1, 2).flatten(0, 1)

    def _with_branches(self, rows: Tensor, branches: Tensor) -> Tensor:
        heads, prompts = branches.shape[:2]
        seated = rows.index_select(1, self._row_in_seat)
        seats, group, size = seated.shape[1:]
        product = seated.view(heads, prompts, seats // prompts * group, size) @ branches
        product = product.view(heads, seats, group, product.shape[-1])
        return product.index_select(1, self._seat_of_row)

    def _mask(self, window: int | None, dtype: torch.dtype) -> Tensor:
        """Hides each row's padding, and what has slid out of its window."""
        if window not in self._masks:
            length = self._prompt_lengths[self._prompt_of_row, None]
            in_prompt = torch.arange(self._trunk[0].keys.shape[1] + self._branches[0].keys.shape[2])
            # Tokens back from the newest, with padding set beyond it.
            age = torch.cat(
                [
                    torch.where(in_prompt < length, length + self._steps - 1 - in_prompt, -1),
                    torch.arange(self._steps).flip(0).expand(len(length), -1),
                ],
                dim=1,
            )
            hidden = age < 0 if window is None else (age < 0) | (age >= window)
            mask = torch.where(hidden, -torch.inf, 0.0)[:, None]
            self._masks[window] = mask.to(self._device, dtype)
        return self._masks[window]


def _with_trunk(rows: Tensor, trunk: Tensor) -> Tensor:
    return (rows.flatten(1, 2) @ trunk).view(*rows.shape[:3], trunk.shape[-1])
