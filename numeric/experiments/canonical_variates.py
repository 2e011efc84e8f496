"""The canonical variates against a library's eigenvectors, and against a search over all directions."""

from typing import Any

import numpy as np

from derivations.canonical_variates import B, L, N, W, centre, lam1, m, member
from derivations.notation import d, k, l, n, x
from numeric.evaluation import Array
from numeric.experiment import Batches, Comparison, Experiment, Measurements, Sampled
from numeric.model import NormalModel
from numeric.predictions import Predictor
from numeric.reference.samples import mean, scatter
from numeric.statistical_tests import NormalVariance

_STEP = 2.0**-140


def _classes(model: NormalModel) -> list[Array]:
    """The model's two samples, and a third from a population with a mean of its own."""
    return [*model.samples(), model.draw(1, 5) + model.root @ model.normals(model.p)]


def _solved(model: NormalModel, classes: list[Array]) -> dict[Any, Array]:
    within = scatter(*classes)
    between = scatter(np.vstack(classes)) - within
    return {B: between, W: within, L: model.tools.eigenvectors(between, within)}


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    tools, classes, tried = model.tools, _classes(model), model.normals(model.p)
    data, rows = _solved(model, classes), classes[0]

    def criterion(vector: Array, between: Array = data[B]) -> Any:
        return vector @ between @ vector / (vector @ data[W] @ vector)

    def on_data(name: str, values: dict[Any, Any] | None = None) -> Array:
        return predict(name, data | (values or {}))

    one_class = {member: rows, N: len(rows), centre: tried}
    yield Comparison("Scatter of one class", (rows - tried).T @ (rows - tried), on_data("scatter", one_class))
    # The criterion is a ratio of quadratics, so a complex step gives its derivative with no cancellation.
    slope = [criterion(tried + _STEP * 1j * axis).imag / _STEP for axis in np.eye(model.p)]
    if model.p > 1:  # Otherwise the criterion is constant.
        yield Comparison("The gradient, by a complex step", slope, on_data("gradient", {l: tried}))
    eigenvalues = np.array([criterion(vector) for vector in data[L].T])
    best = criterion(tools.best_direction(data[B], data[W]))
    yield Comparison(
        "Greatest $Q$, by search", best, on_data("maximum", {lam1: eigenvalues[-1]}), searched=True
    )
    yield Comparison("$LL'$", data[L] @ data[L].T, on_data("inverse"))
    distance = ((data[L].T @ (rows[0] - tried)) ** 2).sum()
    yield Comparison("Distance in the variates", distance, on_data("distance", {x: rows[0], m: tried}))
    yield Comparison("Sum of the eigenvalues", eigenvalues.sum(), on_data("trace"))
    yield Comparison("Wilks's statistic", 1 / (1 + eigenvalues).prod(), on_data("wilks"))
    freedom = sum(map(len, classes)) - len(classes)
    pooled = scatter(*(each @ data[L] for each in classes)) / freedom
    yield Comparison("Covariance matrix of the variates", pooled, on_data("variance", {n: freedom}))
    gap = mean(classes[0]) - mean(classes[1])
    rank_one = np.outer(gap, gap) * 3
    eigenvalue = criterion(tools.eigenvectors(rank_one, data[W])[:, -1], rank_one)
    yield Comparison("The eigenvalue for two classes", eigenvalue, on_data("two_classes", {d: gap, k: 3}))


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    """Fresh members of a class whose covariance matrix is the pooled one of three samples."""
    classes = _classes(model)
    data, freedom = _solved(model, classes), sum(map(len, classes)) - len(classes)
    proved = predict("variance", {**data, n: freedom})
    root = np.linalg.cholesky(data[W] / freedom)
    for count in batches:
        variates = model.normals(count, model.p) @ (root.T @ data[L])
        yield Sampled("Variance of the first variate", NormalVariance.of(variates[:, -1], proved[-1, -1]))
        yield Sampled(
            "Variance of the sum of the variates", NormalVariance.of(variates.sum(axis=1), proved.sum())
        )


experiment = Experiment(identities, simulation)
