"""Prompts as a tree of tokens, in which a shared beginning stands once."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap
from os.path import commonprefix

import numpy as np
from numpy.typing import NDArray

from wellbeing.backends.chat_tokens import Tokens

Indices = NDArray[np.int64]


@dataclass(frozen=True)
class TokenTree:
    """The tree's tokens packed into one sequence. Sorted prompts share the most."""

    prompts: Sequence[Tokens]
    tokens: list[int]
    positions: list[int]
    owners: list[int]  # The first prompt that has each token.
    # For each prompt: where its tokens lie in the sequence, and how many an earlier prompt had.
    paths: list[Indices]
    inherited: list[int]

    def places_in(self, other: "TokenTree") -> Indices:
        """Where each token lies in another tree of sorted prompts, or -1."""
        places = np.full(len(self.tokens), -1)
        for prompt, path in zip(self.prompts, self.paths, strict=True):
            known = other.path_along(prompt)
            places[path[: len(known)]] = known
        return places

    def path_along(self, text: Tokens) -> Indices:
        """Where a text's first tokens lie, as far as one of the sorted prompts has them."""
        after = bisect(self.prompts, text)
        neighbours = range(max(after - 1, 0), min(after + 1, len(self.prompts)))
        paths = (self.paths[n][: shared_length(text, self.prompts[n])] for n in neighbours)
        return max(paths, key=len)


def pack(prompts: Sequence[Tokens]) -> TokenTree:
    tree = TokenTree(prompts, [], [], [], [], inherited_lengths(prompts))
    path = np.arange(0)
    for owner, (prompt, shared) in enumerate(zip(prompts, tree.inherited, strict=True)):
        start = len(tree.tokens)
        tree.tokens.extend(prompt[shared:])
        tree.positions.extend(range(shared, len(prompt)))
        tree.owners.extend([owner] * (len(prompt) - shared))
        path = np.concatenate([path[:shared], np.arange(start, len(tree.tokens))])
        tree.paths.append(path)
    return tree


def inherited_lengths(prompts: Sequence[Tokens]) -> list[int]:
    """How many tokens each prompt shares with the one before it."""
    return list(starmap(shared_length, pairwise([(), *prompts])))


def shared_length(first: Tokens, second: Tokens) -> int:
    return len(commonprefix([first, second]))  # noqa: RUF071 (tokens, not paths)
