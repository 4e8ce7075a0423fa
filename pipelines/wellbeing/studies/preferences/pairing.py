"""Which bundles are made and which pairs are asked. Both follow from the names alone.

So every model gets the same ones, and a design that gains an item keeps most of its pairs.
"""

import hashlib
import json
import math
from collections.abc import Iterator, Sequence
from itertools import combinations, count, cycle, islice

# As in the CAIS study, two fifths of the bundles have two members.
BUNDLE_SIZES = (2, 3, 4, 2, 3, 4, 2, 3, 4, 2)


def pairs_of(items: Sequence[str], thoroughness: int = 1) -> list[tuple[str, str]]:
    """N·log₂N pairs for each step of thoroughness, or all of them if that is hardly more.

    They are the neighbours in several shuffled rings. That links all the items, and gives each
    the same number of pairs.
    """
    size = len(items)
    wanted = int(thoroughness * size * math.log2(max(size, 1)))
    if math.comb(size, 2) <= 2 * wanted:
        return list(combinations(sorted(items), 2))
    return list(islice(_neighbours(items), wanted))


def bundles_of(items: Sequence[str], wanted: int) -> dict[str, tuple[str, ...]]:
    """Each has no item twice, and the items are used about equally often."""
    bundles: dict[str, tuple[str, ...]] = {}
    sizes = cycle(BUNDLE_SIZES)
    for turn in range(wanted):
        ring = iter(_shuffled(items, f"bundles {turn}"))
        while len(bundles) < wanted and len(members := tuple(islice(ring, next(sizes)))) > 1:
            bundles[f"bundle-{_digest(members)[:10]}"] = members
    return bundles


def _neighbours(items: Sequence[str]) -> Iterator[tuple[str, str]]:
    seen = set()
    for turn in count():
        ring = _shuffled(items, f"pairs {turn}")
        for one, other in zip(ring, [*ring[1:], ring[0]], strict=True):
            if (pair := (min(one, other), max(one, other))) not in seen:
                seen.add(pair)
                yield pair


def _shuffled(items: Sequence[str], salt: str) -> list[str]:
    return sorted(items, key=lambda name: _digest([salt, name]))


def _digest(names: Sequence[str]) -> str:
    return hashlib.sha256(json.dumps(names).encode()).hexdigest()
