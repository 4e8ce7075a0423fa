"""Made-up choosers with planted utilities."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr


@dataclass(frozen=True)
class Chooser:
    """`quirk` is how far each pair strays from the utilities, on the probit scale."""

    mean: np.ndarray
    sd: np.ndarray
    random: np.random.Generator
    samples: int | None = 10
    quirk: float = 0

    @classmethod
    def of(cls, means: np.ndarray, random: np.random.Generator, **settings):
        scaled = (means - means.mean()) / means.std(ddof=1)
        return cls(scaled, random.lognormal(np.log(0.45), 0.3, len(means)), random, **settings)

    def shares(self, pairs) -> np.ndarray:
        first, second = np.asarray(pairs).T
        z = (self.mean[first] - self.mean[second]) / np.hypot(self.sd[first], self.sd[second])
        chances = ndtr(z + self.quirk * self.random.normal(size=len(z)))
        return (
            self.random.binomial(self.samples, chances) / self.samples if self.samples else chances
        )

    def comparisons(self, pairs) -> list[tuple[int, int, float]]:
        return [
            (a, b, share) for (a, b), share in zip(pairs, self.shares(pairs).tolist(), strict=True)
        ]


def bundle_utility(members, zero: float, gamma=1.6, alpha=0.8, beta=1.2) -> float:
    distances = np.asarray(members) - zero
    gains, losses = distances[distances > 0].sum(), -distances[distances < 0].sum()
    return zero + gamma * (np.log1p(alpha * gains) - np.log1p(beta * losses))
