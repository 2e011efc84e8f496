"""The experiments' routines in 70 digits. None uses the inverse or the Φ that evaluate terms."""

from typing import Any

import numpy as np

from numeric.evaluation import PRECISE, Array, mp


class MpmathTools:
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
