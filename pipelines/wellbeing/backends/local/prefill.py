"""Reading a group of prompts in one pass, each shared token once."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence

from wellbeing.backends.chat_tokens import Tokens
from wellbeing.backends.local.packed_pass import Attention, Model, packed_pass
from wellbeing.backends.local.partial_attention import KeysValues
from wellbeing.backends.local.tree import pack


class Prefill:
    """Each prompt's next-token logits, and the keys and values that continuing it needs.

    Per layer, `trunk` holds what all the prompts begin with, as [heads, tokens, size], and
    `branches` holds the rest of each, as [heads, prompts, tokens, size], padded on the right.
    """

    def __init__(self, model: Model, prompts: Sequence[Tokens], *, keep: bool = True) -> None:
        tree = pack(prompts)
        self.model = model
        self.lengths = torch.tensor([len(prompt) for prompt in prompts])
        self.trunk: list[KeysValues] = []
        self.branches: list[KeysValues] = []
        self._keep = keep
        self._inherited = tree.inherited
        self._paths = [torch.from_numpy(path).to(model.device) for path in tree.paths]
        self._trunk_length = tree.trunk_length
        self._branch_places = pad_sequence(
            [path[tree.trunk_length :] for path in self._paths], batch_first=True
        )
        ends = torch.tensor([path[-1] for path in tree.paths])
        self.logits = packed_pass(
            model, torch.tensor(tree.tokens), torch.tensor(tree.positions), self._attend, ends
        )

    def _attend(self, layer: Attention) -> Tensor:
        if self._keep:
            both = layer.keys, layer.values
            self.trunk.append(KeysValues(*(x[:, : self._trunk_length].clone() for x in both)))
            self.branches.append(KeysValues(*(x[:, self._branch_places] for x in both)))
        # The query heads of one key head are a batch's heads, so that no key is copied for them.
        queries = layer.queries.unflatten(0, (len(layer.keys), -1))
        output: Tensor = queries.new_empty(
            queries.shape[2], *queries.shape[:2], layer.values.shape[-1]
        )
        start = 0
        for path, inherited in zip(self._paths, self._inherited, strict=True):
            if new := len(path) - inherited:
                keys, values = (
                    x.index_select(1, path)[:, None].expand(*queries.shape[:2], -1, -1)
                    for x in (layer.keys, layer.values)
                )
                mask = _visible(inherited, len(path), layer.window, path.device)
                output[start : start + new] = scaled_dot_product_attention(
                    queries[:, :, start : start + new],
                    keys,
                    values,
                    attn_mask=mask,
                    is_causal=mask is None,
                    scale=layer.scale,
                ).permute(2, 0, 1, 3)
                start += new
        return output.flatten(1, 2).transpose(0, 1)


def _visible(first: int, end: int, window: int | None, device: torch.device) -> Tensor | None:
    """What a path's tokens from `first` on may see; None where that is plain causal attention."""
    if first == 0 and (window is None or end <= window):
        return None
    visible = torch.ones(end - first, end, dtype=torch.bool, device=device).tril(first)
    return visible if window is None else visible.triu(first - window + 1)
