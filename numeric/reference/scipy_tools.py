"""The experiments' routines in double precision, from NumPy and SciPy."""

from typing import Any

import numpy as np
from scipy import linalg, optimize, stats

from numeric.evaluation import DOUBLE, Array


class SciPyTools:
    arithmetic = DOUBLE
    tolerance = 1e-8
    search_tolerance = 1e-5

    def log_density(self, points: Array, mean: Array, covariance: Array) -> Array:
        return np.reshape(stats.multivariate_normal.logpdf(points, mean, covariance), points.shape[:-1])

    def log_determinant(self, matrix: Array) -> Array:
        return np.asarray(np.linalg.slogdet(matrix).logabsdet)

    def solve(self, matrix: Array, vector: Array) -> Array:
        return np.linalg.solve(matrix, vector[..., None])[..., 0]

    def least_squares(self, design: Array, response: Array) -> Array:
        return np.linalg.lstsq(design, response)[0]

    def best_direction(self, between: Array, within: Array) -> Array:
        """By quasi-Newton search from the best axis, with numerical derivatives."""
        ratios = between.diagonal() / within.diagonal()
        between = between / ratios.max()

        def loss(l: Array) -> Any:
            # The ratio ignores length, so the second term only keeps the search from drifting.
            return -(l @ between @ l) / (l @ within @ l) + (l @ l - 1) ** 2

        start = np.eye(len(within))[ratios.argmax()]
        return optimize.minimize(loss, start, method="BFGS", jac="3-point", options={"gtol": 1e-8}).x

    def eigenvectors(self, between: Array, within: Array) -> Array:
        return np.asarray(linalg.eigh(between, within)[1])

    def normal_tail(self, limit: Any) -> Any:
        return stats.norm.sf(limit)
