"""Utilities for named items, from comparisons between them."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wellbeing.errors import UsageError, WellbeingError
from wellbeing.stats.intervals import t_quantile
from wellbeing.stats.resampling import Floats, generator_for
from wellbeing.stats.thurstone import Fit, Pairs, fit_thurstone

DRAWS, FOLDS = 500, 10


@dataclass(frozen=True)
class Utilities:
    """`mean`, `sd` and `interval` map each item to its figure.

    The means are centred and have a standard deviation of 1. `sd` is how far an item's utility
    varies from one choice to the next, and `interval` is the 95% interval of its mean.
    """

    items: list[Any]
    pairs: Pairs
    fit: Fit

    def __repr__(self) -> str:
        return f"<Utilities of {len(self.items)} items, from {len(self.pairs.share)} comparisons>"

    @cached_property
    def mean(self) -> dict[Any, float]:
        return dict(zip(self.items, self.fit.mean.tolist(), strict=True))

    @cached_property
    def sd(self) -> dict[Any, float]:
        return dict(zip(self.items, self.fit.sd.tolist(), strict=True))

    @cached_property
    def interval(self) -> dict[Any, tuple[float, float]]:
        errors = self.draws[0].std(axis=0).tolist()
        margins = (t_quantile(max(n - 1, 1)) * e for n, e in zip(self.counts, errors, strict=True))
        return {
            item: (mean - margin, mean + margin)
            for (item, mean), margin in zip(self.mean.items(), margins, strict=True)
        }

    @cached_property
    def counts(self) -> list[int]:
        """How many comparisons each item is in."""
        return list(map(int, np.bincount(np.concatenate(self.pairs[:2]))))

    @cached_property
    def draws(self) -> tuple[Floats, Floats]:
        return self.fit.draws(DRAWS, generator_for("utilities"))

    @cached_property
    def held_out(self) -> tuple[int, int]:
        """How many pairs a fit without them predicts rightly, and how many have a winner."""
        pairs = self.pairs
        folds = generator_for("folds").permutation(len(pairs.share)) % FOLDS
        right = 0
        for fold in np.unique(folds):
            first, second, share, _ = pairs.where(folds == fold)
            predicted = fit_thurstone(pairs.where(folds != fold)).predict(first, second)
            right += int(np.sum((predicted - 0.5) * (share - 0.5) > 0))
        return right, int(np.sum(pairs.share != 0.5))


def fit_utilities(comparisons: Iterable[Sequence[Any]]) -> Utilities:
    """Fit Thurstonian utilities to (first, second, share preferring first) triples.

    A share of None or NaN is a comparison that got no answer, and is left out.
    """
    items, pairs = numbered(comparisons)
    if not len(pairs.share) or np.all(pairs.share == 0.5):
        raise WellbeingError("No comparison has a winner, so there are no utilities.")
    if (groups := pairs.groups()).any():
        raise WellbeingError(
            f"No chain of comparisons links {items[0]!r} with {items[groups.argmax()]!r}, so their "
            "utilities can't be put on one scale. Compare them, or fit each group apart."
        )
    fit = fit_thurstone(pairs)
    if not fit.mean.any():
        raise WellbeingError("The comparisons cancel each other out, so there are no utilities.")
    return Utilities(items, pairs, fit)


def numbered(comparisons: Iterable[Sequence[Any]]) -> tuple[list[Hashable], Pairs]:
    """The items that have an answered comparison, and those comparisons by the items' places."""
    # Iterating over a DataFrame would give the names of its columns.
    frame = getattr(comparisons, "itertuples", None)
    rows = list(frame(index=False) if frame else comparisons)
    places: dict[Hashable, int] = {}
    first, second, shares = [], [], []
    for number, row in enumerate(rows, 1):
        try:
            one, other, given = row
            if given is None or (share := float(given)) != share:
                continue
            if one == other or not 0 <= share <= 1:
                raise ValueError
            first.append(places.setdefault(one, len(places)))
            second.append(places.setdefault(other, len(places)))
        except (TypeError, ValueError):
            raise UsageError(
                f"Comparison {number} is {row!r:.100}. Give two different items, and the share "
                "from 0 to 1 that preferred the first."
            ) from None
        shares.append(share)
    ends = np.array([first, second], dtype=np.intp)
    return list(places), Pairs(ends[0], ends[1], np.array(shares), len(places))
