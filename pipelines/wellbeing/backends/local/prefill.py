"""Reading a group of prompts, each shared token once."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention

from wellbeing.backends.chat_tokens import Tokens
from wellbeing.backends.local.packed_pass import Attention, Model, packed_pass
from wellbeing.backends.local.partial_attention import KeysValues, hiding, padded, prefers_products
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
    path: (
        Tensor  # Where the prompt's tokens lie in the tree, up to the last of these, then padding.
    )
    _masks: dict[int | None, Tensor] = field(default_factory=dict)

    def mask(self, window: int | None, like: Tensor) -> Tensor:
        if window not in self._masks:
            age = self.positions[:, None] - torch.arange(len(self.path))
            self._masks[window] = hiding((age < 0) | (age >= (window or len(self.path))), like)
        return self._masks[window]


class Written(NamedTuple):
    """Tokens that were written after a prompt, and their own [heads, tokens, size] cache."""

    prompt: Tokens
    tokens: Tokens
    cache: list[KeysValues]


class Prefill:
    """Each prompt's next-token logits, and per layer the tree's [heads, tokens, size] cache.

    What an `earlier` prefill has read, such as a conversation's last turn, is taken over from it,
    along with what was `written` after it. That empties its cache.

    Keys are cached less their layer's `origin`, which no softmax notices. Some models' keys share
    a large part, which would leave a score in half precision no digits for the rest.
    """

    def __init__(
        self, model: Model, prompts: Sequence[Tokens], earlier: "Prefill | None" = None
    ) -> None:
        self.model = model
        self.tree = pack(prompts)
        self.cache: list[KeysValues] = []
        self.origins: list[Tensor] = earlier.origins if earlier else []
        self.written: list[Written] = []
        unread = np.ones(len(self.tree.tokens), dtype=bool)
        if earlier:
            unread[self._take_over(earlier)] = False
            while earlier.written:
                unread[self._take_written(earlier.written.pop())] = False
        ends, end_of_prompt = np.unique([p[-1] for p in self.tree.paths], return_inverse=True)
        unread[ends] = True
        passes = self._split(np.flatnonzero(unread), TOKENS_PER_PASS)
        self.logits = torch.cat([self._read(places, ends) for places in passes])[end_of_prompt]

    def _take_over(self, earlier: "Prefill") -> Indices:
        """A layer at a time, so that there are never two whole caches."""
        sources = self.tree.places_in(earlier.tree)
        known = np.flatnonzero(sources >= 0)
        to, of = (torch.from_numpy(x).to(self.model.device) for x in (known, sources[known]))
        while earlier.cache:
            layer = earlier.cache.pop(0)
            for new, old in zip(self._add_layer(layer), layer, strict=True):
                new.index_copy_(1, to, old.index_select(1, of))
        return known

    def _take_written(self, written: Written) -> Indices:
        """As far as a prompt repeats it, since a template may trim it or its tokens may differ."""
        places = self.tree.path_along(written.prompt + written.tokens)[len(written.prompt) :]
        index = torch.from_numpy(places).to(self.model.device)
        for layer, kept in zip(self.cache, written.cache, strict=True):
            for whole, part in zip(layer, kept, strict=True):
                whole.index_copy_(1, index, part[:, : len(places)])
        return places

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
                length = int(positions[end - 1]) + 1
                seen = pad(path[:length], (0, padded(length, self.model) - length))
                of_prompt.append(_Stretch(slice(start, end), positions[start:end], seen))
            yield of_prompt

    def _split(self, items: Indices, most: Mapping[str, int]) -> list[Indices]:
        size = most.get(self.model.device.type, most["other"])
        return np.array_split(items, math.ceil(len(items) / size))

    def _attend(self, places: Tensor, stretches: list[list[_Stretch]], layer: Attention) -> Tensor:
        if layer.layer == len(self.origins):
            self.origins.append(layer.keys.mean(dim=1, keepdim=True))
        fresh = KeysValues(layer.keys - self.origins[layer.layer], layer.values)
        cache = self.cache[layer.layer] if layer.layer < len(self.cache) else self._add_layer(fresh)
        for whole, part in zip(cache, fresh, strict=True):
            whole.index_copy_(1, places, part)
        # The query heads of one key head go together, so that no key is copied for them.
        queries = layer.queries.unflatten(0, (len(layer.keys), -1))
        output: Tensor = queries.new_empty(
            queries.shape[2], *queries.shape[:2], layer.values.shape[-1]
        )
        attend = _by_products if prefers_products(queries) else _by_fused_kernel
        for of_prompt in stretches:
            gathered = [x.index_select(1, of_prompt[-1].path) for x in cache]
            for stretch in of_prompt:
                seen = KeysValues(*(x[:, : len(stretch.path)] for x in gathered))
                attended = attend(queries[:, :, stretch.in_pass], seen, stretch, layer)
                output[stretch.in_pass] = attended.permute(2, 0, 1, 3)
        return output.flatten(1, 2).transpose(0, 1)


def _by_fused_kernel(
    queries: Tensor, seen: KeysValues, stretch: _Stretch, layer: Attention
) -> Tensor:
    keys, values = (x[:, None].expand(*queries.shape[:2], -1, -1) for x in seen)
    mask = stretch.mask(layer.window, queries)
    return scaled_dot_product_attention(queries, keys, values, attn_mask=mask, scale=layer.scale)


def _by_products(queries: Tensor, seen: KeysValues, stretch: _Stretch, layer: Attention) -> Tensor:
    by_head = queries.shape[1:3]
    scores = torch.bmm((queries * layer.scale).flatten(1, 2), seen.keys.mT)
    # Without a window, nothing before the stretch is hidden.
    first = 0 if layer.window else int(stretch.positions[0])
    scores.unflatten(1, by_head)[..., first:].add_(stretch.mask(layer.window, queries)[:, first:])
    mixed: Tensor = torch.bmm(scores.softmax(dim=-1), seen.values)
    return mixed.view(*queries.shape[:3], -1)
