"""Cutting prompts into tiers: what all of them share, what a group shares, and the rest of each.

A tier is a padded block with a row for each group, so that one product serves all its groups.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wellbeing.backends.local.tree import Indices

# A middle tier costs a product in every layer of every step, so it must save more than a little.
WORTHWHILE_SHARE = 0.8


class Tier(NamedTuple):
    group_of_prompt: Indices
    # For each group: its first prompt, and the positions that the tier holds of it.
    firsts: Indices
    starts: Indices
    ends: Indices

    @property
    def width(self) -> int:
        return int((self.ends - self.starts).max())


def cut_into_tiers(lengths: Sequence[int], inherited: Sequence[int]) -> list[Tier]:
    sizes, shared = np.array(lengths), np.array(inherited)
    every = np.arange(len(sizes))
    plain = _nested(sizes, shared, [every[:1], every])
    grouped = (
        _nested(sizes, shared, [every[:1], np.flatnonzero(shared < least), every])
        for least in set(inherited) - {0}
    )
    best = min(grouped, key=padded_size, default=plain)
    return best if padded_size(best) < WORTHWHILE_SHARE * padded_size(plain) else plain


def padded_size(tiers: Sequence[Tier]) -> int:
    return sum(len(tier.firsts) * tier.width for tier in tiers)


def _nested(lengths: Indices, shared: Indices, groupings: Sequence[Indices]) -> list[Tier]:
    """A grouping is the first prompt of each group. Each one splits the groups before it."""
    tiers, held = [], np.zeros_like(lengths)
    for firsts in groupings:
        common = shared.copy()
        common[firsts] = lengths[firsts]
        ends = np.minimum.reduceat(common, firsts)
        group_of_prompt = firsts.searchsorted(np.arange(len(lengths)), side="right") - 1
        tiers.append(Tier(group_of_prompt, firsts, held[firsts], ends))
        held = ends[group_of_prompt]
    return [tier for tier in tiers if tier.width]
