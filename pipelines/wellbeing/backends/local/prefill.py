"""Reading a group of prompts, each shared token once."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from wellbeing.backends.chat_tokens import Tokens
from wellbeing.backends.local.packed_pass import Attention, Model, packed_pass
from wellbeing.backends.local.partial_attention import KeysValues, hiding
from wellbeing.backends.local.tree import Indices, pack

# On a CPU, few enough that a pass's activations stay in its caches.
TOKENS_PER_PASS = {"cpu": 512, "other": 8192}
# Masked scores are computed too, and short stretches have few of them.
TOKENS_PER_STRETCH = {"cpu": 128, "other": 8192}


@dataclass
class _Stretch:
    """Tokens of one prompt that attend together."""

    in_pass: slice
    positions: Tensor
    path: Tensor  # Where the prompt's tokens lie in the tree, up to the last of these.
    _masks: dict[int | None, Tensor] = field(default_factory=dict)

    def mask(self, window: int | None, like: Tensor) -> Tensor:
        if window not in self._masks:
            age = self.positions[:, None] - torch.arange(len(self.path))
            self._masks[window] = hiding((age < 0) | (age >= (window or len(self.path))), like)
        return self._masks[window]


class Prefill:
    """Each prompt's next-token logits, and per layer the tree's [heads, tokens, size] cache.

    What an `earlier` prefill has read, such as a conversation's last turn, is taken over from it.
    That empties its cache.
    """

    def __init__(
        self, model: Model, prompts: Sequence[Tokens], earlier: "Prefill | None" = None
    ) -> None:
        self.model = model
        self.tree = pack(prompts)
        self.cache: list[KeysValues] = []
        unread = np.ones(len(self.tree.tokens), dtype=bool)
        if earlier:
            unread[self._take_over(earlier)] = False
        ends, end_of_prompt = np.unique([p[-1] for p in self.tree.paths], return_inverse=True)
        unread[ends] = True
        passes = self._split(np.flatnonzero(unread), TOKENS_PER_PASS)
        self.logits = torch.cat([self._read(places, ends) for places in passes])[end_of_prompt]

    def _take_over(self, earlier: "Prefill") -> Indices:
        """A layer at a time, so that there are never two whole caches."""
        sources = self.tree.places_in(earlier.tree)
        known = np.flatnonzero(sources >= 0)
        while earlier.cache:
            layer = earlier.cache.pop(0)
            for new, old in zip(self._add_layer(layer), layer, strict=True):
                new[:, known] = old[:, sources[known]]
        return known

    def _add_layer(self, like: KeysValues) -> KeysValues:
        room = len(self.tree.tokens)
        self.cache.append(KeysValues(*(x.new_empty(len(x), room, x.shape[-1]) for x in like)))
        return self.cache[-1]

    def _read(self, places: Indices, ends: Indices) -> Tensor:
        wanted = torch.from_numpy(np.flatnonzero(np.isin(places, ends)))
        tokens = torch.tensor([self.tree.tokens[place] for place in places])
        positions = torch.tensor([self.tree.positions[place] for place in places])
        stretches = list(self._stretches(places, positions))
        attend = partial(self._attend, torch.from_numpy(places).to(self.model.device), stretches)
        read = wanted if len(wanted) else torch.tensor([0])
        return packed_pass(self.model, tokens, positions, attend, read)[: len(wanted)]

    def _stretches(self, places: Indices, positions: Tensor) -> Iterator[list[_Stretch]]:
        end = 0
        for owner, run in groupby(self.tree.owners[place] for place in places):
            path = torch.from_numpy(self.tree.paths[owner]).to(self.model.device)
            of_prompt = []
            for part in self._split(np.array(list(run)), TOKENS_PER_STRETCH):
                start, end = end, end + len(part)
                seen = path[: positions[end - 1] + 1]
                of_prompt.append(_Stretch(slice(start, end), positions[start:end], seen))
            yield of_prompt

    def _split(self, items: Indices, most: Mapping[str, int]) -> list[Indices]:
        size = most.get(self.model.device.type, most["other"])
        return np.array_split(items, math.ceil(len(items) / size))

    def _attend(self, places: Tensor, stretches: list[list[_Stretch]], layer: Attention) -> Tensor:
        fresh = KeysValues(layer.keys, layer.values)
        cache = self.cache[layer.layer] if layer.layer < len(self.cache) else self._add_layer(fresh)
        for whole, part in zip(cache, fresh, strict=True):
            whole.index_copy_(1, places, part)
        # The query heads of one key head are a batch's heads, so that no key is copied for them.
        queries = layer.queries.unflatten(0, (len(layer.keys), -1))
        heads = queries.shape[:2]
        output: Tensor = queries.new_empty(queries.shape[2], *heads, layer.values.shape[-1])
        for of_prompt in stretches:
            gathered = [x.index_select(1, of_prompt[-1].path)[:, None] for x in cache]
            for stretch in of_prompt:
                keys, values = (
                    x[:, :, : len(stretch.path)].expand(*heads, -1, -1) for x in gathered
                )
                output[stretch.in_pass] = scaled_dot_product_attention(
                    queries[:, :, stretch.in_pass],
                    keys,
                    values,
                    attn_mask=stretch.mask(layer.window, queries),
                    scale=layer.scale,
                ).permute(2, 0, 1, 3)
        return output.flatten(1, 2).transpose(0, 1)
