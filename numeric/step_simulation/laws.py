"""Draws from each distribution, by NumPy's own samplers.

A sampler takes the generator, the shape of the batch and the law's parameters, each as a batch of matrices.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from numeric.evaluation import Array, CannotEvaluate, Scope
from numeric.evaluation.arithmetic import product
from stepcheck import terms as t

Batch = tuple[int, ...]
Sampler = Callable[..., Array]


def draw(law: t.Law, scope: Scope, rng: Generator, batch: Batch) -> Array:
    """Draw a batch of matrices from the law."""
    if type(law) not in SAMPLERS:
        raise CannotEvaluate(f"there is no way to draw from ${law}$")
    parameters = [scope.matrices(parameter) for parameter in law.parameters]
    try:
        return np.asarray(SAMPLERS[type(law)](rng, batch, *parameters), dtype=float)
    except ValueError:
        raise CannotEvaluate(f"no values were found that ${law}$ allows") from None


def _whole(values: Array) -> Array:
    if not np.allclose(values, np.round(values)):
        raise ValueError("not a whole number")
    return np.round(values).astype(int)


def _root(covariance: Array) -> Array:
    """R with RR' equal to the matrix, which may be singular."""
    variances, axes = np.linalg.eigh(covariance)
    rounding = 1e-12 * abs(covariance).max()
    if variances.min() < -rounding or abs(covariance - covariance.mT).max() > rounding:
        raise ValueError("not a covariance matrix")
    return np.asarray(axes * np.sqrt(np.where(variances > rounding, variances, 0))[..., None, :])


def _scalar(sampler: Callable[..., Any]) -> Sampler:
    return lambda rng, batch, *parameters: sampler(rng, *parameters, (*batch, 1, 1))


def _normal(rng: Generator, batch: Batch, mean: Array, covariance: Array) -> Array:
    return np.asarray(mean + product(_root(covariance), rng.standard_normal((*batch, *mean.shape[-2:]))))


def _any_law(rng: Generator, batch: Batch, mean: Array, covariance: Array) -> Array:
    """Skewed and with light tails, so that a step which needs normality fails."""
    noise = (rng.random((*batch, *mean.shape[-2:])) ** 2 - 1 / 3) * (45 / 4) ** 0.5
    return np.asarray(mean + product(_root(covariance), noise))


def _matrix_normal(rng: Generator, batch: Batch, mean: Array, rows: Array, columns: Array) -> Array:
    noise = rng.standard_normal((*batch, *mean.shape[-2:]))
    return np.asarray(mean + product(product(_root(rows), noise), _root(columns).mT))


def _wishart(rng: Generator, batch: Batch, degrees: Array, scale: Array) -> Array:
    total, origin = np.zeros((*batch, *scale.shape[-2:])), np.zeros((scale.shape[-1], 1))
    for _ in range(_whole(degrees).item()):
        column = _normal(rng, batch, origin, scale)
        total += column * column.mT
    return total


def _inverse_wishart(rng: Generator, batch: Batch, degrees: Array, scale: Array) -> Array:
    if degrees.min() < scale.shape[-1]:
        raise ValueError("the Wishart matrix is singular")
    return np.linalg.inv(_wishart(rng, batch, degrees, np.linalg.inv(scale)))


def _dirichlet(rng: Generator, batch: Batch, weights: Array) -> Array:
    shares = rng.standard_gamma(weights, (*batch, *weights.shape[-2:]))
    return np.asarray(shares / shares.sum(axis=-2, keepdims=True))


def _multinomial(rng: Generator, batch: Batch, trials: Array, chances: Array) -> Array:
    return rng.multinomial(_whole(trials[..., 0, 0]), chances[..., 0], batch)[..., None]


SAMPLERS: dict[type[t.Law], Sampler] = {
    t.Moments: _any_law,
    t.Normal: _normal,
    t.Bernoulli: _scalar(lambda rng, chance, size: rng.binomial(1, chance, size)),
    t.Binomial: _scalar(lambda rng, trials, chance, size: rng.binomial(_whole(trials), chance, size)),
    t.Poisson: _scalar(Generator.poisson),
    t.Geometric: _scalar(Generator.geometric),
    t.NegativeBinomial: _scalar(Generator.negative_binomial),
    t.Laplace: _scalar(Generator.laplace),
    t.LogNormal: _scalar(lambda rng, centre, spread, size: rng.lognormal(centre, np.sqrt(spread), size)),
    t.Uniform: _scalar(Generator.uniform),
    t.Exponential: _scalar(lambda rng, rate, size: rng.exponential(1 / rate, size)),
    t.Gamma: _scalar(lambda rng, order, rate, size: rng.gamma(order, 1 / rate, size)),
    t.InverseGamma: _scalar(lambda rng, order, scale, size: scale / rng.standard_gamma(order, size)),
    t.Beta: _scalar(Generator.beta),
    t.ChiSquare: _scalar(lambda rng, degrees, size: rng.gamma(degrees / 2, 2, size)),
    t.StudentT: _scalar(Generator.standard_t),
    t.FisherF: _scalar(Generator.f),
    t.Multinomial: _multinomial,
    t.Dirichlet: _dirichlet,
    t.Wishart: _wishart,
    t.InverseWishart: _inverse_wishart,
    t.MatrixNormal: _matrix_normal,
}
