"""Tests of simulated draws against a prediction, valid at every number of draws.

A tally holds a few sums, and tallies of one prediction add, so memory does not grow with the draws. Each
p-value is two-sided and comes from an exact law or a proved bound, never from the central limit theorem:
if the prediction is right, P(p_value <= a) <= a. An impossible prediction has p-value 0.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

_LEVELS = np.array([0.001, 0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 0.999])


@dataclass(frozen=True)
class Estimate:
    predicted: float
    value: float
    standard_error: float
    p_value: float

    @property
    def z_score(self) -> float | None:
        return (self.value - self.predicted) / self.standard_error if self.standard_error > 0 else None


@dataclass(frozen=True)
class Tally(ABC):
    draws: int
    total: Any
    _SUMS: ClassVar[tuple[str, ...]] = ("draws", "total")

    def __add__(self, other: Self) -> Self:
        return replace(self, **{name: getattr(self, name) + getattr(other, name) for name in self._SUMS})

    @abstractmethod
    def estimate(self) -> Estimate: ...


@dataclass(frozen=True)
class Frequency(Tally):
    """How often an event happens: the exact binomial test."""

    probability: float

    @classmethod
    def of(cls, happened: NDArray[Any], probability: Any) -> Self:
        return cls(happened.size, int(np.count_nonzero(happened)), float(probability))

    def estimate(self) -> Estimate:
        hits, draws, chance = self.total, self.draws, self.probability
        p_value = _two_sided(stats.binom.cdf(hits, draws, chance), stats.binom.sf(hits - 1, draws, chance))
        return Estimate(chance, hits / draws, _root(chance * (1 - chance) / draws), p_value)


@dataclass(frozen=True)
class CalibratedFrequency(Tally):
    """How often a draw is below the `rank`-th least of `pilot` other draws of its law, with no tie there.

    Every order of all the draws is equally likely, so the count has an exact law, the beta-binomial.
    """

    rank: int
    pilot: int

    @classmethod
    def of(cls, happened: NDArray[Any], rank: int, pilot: int) -> Self:
        return cls(happened.size, int(np.count_nonzero(happened)), rank, pilot)

    def estimate(self) -> Estimate:
        def pilots_among_least(count: int) -> Any:
            return stats.hypergeom(self.pilot + self.draws, self.pilot, count)

        at_most = pilots_among_least(self.rank + self.total).sf(self.rank - 1)
        at_least = pilots_among_least(self.rank + self.total - 1).cdf(self.rank - 1) if self.total else 1
        chance = self.rank / (self.pilot + 1)
        variance = chance * (1 - chance) * (self.pilot + 1 + self.draws) / (self.draws * (self.pilot + 2))
        return Estimate(chance, self.total / self.draws, _root(variance), _two_sided(at_most, at_least))


@dataclass(frozen=True)
class NormalLaw(Tally):
    """The distribution function at eleven quantiles of a normal law. The worst of them is reported."""

    @classmethod
    def of(cls, values: NDArray[Any], mean: Any, variance: Any) -> Self:
        quantiles = float(mean) + _root(float(variance)) * special.ndtri(_LEVELS)
        return cls(values.size, np.array([np.count_nonzero(values <= quantile) for quantile in quantiles]))

    def estimate(self) -> Estimate:
        each = [
            Frequency(self.draws, int(hits), float(level)).estimate()
            for hits, level in zip(self.total, _LEVELS, strict=True)
        ]
        worst = min(each, key=lambda estimate: estimate.p_value)
        return replace(worst, p_value=min(1, len(each) * worst.p_value))


@dataclass(frozen=True)
class _Moments(Tally):
    """Sums of draws and their squares. They are taken about `centre`, so that little cancels."""

    squares: float
    centre: float
    _SUMS: ClassVar[tuple[str, ...]] = ("draws", "total", "squares")

    @staticmethod
    def _sums(values: NDArray[Any], centre: Any) -> tuple[int, float, float, float]:
        offsets = values.ravel() - float(centre)
        return offsets.size, float(offsets.sum()), float(offsets @ offsets), float(centre)

    def __add__(self, other: Self) -> Self:
        shift = other.centre - self.centre
        total = other.total + other.draws * shift
        return super().__add__(
            replace(other, total=total, squares=other.squares + shift * (other.total + total))
        )

    @property
    def _mean(self) -> float:
        return float(self.centre + self.total / self.draws)

    @property
    def _variance(self) -> float:
        return float((self.squares - self.total**2 / self.draws) / (self.draws - 1))

    @property
    def _standard_error(self) -> float:
        return _root(self._variance / self.draws)


@dataclass(frozen=True)
class NormalMean(_Moments):
    """The mean of normal draws: Student's t test."""

    @classmethod
    def of(cls, values: NDArray[Any], mean: Any) -> Self:
        return cls(*cls._sums(values, mean))

    def estimate(self) -> Estimate:
        found = Estimate(self.centre, self._mean, self._standard_error, 0)
        if (score := found.z_score) is None:
            return found
        below, above = special.stdtr(self.draws - 1, [score, -score])
        return replace(found, p_value=_two_sided(below, above))


