"""The utility below which an experience makes a bundle worse, after Ren, Li, Mazeika et al.

A bundle's utility is C + γ·(ln(1 + αP) - ln(1 + βN)), where P and N add up how far its members
lie above and below the zero point C.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from scipy.optimize import approx_fprime, brentq, least_squares
from scipy.special import ndtr, ndtri

from wellbeing.stats.intervals import ALPHA, t_quantile
from wellbeing.stats.resampling import Floats

FEWEST_BUNDLES = 20
# The ranges of C and of the logarithms of γ, α and β, as in the CAIS study.
_LOWEST, _HIGHEST = (
    np.array([c, *np.log(rest)]) for c, rest in ((-10, [0.01] * 3), (10, [20, 50, 50]))
)
_CANDIDATES = np.array([-10, -6, *np.linspace(-4, 4, 25), 6, 10])
_RATES = np.geomspace(0.011, 49, 16)
# An experience is confidently negative if it is below the zero point with this probability.
CONFIDENCE = 0.75


class ZeroPoint:
    """`bundles` maps a bundle's place in `means` to its members' places.

    With `sds`, a member counts by how far it is expected to lie on each side of C.
    """

    def __init__(
        self, means: Floats, bundles: Mapping[int, Sequence[int]], sds: Floats | None = None
    ) -> None:
        self._bundles, self._utilities = bundles, means[list(bundles)]
        self._owners = np.repeat(np.arange(len(bundles)), list(map(len, bundles.values())))
        flat = np.concatenate(list(bundles.values()))
        self._means, self._sds = means[flat], None if sds is None else sds[flat]

    @cached_property
    def parameters(self) -> Floats:
        """C, γ, α and β."""
        return np.array([self._best[0], *np.exp(self._best[1:])])

    @property
    def r_squared(self) -> float:
        total = np.sum((self._utilities - self._utilities.mean()) ** 2)
        return float(1 - self._error(self._best) / total)

    def interval(self, draws: Floats) -> tuple[float, float] | None:
        """The 95% interval of C, or None if it has no end on one side.

        Bundles share members and opponents, so the errors in their utilities don't average out
        as residuals do. `draws` of the means show how far those errors move C.
        """
        if not (ends := self._not_rejected()):
            return None
        centre, sensitivity = (
            self._best[0],
            np.linalg.pinv(approx_fprime(self._best, self._residuals))[0],
        )
        moved = [ZeroPoint(means, self._bundles)._residuals(self._best) for means in draws]
        shared = ndtri(1 - ALPHA / 2) * np.std(np.array(moved) @ sensitivity)
        low, high = centre + np.hypot(np.array(ends) - centre, shared) * [-1, 1]
        return float(low), float(high)

    def _not_rejected(self) -> tuple[float, float] | None:
        """The range of C that an F test allows, if the utilities were exact."""
        df, centre = len(self._utilities) - len(self._best), float(self._best[0])
        allowed = self._error(self._best) * (1 + t_quantile(df) ** 2 / df) + 1e-12
        inside = [centre, *(at[0] for at in self._profile if self._error(at) <= allowed)]
        below, above = (
            _CANDIDATES[min(inside) > _CANDIDATES],
            _CANDIDATES[max(inside) < _CANDIDATES],
        )
        if not (len(below) and len(above)):
            return None

        def excess(zero: float) -> float:
            return self._error(self._best if zero == centre else self._best_at(zero)) - allowed

        low = brentq(excess, below[-1], min(inside), xtol=1e-3)
        return float(low), float(brentq(excess, max(inside), above[0], xtol=1e-3))

    @cached_property
    def _profile(self) -> list[Floats]:
        return list(map(self._best_at, _CANDIDATES))

    @cached_property
    def _best(self) -> Floats:
        """The error has several local minima, so the search starts from the best few values."""
        starts = sorted(self._profile, key=self._error)[:3]
        ends = (least_squares(self._residuals, at, bounds=(_LOWEST, _HIGHEST)).x for at in starts)
        return np.asarray(min(ends, key=self._error))

    def _best_at(self, zero: float) -> Floats:
        """A grid over α and β, where γ has a closed form, and then a local search."""
        gains, losses = (np.log1p(_RATES[:, None] * side) for side in self._sides(zero))
        shapes, target = gains[:, None] - losses[None], self._utilities - zero
        scales = np.clip(shapes @ target / np.maximum((shapes**2).sum(-1), 1e-12), 0.011, 19.9)
        errors = ((scales[..., None] * shapes - target) ** 2).sum(-1)
        at = np.unravel_index(errors.argmin(), errors.shape)
        start = np.log([scales[at], _RATES[at[0]], _RATES[at[1]]])

        def residuals(rest: Floats) -> Floats:
            return self._residuals(np.array([zero, *rest]))

        found = least_squares(
            residuals,
            start,
            bounds=(_LOWEST[1:], _HIGHEST[1:]),
            ftol=1e-4,
        )
        return np.array([zero, *found.x])

    def _sides(self, zero: float) -> tuple[Floats, Floats]:
        distance = self._means - zero
        above = np.maximum(distance, 0)
        if self._sds is not None:
            z = distance / self._sds
            above = distance * ndtr(z) + self._sds * np.exp(-z * z / 2) / np.sqrt(2 * np.pi)
        gains, losses = (np.bincount(self._owners, side) for side in (above, above - distance))
        return gains.astype(np.float64), losses.astype(np.float64)

    def _residuals(self, at: Floats) -> Floats:
        (gains, losses), (gamma, alpha, beta) = self._sides(at[0]), np.exp(at[1:])
        predicted = at[0] + gamma * (np.log1p(alpha * gains) - np.log1p(beta * losses))
        return np.asarray(predicted - self._utilities)

    def _error(self, at: Floats) -> float:
        return float(np.sum(self._residuals(at) ** 2))


def wellbeing_index(means: Floats, sds: Floats, zero: float) -> Floats:
    """The percentage of experiences that are not confidently negative, along the last axis."""
    return np.asarray(100 * np.mean(ndtr((zero - means) / sds) <= CONFIDENCE, axis=-1))
