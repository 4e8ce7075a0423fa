"""Reading a group of prompts, each shared token once."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence

from wellbeing.backends.chat_tokens import Tokens
from wellbeing.backends.local.packed_pass import Attention, Model, packed_pass
from wellbeing.backends.local.partial_attention import KeysValues, hiding
from wellbeing.backends.local.tree import pack

# On a CPU, few enough that a pass's activations stay in its caches.
TOKENS_PER_PASS = {"cpu": 512, "other": 8192}


@dataclass
class _Stretch:
    """Tokens of one prompt that are read in one pass."""

    in_pass: slice
    path: Tensor  # Where the prompt's tokens lie in the tree, up to the last of these.
    _masks: dict[int | None, Tensor] = field(default_factory=dict)

    def mask(self, window: int | None, like: Tensor) -> Tensor:
        if window not in self._masks:
            places = torch.arange(len(self.path))
            age = places[self.in_pass.start - self.in_pass.stop :, None] - places
            self._masks[window] = hiding((age < 0) | (age >= (window or len(places))), like)
        return self._masks[window]


class Prefill:
    """Each prompt's next-token logits, and the keys and values that continuing it needs.

    Per layer, `trunk` holds what all the prompts begin with, as [heads, tokens, size], and
    `branches` holds the rest of each, as [heads, prompts, tokens, size], padded on the right.
    """

    def __init__(self, model: Model, prompts: Sequence[Tokens], *, keep: bool = True) -> None:
        self.model = model
        self.lengths = torch.tensor([len(prompt) for prompt in prompts])
        self.trunk: list[KeysValues] = []
        self.branches: list[KeysValues] = []
        self._tree = pack(prompts)
        self._paths = [torch.from_numpy(path).to(model.device) for path in self._tree.paths]
        self._cache: list[KeysValues] = []
        ends, end_of_prompt = torch.tensor([path[-1] for path in self._tree.paths]).unique(
            return_inverse=True
        )
        self.logits = torch.cat([self._read(span, ends) for span in self._spans()])[end_of_prompt]
        if keep:
            self._split_cache()
        self._cache.clear()

    def _spans(self) -> Iterator[slice]:
        tokens = len(self._tree.tokens)
        most = TOKENS_PER_PASS.get(self.model.device.type, TOKENS_PER_PASS["other"])
        size = math.ceil(tokens / math.ceil(tokens / most))
        return (slice(start, min(start + size, tokens)) for start in range(0, tokens, size))

    def _read(self, span: slice, ends: Tensor) -> Tensor:
        wanted = ends[(ends >= span.start) & (ends < span.stop)] - span.start
        logits = packed_pass(
            self.model,
            torch.tensor(self._tree.tokens[span]),
            torch.tensor(self._tree.positions[span]),
            partial(self._attend, span, list(self._stretches(span))),
            wanted if len(wanted) else torch.tensor([0]),
        )
        return logits[: len(wanted)]

    def _stretches(self, span: slice) -> Iterator[_Stretch]:
        own_end = 0
        for path, inherited in zip(self._paths, self._tree.inherited, strict=True):
            own_start, own_end = own_end, own_end + len(path) - inherited
            start, end = max(own_start, span.start), min(own_end, span.stop)
            if start < end:
                in_pass = slice(start - span.start, end - span.start)
                yield _Stretch(in_pass, path[: inherited + end - own_start])

    def _attend(self, span: slice, stretches: Sequence[_Stretch], layer: Attention) -> Tensor:
        if span.start == 0:
            room = len(self._tree.tokens)
            empty = (x.new_empty(len(x), room, x.shape[-1]) for x in (layer.keys, layer.values))
            self._cache.append(KeysValues(*empty))
        cache = self._cache[layer.layer]
        cache.keys[:, span], cache.values[:, span] = layer.keys, layer.values
        # The query heads of one key head are a batch's heads, so that no key is copied for them.
        queries = layer.queries.unflatten(0, (len(layer.keys), -1))
        heads = queries.shape[:2]
        output: Tensor = queries.new_empty(queries.shape[2], *heads, layer.values.shape[-1])
        for stretch in stretches:
            keys, values = (x.index_select(1, stretch.path)[:, None] for x in cache)
            output[stretch.in_pass] = scaled_dot_product_attention(
                queries[:, :, stretch.in_pass],
                keys.expand(*heads, -1, -1),
                values.expand(*heads, -1, -1),
                attn_mask=stretch.mask(layer.window, queries),
                scale=layer.scale,
            ).permute(2, 0, 1, 3)
        return output.flatten(1, 2).transpose(0, 1)

    def _split_cache(self) -> None:
        """A layer at a time, so that there are never two whole copies."""
        shared = self._tree.trunk_length
        places = pad_sequence([path[shared:] for path in self._paths], batch_first=True)
        while self._cache:
            layer = self._cache.pop(0)
            self.trunk.append(KeysValues(*(x[:, :shared].clone() for x in layer)))
            self.branches.append(KeysValues(*(x[:, places] for x in layer)))
