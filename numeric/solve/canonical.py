"""The canonical variates: from the class means and S to the solutions of Bl = λWl."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from numeric.evaluation import Array
from numeric.solve.exercise import Statistics


@dataclass(frozen=True)
class CanonicalVariates:
    """There are min(p, J − 1), with the greatest eigenvalue first."""

    eigenvalues: Array
    """Of W⁻¹B."""
    coefficients: Array
    """A row l for each variate, with l′Sl = 1, signed so that the first class's mean is not negative."""
    centre: Array
    """The mean of all the observations, where every variate is 0."""
    class_means: Array
    """A row for each class."""

    @property
    def shares(self) -> Array:
        return np.asarray(self.eigenvalues / self.eigenvalues.sum())

    @property
    def correlations(self) -> Array:
        return np.asarray(np.sqrt(self.eigenvalues / (1 + self.eigenvalues)))


def canonical_variates(fit: Statistics) -> CanonicalVariates:
    """Without the sizes each class counts once, which gives directions to plot but no real eigenvalues."""
    count, width = fit.means.shape
    sizes = np.ones(count) if fit.sizes is None else fit.sizes
    centre = np.average(fit.means, axis=0, weights=sizes)
    # Where S is the identity the problem is an SVD of the means, which does not square their condition.
    root = np.linalg.cholesky(fit.covariance)
    standard = np.linalg.solve(root, (fit.means - centre).T).T
    _, spreads, axes = np.linalg.svd(standard * np.sqrt(sizes)[:, None], full_matrices=False)
    kept = slice(min(width, count - 1))
    axes = axes[kept].T * np.where(axes[kept] @ standard[0] < 0, -1, 1)
    eigenvalues = spreads[kept] ** 2 / (fit.divisor or 1)
    return CanonicalVariates(eigenvalues, np.linalg.solve(root.T, axes).T, centre, standard @ axes)
