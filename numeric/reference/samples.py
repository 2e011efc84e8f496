"""Statistics of samples, straight from their definitions. A sample's rows are its observations."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import stats

from numeric.evaluation import Array
from numeric.reference.linear_algebra import inverse_forms, log_determinants
from numeric.reference.tools import Tools


def mean(sample: Array) -> Array:
    return np.asarray(np.einsum("...ij->...j", sample) / sample.shape[-2])


def scatter(*samples: Array) -> Array:
    """The sum of the samples' scatter matrices, each about its own mean."""
    deviations = [sample - mean(sample)[..., None, :] for sample in samples]
    return np.asarray(sum(rows.mT @ rows for rows in deviations))


def pooled_covariance(*samples: Array) -> Array:
    return scatter(*samples) / sum(sample.shape[-2] - 1 for sample in samples)


def plug_in_log_ratio(tools: Tools, first: Array, second: Array, points: Array) -> Array:
    """The log ratio of the normal densities that are fitted to one pair of samples."""
    pooled = pooled_covariance(first, second)
    own, other = (tools.log_density(points, mean(sample), pooled) for sample in (first, second))
    return np.asarray(own - other)


@dataclass(frozen=True)
class Totals:
    """Two samples as their sufficient statistics: the sum of each, and the scatter within both.

    `log_likelihood_ratio` and `plug_in` are for a batch of them in double precision.
    """

    sizes: tuple[int, int]
    sums: tuple[Array, Array]
    within: Array
    """The scatter of each sample about its own mean."""

    @classmethod
    def of(cls, first: Array, second: Array) -> Totals:
        sums = first.sum(axis=-2), second.sum(axis=-2)
        return cls((first.shape[-2], second.shape[-2]), sums, scatter(first, second))

    @property
    def means(self) -> tuple[Array, Array]:
        return self.sums[0] / self.sizes[0], self.sums[1] / self.sizes[1]

    @property
    def total(self) -> Array:
        """The scatter of both about their common mean."""
        both = self.sums[0] + self.sums[1]
        return self._regrouped([*self.sums, both], [*self.means, -both / sum(self.sizes)])

    @property
    def pooled_covariance(self) -> Array:
        return self.within / (sum(self.sizes) - 2)

    def joined(self, point: Array, sample: int) -> Totals:
        """The totals after the point is added to sample 0 or sample 1."""
        sizes, sums = list(self.sizes), list(self.sums)
        sizes[sample], sums[sample] = sizes[sample] + 1, sums[sample] + point
        within = self._regrouped(
            [self.sums[sample], point, sums[sample]],
            [self.means[sample], point, -sums[sample] / sizes[sample]],
        )
        return Totals((sizes[0], sizes[1]), (sums[0], sums[1]), within)

    def _regrouped(self, columns: list[Array], rows: list[Array]) -> Array:
        """The scatter plus these outer products. A scatter is Σxx' less each group's sum times its mean."""
        # With the batch along the last axis, as `NormalModel.totals` lays it out.
        stacked = np.array([np.moveaxis(vector, -1, 0) for vector in np.broadcast_arrays(*columns, *rows)])
        changed = np.moveaxis(np.einsum("ki...,kj...->ij...", *np.split(stacked, 2)), (0, 1), (-2, -1))
        changed += self.within
        return np.asarray(changed)

    def log_likelihood_ratio(self, point: Array) -> Array:
        """log(L0/L1): the point joins the first sample or the second, and all is estimated afresh."""
        under_0, under_1 = (log_determinants(self.joined(point, sample).within) for sample in (0, 1))
        return np.asarray((under_1 - under_0) * (sum(self.sizes) + 1) / 2)

    def plug_in(self, point: Array) -> Array:
        """The log ratio of the fitted densities: half the difference of two squared distances."""
        near, far = inverse_forms(self.within, *(point - centre for centre in self.means))
        return np.asarray((far - near) * (sum(self.sizes) - 2) / 2)


def median_sample_distance(p: int, sizes: tuple[int, int], distance: float) -> float:
    """The median of D², from the noncentral F law of Hotelling's two-sample T²."""
    weight, degrees = 1 / (1 / sizes[0] + 1 / sizes[1]), sum(sizes) - 2
    ratio = stats.ncf.ppf(0.5, p, degrees - p + 1, weight * distance)
    return float(ratio * degrees * p / (degrees - p + 1) / weight)
