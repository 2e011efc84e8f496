"""Two normal populations drawn at random for one setting, and draws from them."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from derivations.notation import p1, p2
from numeric.evaluation import Array
from numeric.reference.samples import Totals
from numeric.reference.tools import Tools


@dataclass(frozen=True)
class ModelSetting:
    p: int
    sizes: tuple[int, int]
    distance: float
    """The squared Mahalanobis distance."""
    condition: float = 10
    """The condition number of the covariance matrix, if p > 1."""
    points: int = 400
    """At how many points an identity in x is tried at once."""


class NormalModel:
    """Populations are numbered 1 and 2. No scale is 1 and no two constants are equal, so no slip can hide."""

    priors = (0.375, 0.625)
    costs = (3.0, 1.25)
    """The cost of misclassifying a member of each population: c(2|1) and c(1|2)."""

    def __init__(self, setting: ModelSetting, tools: Tools, rng: np.random.Generator) -> None:
        self.setting, self.tools, self.rng = setting, tools, rng
        self.p, self.sizes = setting.p, setting.sizes
        self.array = tools.arithmetic.array
        axes = np.linalg.qr(rng.standard_normal((self.p, self.p))).Q
        root = self.array(axes * np.geomspace(1.6, 1.6 / setting.condition**0.5, self.p))
        step = rng.standard_normal(self.p)
        step *= setting.distance**0.5 / np.linalg.norm(step)
        second = self.normals(self.p)
        self.place({1: second + root @ self.array(step), 2: second}, root)

    def place(self, means: dict[int, Array], root: Array) -> None:
        """Choose the populations: their means, and a matrix that turns standard normals into deviations."""
        self.means, self.root, self.covariance = means, root, root @ root.T

    def normals(self, *shape: int) -> Array:
        return self.array(self.rng.standard_normal(shape))

    def draw(self, population: int, *shape: int) -> Array:
        """Observations, each along the last axis."""
        # With the observations along the rows, BLAS and the addition both run over long stretches.
        columns = self.root @ self.normals(self.p, int(np.prod(shape)))
        columns += self.means[population][:, None]
        return np.moveaxis(columns.reshape(self.p, *shape), 0, -1)

    def samples(self, *shape: int) -> tuple[Array, Array]:
        return self.draw(1, *shape, self.sizes[0]), self.draw(2, *shape, self.sizes[1])

    def quadrature(self) -> tuple[Array, Array]:
        """Pairs of samples over which the average of any quadratic is exactly its expectation.

        In each, one of the standard normals behind the samples is moved up or down, and the rest are 0.
        """
        count = sum(self.sizes) * self.p
        steps = np.kron(np.eye(sum(self.sizes), dtype=int), self.root.T * self.array(count) ** 0.5)
        deviations = np.vstack([steps, -steps]).reshape(2 * count, -1, self.p)
        first, second = np.split(deviations, [self.sizes[0]], axis=1)
        return first + self.means[1], second + self.means[2]

    def gauss_hermite(self) -> tuple[Array, Array]:
        """Deviations from a mean, and their weights. Three nodes an axis are exact to degree 5."""
        steps = np.array(list(product((-1, 0, 1), repeat=self.p)))
        weights = self.array(np.where(steps, 1, 4).prod(axis=1)) / 6**self.p
        return (self.array(steps) * self.array(3) ** 0.5) @ self.root.T, weights

    def totals(self, count: int, sizes: tuple[int, int] | None = None) -> Totals:
        """Pairs of samples as their sufficient statistics, at a cost that does not grow with their sizes.

        A sample's mean is normal, and by Bartlett's decomposition the scatter is, independently, the square
        of a triangle of normal and chi variables.
        """
        sizes, p, lower = sizes or self.sizes, self.p, np.linalg.cholesky(self.covariance)
        # The replicates run along the last axis, so that every step is over long stretches.
        columns = np.zeros((p, p, count))
        first, second = (
            (lower @ self.normals(p, count) * n**0.5).T + n * self.means[i] for i, n in enumerate(sizes, 1)
        )
        for j in range(p):
            chi = np.sqrt(self.rng.chisquare(sum(sizes) - 2 - j, count))
            np.matmul(lower[j:, j:], np.vstack([chi, self.normals(p - j - 1, count)]), out=columns[j, j:])
        within = np.empty((p, p, count))
        for j in range(p):
            # Row j of the triangle ends at its diagonal.
            np.einsum("kb,kib->ib", columns[: j + 1, j], columns[: j + 1, j:], out=within[j, j:])
            within[j + 1 :, j] = within[j, j + 1 :]
        return Totals(sizes, (first, second), within.transpose(2, 0, 1))

    def points(self) -> Array:
        return self.mixture(self.setting.points, 0.5)[0]

    def mixture(self, count: int, prior: float) -> tuple[Array, Array]:
        """Observations, and whether each is from the first population, as it is with probability `prior`."""
        is_first = self.rng.random(count) < prior
        return self.draw(2, count) + np.outer(self.means[1] - self.means[2], is_first).T, is_first

    def log_density(self, population: int, points: Array) -> Array:
        return self.tools.log_density(points, self.means[population], self.covariance)

    def log_ratio(self, points: Array) -> Array:
        return np.asarray(self.log_density(1, points) - self.log_density(2, points))

    def quick_log_ratio(self, points: Array) -> Array:
        """The same for long runs: the constants cancel, which leaves the lengths of the standard normals."""
        whitening = np.linalg.inv(self.root)
        standard, squares = whitening @ points.T, []
        # In place, from the origin to the first mean and on to the second: fresh memory is slow.
        for step in (self.means[1], self.means[2] - self.means[1]):
            standard -= (whitening @ step)[:, None]
            squares.append(np.einsum("ij,ij->j", standard, standard))
        return np.asarray((squares[1] - squares[0]) / 2)

    def densities(self) -> dict[Any, Any]:
        """The two densities, as the values of p1 and p2."""
        exp = self.tools.arithmetic.exp
        return {p1: lambda x: exp(self.log_density(1, x)), p2: lambda x: exp(self.log_density(2, x))}
