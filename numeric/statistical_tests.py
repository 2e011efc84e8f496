"""Tests of simulated draws against a prediction, valid at every number of draws.

A tally holds a few sums, and tallies of one prediction add, so memory does not grow with the draws. Each
p-value is two-sided and comes from an exact law or a proved bound, never from the central limit theorem:
if the prediction is right, P(p_value <= a) <= a. An impossible prediction has p-value 0. No test of a mean
can do that for every law, so `BatchGaps` states what it presumes.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

from stepcheck.results.simulation import Check

_LEVELS = np.array([0.001, 0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 0.999])
_ROUNDING = 1e-9
_MOST_LOPSIDED = 0.6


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
class ContinuousLaw(Tally):
    """The distribution function at eleven quantiles of a law. The worst of them is reported."""

    @classmethod
    def of(cls, values: NDArray[Any], quantile: Callable[[NDArray[Any]], Any]) -> Self:
        return cls(values.size, np.array([np.count_nonzero(values <= cut) for cut in quantile(_LEVELS)]))

    @classmethod
    def normal(cls, values: NDArray[Any], mean: Any, variance: Any) -> Self:
        return cls.of(values, lambda levels: float(mean) + _root(float(variance)) * special.ndtri(levels))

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


@dataclass(frozen=True)
class TwoSamples(Tally):
    """Whether two samples have one law: Fisher's exact test at eleven quantiles of each of their columns."""

    others: int
    others_total: Any
    _SUMS = ("draws", "total", "others", "others_total")

    @classmethod
    def of(cls, own: NDArray[Any], others: NDArray[Any], pilot: NDArray[Any]) -> Self:
        """The quantiles are those of a third sample. Each is moved off any atom, against rounding."""
        cuts = np.quantile(pilot, _LEVELS, axis=0, method="lower")
        cuts += _ROUNDING * (1 + abs(cuts))
        first, second = (
            np.array([(rows <= cut).sum(axis=0) for cut in cuts]).ravel() for rows in (own, others)
        )
        return cls(len(own), first, len(others), second)

    def estimate(self) -> Estimate:
        both, below = self.draws + self.others, self.total + self.others_total
        errors = np.sqrt(below * (both - below) / (both * self.draws * self.others))
        found, predicted = self.total / self.draws, self.others_total / self.others
        worst = np.nan_to_num(abs(found - predicted) / errors).argmax()
        law = stats.hypergeom(both, self.draws, below[worst])
        p_value = len(below) * _two_sided(law.cdf(self.total[worst]), law.sf(self.total[worst] - 1))
        return Estimate(float(predicted[worst]), float(found[worst]), float(errors[worst]), min(1, p_value))


@dataclass(frozen=True)
class BatchGaps(Tally):
    """Two sides that are functions of means, estimated in each of many batches. The worst entry is reported.

    The p-value is the greater of two, so it is valid if either is. The sign test presumes only that a batch's
    estimate falls on either side of the truth with a chance of at most 0.6. That fails for a side such as
    (EX)², whose estimate is never below 0; there the t test of the estimate from all the batches holds.
    """

    rounds: int
    batches: int
    gaps: Any
    squares: Any
    signs: Any
    """For each forbidden sign, the number of batches in which left less right has it."""
    forbidden: tuple[int, ...]
    _SUMS = ("draws", "total", "rounds", "batches", "gaps", "squares", "signs")

    @classmethod
    def of(cls, batches: NDArray[Any], pooled: NDArray[Any], draws: int, forbidden: tuple[int, ...]) -> Self:
        """`batches` has the left and the right side, each with a row for each batch. `pooled` has one row."""
        gaps = batches[0] - batches[1]
        gaps = np.where(abs(gaps) > _ROUNDING * (1 + abs(batches).max()), gaps, 0)
        squares = ((gaps - (pooled[0] - pooled[1]) * gaps.any(axis=0)) ** 2).sum(axis=0)
        signs = np.array([(sign * gaps > 0).sum(axis=0) for sign in forbidden])
        return cls(draws, pooled, 1, len(gaps), gaps.sum(axis=0), squares, signs, forbidden)

    def estimate(self) -> Estimate:
        left, right = self.total / self.rounds
        errors = np.sqrt(self.squares / (self.batches - self.rounds) / self.batches)
        # A bias shrinks at least as the root of the number of draws. Twice what may be left is allowed for.
        bias = 2 * abs(self.gaps / self.batches - (left - right)) / ((self.batches / self.rounds) ** 0.5 - 1)
        margins = np.outer(self.forbidden, left - right) - bias
        by_size = special.stdtr(self.batches - self.rounds, -margins / np.maximum(errors, 1e-300))
        each = np.maximum(by_size, stats.binom.sf(self.signs - 1, self.batches, _MOST_LOPSIDED))
        worst = each.min(axis=0).argmin()
        p_value = min(1, float(each.size * each.min()))
        return Estimate(float(right[worst]), float(left[worst]), float(errors[worst]), p_value)


def monte_carlo_check(
    name: str, setting: str, tally: Tally, level: float, must_differ: bool = False
) -> Check:
    found = tally.estimate()
    return Check(
        name,
        setting,
        "monte carlo",
        found.predicted,
        found.value,
        passed=(found.p_value <= level) == must_differ,
        standard_error=found.standard_error,
        z_score=found.z_score,
        samples=tally.draws,
        p_value=found.p_value,
        must_differ=must_differ,
    )


def _two_sided(below: Any, above: Any) -> float:
    return float(np.nan_to_num(np.minimum(1, 2 * np.minimum(below, above))))


def _root(variance: float) -> float:
    return math.sqrt(variance) if variance > 0 else 0
