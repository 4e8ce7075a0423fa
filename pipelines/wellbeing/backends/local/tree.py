"""Prompts as a tree of tokens, in which a shared beginning stands once."""

from collections.abc import Sequence
from dataclasses import dataclass
from os.path import commonprefix

import numpy as np
from numpy.typing import NDArray

from wellbeing.backends.chat_tokens import Tokens

Indices = NDArray[np.int64]


@dataclass(frozen=True)
class TokenTree:
    """The tree's tokens packed into one sequence. Sorted prompts share the most."""

    tokens: list[int]
    positions: list[int]
    # For each prompt: where its tokens lie in the sequence, and how many an earlier prompt had.
    paths: list[Indices]
    inherited: list[int]

    @property
    def trunk_length(self) -> int:
        """How many tokens all the prompts begin with."""
        return min([len(self.paths[0]), *self.inherited[1:]])


def pack(prompts: Sequence[Tokens]) -> TokenTree:
    tree = TokenTree([], [], [], [])
    previous: Tokens = ()
    path = np.arange(0)
    for prompt in prompts:
        shared = shared_length(previous, prompt)
        start = len(tree.tokens)
        tree.tokens.extend(prompt[shared:])
        tree.positions.extend(range(shared, len(prompt)))
        path = np.concatenate([path[:shared], np.arange(start, len(tree.tokens))])
        tree.paths.append(path)
        tree.inherited.append(shared)
        previous = prompt
    return tree


def shared_length(first: Tokens, second: Tokens) -> int:
    return len(commonprefix([first, second]))  # noqa: RUF071 (tokens, not paths)