@dataclass(frozen=True)
class NormalVariance(_Moments):
    """The variance of normal draws: the exact chi-square test."""

    predicted: float

    @classmethod
    def of(cls, values: NDArray[Any], variance: Any) -> Self:
        return cls(*cls._sums(values, values.mean()), float(variance))

    def estimate(self) -> Estimate:
        return ChiSquareMean(1, self._variance, self.draws - 1, self.predicted).estimate()


@dataclass(frozen=True)
class BoundedMean(_Moments):
    """The mean of draws between two bounds, of any law: Hoeffding's bound in its relative-entropy form."""

    least: float
    greatest: float
    strays: int
    """How many draws were not between the bounds."""
    _SUMS = (*_Moments._SUMS, "strays")

    @classmethod
    def of(cls, values: NDArray[Any], mean: Any, least: float, greatest: float) -> Self:
        inside = np.count_nonzero((least <= values) & (values <= greatest))
        return cls(*cls._sums(values, mean), least, greatest, values.size - int(inside))

    def estimate(self) -> Estimate:
        found, predicted = (np.array([self._mean, self.centre]) - self.least) / (self.greatest - self.least)
        found = min(max(found, 0), 1)  # against rounding, when every draw is at a bound
        entropy = special.rel_entr(found, predicted) + special.rel_entr(1 - found, 1 - predicted)
        bound = 0 if self.strays else math.exp(-self.draws * entropy)
        return Estimate(self.centre, self._mean, self._standard_error, _two_sided(bound, bound))


@dataclass(frozen=True)
class ChiSquareMean(Tally):
    """The mean of draws that are each a multiple of a chi-square variable. Their sum is one too."""

    degrees: int
    predicted: float

    @classmethod
    def of(cls, values: NDArray[Any], mean: Any, degrees: int) -> Self:
        return cls(values.size, float(values.sum()), degrees, float(mean))

    def estimate(self) -> Estimate:
        degrees, found = self.draws * self.degrees, self.total / self.draws
        if not self.predicted > 0:
            return Estimate(self.predicted, found, abs(found) * math.sqrt(2 / degrees), 0)
        statistic = degrees * found / self.predicted
        p_value = _two_sided(special.chdtr(degrees, statistic), special.chdtrc(degrees, statistic))
        return Estimate(self.predicted, found, self.predicted * math.sqrt(2 / degrees), p_value)


def _two_sided(below: Any, above: Any) -> float:
    return float(np.nan_to_num(np.minimum(1, 2 * np.minimum(below, above))))


def _root(variance: float) -> float:
    return math.sqrt(variance) if variance > 0 else 0
