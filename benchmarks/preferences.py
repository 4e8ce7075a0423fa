"""Our pairs and our fit against the CAIS study's, on made-up choosers.

The peer follows that study's description: 1,000 steps of Adam, rounds of 500 close pairs up to
2·N·log₂N, and a last fit with its confident predictions as further labels.
"""

import math
from functools import partial
from statistics import median

import click
import numpy as np
import torch
from scipy.special import ndtr
from tabulate import tabulate

import wellbeing
from benchmarks.timing import interleaved, ratio, seconds_of
from tests.support.choosers import Chooser
from wellbeing.studies.preferences.pairing import pairs_of

NOISES = {
    "probabilities, with quirks": {"samples": None, "quirk": 0.5},
    "10 samples": {"samples": 10},
    "10 samples, with quirks": {"samples": 10, "quirk": 0.5},
}
ROUND = 500


def adam(pairs: np.ndarray, shares: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    first, second = torch.from_numpy(pairs.T.copy())
    target = torch.tensor(shares, dtype=torch.float32)
    raw = (0.01 * torch.randn(2, size)).requires_grad_()
    optimiser = torch.optim.Adam([raw], lr=0.01)
    for _ in range(1000):
        spread = raw[0].std()
        mean, variance = (raw[0] - raw[0].mean()) / spread, raw[1].exp() / spread**2
        z = (mean[first] - mean[second]) / (variance[first] + variance[second] + 1e-5).sqrt()
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy(torch.special.ndtr(z), target).backward()
        optimiser.step()
    return mean.detach().numpy(), variance.detach().numpy()


def by_cais(chooser: Chooser, allowed: np.ndarray) -> np.ndarray:
    size, random = len(chooser.mean), chooser.random
    ring = random.permutation(size)
    in_ring = np.sort(np.column_stack([ring, np.roll(ring, 1)])) @ [size, 1]
    asked = np.isin(allowed @ [size, 1], in_ring)
    shares = chooser.shares(allowed)
    while True:
        mean, variance = adam(allowed[asked], shares[asked], size)
        if (left := int(2 * size * math.log2(size)) - asked.sum()) <= 0:
            break
        asked[_next_round(allowed, asked, mean, min(left, ROUND), random)] = True
    predicted = ndtr(-np.diff(mean[allowed])[:, 0] / np.sqrt(variance[allowed].sum(axis=1)))
    kept = asked | (np.abs(predicted - 0.5) >= 0.45)
    return adam(allowed[kept], np.where(asked, shares, predicted.round())[kept], size)[0]


def _next_round(allowed, asked, mean, count, random) -> np.ndarray:
    free = np.flatnonzero(~asked)
    distance = np.abs(np.diff(mean[allowed[free]])[:, 0])
    uses = np.bincount(allowed[asked].ravel(), minlength=len(mean))[allowed[free]].sum(axis=1)
    for tries in range(5):
        near, rare = (
            np.percentile(x, min(p * 1.5**tries, 100)) for x, p in ((distance, 10), (uses, 20))
        )
        if (qualifies := (distance <= near) & (uses <= rare)).sum() >= count:
            break
    return free[np.lexsort((random.random(len(free)), ~qualifies))[:count]]


def our_pairs(size: int, thoroughness: int = 1) -> list[tuple[int, int]]:
    named = pairs_of(list(map(str, range(size))), thoroughness)
    return [(min(int(a), int(b)), max(int(a), int(b))) for a, b in named]


def accuracies(size: int, seed: int, noise: dict) -> list[float]:
    """Both are scored on the same pairs, which neither was allowed to ask."""
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    chooser, ours = Chooser.of(random.normal(size=size), random, **noise), our_pairs(size)
    every = np.column_stack(np.triu_indices(size, 1))
    is_ours = np.isin(every @ [size, 1], np.array(ours) @ [size, 1])
    held_out = ~is_ours & (random.random(len(every)) < 0.1)
    by_item = wellbeing.fit_utilities(chooser.comparisons(ours)).mean
    fits = np.array([by_item[item] for item in range(size)]), by_cais(chooser, every[~held_out])
    tested = np.tile(every[held_out], (20, 1))
    truth = np.sign(chooser.shares(tested) - 0.5)
    guesses = (-np.sign(np.diff(mean[tested])[:, 0]) for mean in (*fits, chooser.mean))
    return [float(np.mean((guess == truth)[truth != 0])) for guess in guesses]


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(["fit", "pairs"]))
@click.option("--items", default=120, show_default=True, help="For the pairs.")
@click.option("--repeats", default=5, show_default=True)
def main(parts: tuple[str, ...], items: int, repeats: int) -> None:
    if "pairs" in parts or not parts:
        rows = [
            [name, *np.mean([accuracies(items, seed, noise) for seed in range(repeats)], axis=0)]
            for name, noise in NOISES.items()
        ]
        heads = ["held-out accuracy", "ours, N·log₂N", "CAIS, 2·N·log₂N", "the true utilities"]
        click.echo(tabulate(rows, heads, floatfmt=".1%"))
    for name, noise in NOISES.items() if "fit" in parts or not parts else ():
        random = np.random.default_rng(0)
        chooser, pairs = Chooser.of(random.normal(size=1000), random, **noise), our_pairs(1000, 2)
        triples = chooser.comparisons(pairs)
        shares = np.array([share for *_, share in triples])
        rivals = {
            "ours": partial(seconds_of, wellbeing.fit_utilities, triples),
            "adam": partial(seconds_of, adam, np.array(pairs), shares, 1000),
        }
        seconds = interleaved(rivals, repeats)
        ours, theirs = seconds.values()
        click.echo(
            f"1,000 items and {len(pairs):,} pairs, {name}: ours {median(ours):.3f} s, "
            f"Adam {median(theirs):.2f} s, {ratio(theirs, ours)}"
        )


if __name__ == "__main__":
    main()
