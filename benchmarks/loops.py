"""One replicate of a simulation in plain NumPy, as a loop over replicates would make it."""

from typing import Any

import numpy as np

from numeric.evaluation import Array
from numeric.model import NormalModel


def _sample(model: NormalModel, population: int, *shape: int) -> Array:
    return np.asarray(model.means[population] + model.normals(*shape, model.p) @ model.root.T)


def _samples(model: NormalModel) -> tuple[Array, Array]:
    return _sample(model, 1, model.sizes[0]), _sample(model, 2, model.sizes[1])


def _scatter(rows: Array) -> Array:
    centred = rows - rows.mean(axis=0)
    return np.asarray(centred.T @ centred)


def _log_ratio(model: NormalModel, population: int) -> Any:
    point, solve = _sample(model, population), np.linalg.solve
    near, far = point - model.means[1], point - model.means[2]
    return (far @ solve(model.covariance, far) - near @ solve(model.covariance, near)) / 2


def posterior(model: NormalModel) -> Any:
    first, second = model.priors
    return first / (first + second * np.exp(-_log_ratio(model, 1 if model.rng.random() < first else 2)))


def discriminant(model: NormalModel) -> Any:
    return _log_ratio(model, 1), _log_ratio(model, 2)


def projections(model: NormalModel) -> Any:
    """On three vectors that are known beforehand: here any three will do."""
    point = _sample(model, 1)
    return point @ model.means[1], point @ model.means[2], point @ model.root[0]


def fit(model: NormalModel) -> tuple[Array, Array, Array]:
    first, second = _samples(model)
    pooled = (_scatter(first) + _scatter(second)) / (sum(model.sizes) - 2)
    return first.mean(axis=0), second.mean(axis=0), pooled


def plug_in(model: NormalModel) -> Any:
    one, other, pooled = fit(model)
    return (_sample(model, 1) - (one + other) / 2) @ np.linalg.solve(pooled, one - other)


def regression(model: NormalModel) -> Any:
    """R² by least squares, and for half of the replicates the coefficient in closed form."""
    first, second = _samples(model)
    rows, response = np.vstack([first, second]), np.repeat([1.0, 0.0], model.sizes)
    residual = np.linalg.lstsq(np.column_stack([np.ones(len(rows)), rows]), response)[1]
    explained = 1 - residual / (response.var() * len(rows))
    if model.rng.random() < 0.5:
        return explained
    difference = first.mean(axis=0) - second.mean(axis=0)
    solved = np.linalg.solve(_scatter(first) + _scatter(second), difference)
    return explained, solved / (1 / len(first) + 1 / len(second) + difference @ solved)


def likelihood_ratio(model: NormalModel) -> Any:
    """λ from two determinants, and for half of the replicates the ratio of two quadratic forms."""
    (first, second), point = _samples(model), _sample(model, 1)
    one, other = _scatter(first), _scatter(second)
    under_0 = np.linalg.slogdet(_scatter(np.vstack([first, point])) + other)[1]
    under_1 = np.linalg.slogdet(one + _scatter(np.vstack([second, point])))[1]
    capped = min(1, np.exp((under_1 - under_0) * (sum(model.sizes) + 1) / 2))
    if model.rng.random() < 0.5:
        return capped
    offsets = np.array([first.mean(axis=0), second.mean(axis=0)]) - point
    forms = np.vecdot(offsets, np.linalg.solve(one + other, offsets.T).T)
    near, far = 1 + forms * model.sizes / np.add(model.sizes, 1)
    return capped, far / near
