"""One replicate of a simulation in plain NumPy, as a loop over replicates would make it."""

from typing import Any

import numpy as np

from numeric.evaluation import Array
from numeric.world import World


def _sample(world: World, population: int, *shape: int) -> Array:
    return np.asarray(world.means[population] + world.normals(*shape, world.p) @ world.root.T)


def _samples(world: World) -> tuple[Array, Array]:
    return _sample(world, 1, world.sizes[0]), _sample(world, 2, world.sizes[1])


def _scatter(rows: Array) -> Array:
    centred = rows - rows.mean(axis=0)
    return np.asarray(centred.T @ centred)


def _log_ratio(world: World, population: int) -> Any:
    point, solve = _sample(world, population), np.linalg.solve
    near, far = point - world.means[1], point - world.means[2]
    return (far @ solve(world.covariance, far) - near @ solve(world.covariance, near)) / 2


def posterior(world: World) -> Any:
    first, second = world.priors
    return first / (first + second * np.exp(-_log_ratio(world, 1 if world.rng.random() < first else 2)))


def discriminant(world: World) -> Any:
    return _log_ratio(world, 1), _log_ratio(world, 2)


def projections(world: World) -> Any:
    """On three vectors that are known beforehand: here any three will do."""
    point = _sample(world, 1)
    return point @ world.means[1], point @ world.means[2], point @ world.root[0]


def fit(world: World) -> tuple[Array, Array, Array]:
    first, second = _samples(world)
    pooled = (_scatter(first) + _scatter(second)) / (sum(world.sizes) - 2)
    return first.mean(axis=0), second.mean(axis=0), pooled


def plug_in(world: World) -> Any:
    one, other, pooled = fit(world)
    return (_sample(world, 1) - (one + other) / 2) @ np.linalg.solve(pooled, one - other)


def regression(world: World) -> Any:
    """R² by least squares, and for half of the replicates the coefficient in closed form."""
    first, second = _samples(world)
    rows, response = np.vstack([first, second]), np.repeat([1.0, 0.0], world.sizes)
    residual = np.linalg.lstsq(np.column_stack([np.ones(len(rows)), rows]), response)[1]
    explained = 1 - residual / (response.var() * len(rows))
    if world.rng.random() < 0.5:
        return explained
    difference = first.mean(axis=0) - second.mean(axis=0)
    solved = np.linalg.solve(_scatter(first) + _scatter(second), difference)
    return explained, solved / (1 / len(first) + 1 / len(second) + difference @ solved)


def likelihood_ratio(world: World) -> Any:
    """λ from two determinants, and for half of the replicates the ratio of two quadratic forms."""
    (first, second), point = _samples(world), _sample(world, 1)
    one, other = _scatter(first), _scatter(second)
    under_0 = np.linalg.slogdet(_scatter(np.vstack([first, point])) + other)[1]
    under_1 = np.linalg.slogdet(one + _scatter(np.vstack([second, point])))[1]
    capped = min(1, np.exp((under_1 - under_0) * (sum(world.sizes) + 1) / 2))
    if world.rng.random() < 0.5:
        return capped
    offsets = np.array([first.mean(axis=0), second.mean(axis=0)]) - point
    forms = np.vecdot(offsets, np.linalg.solve(one + other, offsets.T).T)
    near, far = 1 + forms * world.sizes / np.add(world.sizes, 1)
    return capped, far / near
