"""The canonical variates, and the tests of equal means (Wilks, Hotelling) and equal covariances (Box)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, fdtrc

from numeric.evaluation import Array
from numeric.solve.exercise import Statistics


@dataclass(frozen=True)
class CanonicalVariates:
    """The min(p, J − 1) canonical variates, with the greatest eigenvalue first."""

    eigenvalues: Array
    """The eigenvalues of W⁻¹B."""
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


@dataclass(frozen=True)
class EqualMeansTest:
    wilks: float
    t2: float | None
    """Hotelling's T², for two classes."""
    f: float
    degrees: tuple[int, float]
    p_value: float
    is_exact: bool
    """Whether F has exactly this law. If not, it is Rao's approximation."""


@dataclass(frozen=True)
class EqualCovariancesTest:
    m: float
    chi2: float
    """M with Box's correction, after which its law is nearly chi-square."""
    degrees: int
    p_value: float


def equal_means_test(eigenvalues: Array, sizes: Array, width: int) -> EqualMeansTest:
    """Rao's F, from the canonical eigenvalues. For two classes it is Hotelling's."""
    between, within = len(sizes) - 1, int(sizes.sum()) - len(sizes)
    upper, is_exact = width * between, min(width, between) <= 2
    root = min(width, between) if is_exact else ((upper**2 - 4) / (width**2 + between**2 - 5)) ** 0.5
    lower = root * (within - (width - between + 1) / 2) - (upper - 2) / 2
    log_wilks = -np.log1p(eigenvalues).sum()
    f = float(np.expm1(-log_wilks / root) * lower / upper)
    t2 = float(within * eigenvalues[0]) if between == 1 else None
    return EqualMeansTest(
        float(np.exp(log_wilks)), t2, f, (upper, lower), float(fdtrc(upper, lower, f)), is_exact
    )


def equal_covariances_test(fit: Statistics) -> EqualCovariancesTest:
    """Box's M. Each class's covariance matrix must be positive definite."""
    assert fit.sizes is not None and fit.class_covariances is not None
    width, between, freedoms = len(fit.variables), len(fit.classes) - 1, fit.sizes - 1
    pooled, each = (np.linalg.slogdet(matrix).logabsdet for matrix in (fit.covariance, fit.class_covariances))
    m = max(0.0, float(freedoms @ (pooled - each)))
    imbalance = (1 / freedoms).sum() - 1 / freedoms.sum()
    chi2 = m * (1 - float(imbalance) * (2 * width**2 + 3 * width - 1) / (6 * (width + 1) * between))
    degrees = between * width * (width + 1) // 2
    return EqualCovariancesTest(m, chi2, degrees, float(chdtrc(degrees, chi2)))
