"""The library routines that an experiment may use, so that it runs in double and in high precision."""

from typing import Any, Protocol

import numpy as np
from scipy import linalg, optimize, stats

from numeric.evaluation import DOUBLE, PRECISE, Arithmetic, Array, mp


class Tools(Protocol):
    """Axes before those that a method names are a batch."""

    arithmetic: Arithmetic
    tolerance: float
    """The relative error that rounding cannot reach."""
    search_tolerance: float
    """The same for a result of `best_direction`."""

    def log_density(self, points: Array, mean: Array, covariance: Array) -> Array:
        """The log density of a normal law at each point."""

    def log_determinant(self, matrix: Array) -> Array:
        """The log determinant of a positive definite matrix."""

    def solve(self, matrix: Array, vector: Array) -> Array: ...

    def least_squares(self, design: Array, response: Array) -> Array:
        """The coefficients of one regression."""

    def best_direction(self, between: Array, within: Array) -> Array:
        """A vector l at which l' between l / l' within l is greatest."""

    def eigenvectors(self, between: Array, within: Array) -> Array:
        """The solutions l of between l = λ within l, with l' within l = 1, as columns by rising λ."""

    def normal_tail(self, limit: Any) -> Any:
        """The integral of the standard normal density from `limit` upwards."""


class SciPyTools:
    """`Tools` in double precision, from NumPy and SciPy."""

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


class MpmathTools:
    """`Tools` in 70 digits. They share neither the inverse nor Φ with the evaluator of terms."""

    arithmetic = PRECISE
    tolerance = search_tolerance = 1e-30

    def log_density(self, points: Array, mean: Array, covariance: Array) -> Array:
        """As the density of independent standard normals after a change of variable."""
        root = mp.cholesky(_matrix(covariance))
        standard = (points - mean) @ _array(root**-1).T
        each = -(standard**2) / 2 - mp.log(2 * mp.pi) / 2
        return np.asarray(each.sum(axis=-1) - self.log_determinant(covariance) / 2)

    def log_determinant(self, matrix: Array) -> Array:
        def of_one(one: Array) -> Any:
            return 2 * mp.log(_array(mp.cholesky(_matrix(one))).diagonal().prod())

        return np.asarray(np.vectorize(of_one, [object], signature="(n,n)->()")(matrix))

    def solve(self, matrix: Array, vector: Array) -> Array:
        return np.asarray(
            np.vectorize(self.least_squares, [object], signature="(n,n),(n)->(n)")(matrix, vector)
        )

    def least_squares(self, design: Array, response: Array) -> Array:
        orthogonal, triangle = mp.qr(_matrix(design), mode="skinny")
        return _array(mp.lu_solve(triangle, orthogonal.T * _matrix(response)))[:, 0]

    def best_direction(self, between: Array, within: Array) -> Array:
        return self.eigenvectors(between, within)[:, -1]

    def eigenvectors(self, between: Array, within: Array) -> Array:
        whitening = mp.cholesky(_matrix(within)) ** -1
        _, vectors = mp.eigsy(whitening * _matrix(between) * whitening.T)
        return _array(whitening.T * vectors)

    def normal_tail(self, limit: Any) -> Any:
        """By quadrature, with the density at the limit taken out, so that a far tail keeps its digits."""
        if limit < 0:
            return 1 - self.normal_tail(-limit)
        with mp.workdps(36):
            # Beyond 14 the integrand is below 1e-42.
            area = mp.quad(lambda s: mp.exp(-s * (limit + s / 2)), [0, 14])
        return mp.npdf(limit) * area


def _matrix(array: Array) -> Any:
    return mp.matrix(array.tolist())


def _array(matrix: Any) -> Array:
    return np.array(matrix.tolist(), dtype=object)
