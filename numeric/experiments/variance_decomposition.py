"""The three sums of squares against a one-way analysis of variance of the projected observations."""

import numpy as np

from derivations.notation import S, d, l, x1, x2
from numeric.evaluation import Array
from numeric.experiment import Batches, Comparison, Experiment, Measurements, Sampled
from numeric.model import NormalModel
from numeric.predictions import Predictor
from numeric.statistical_tests import ChiSquareMean, NormalMean


def _sums_of_squares(first: Array, second: Array) -> tuple[Array, Array, Array]:
    """Total, within and between. The observations run along the last axis."""
    values = np.concatenate([first, second], axis=-1)
    groups = [np.broadcast_to(group.mean(axis=-1, keepdims=True), group.shape) for group in (first, second)]
    fitted, overall = np.concatenate(groups, axis=-1), values.mean(axis=-1, keepdims=True)
    total, within, between = (
        (gap**2).sum(axis=-1) for gap in (values - overall, values - fitted, fitted - overall)
    )
    return total, within, between


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    (first, second), tried = model.samples(), model.normals(model.setting.points, model.p)
    data, sums = {x1: first, x2: second, l: tried}, _sums_of_squares(tried @ first.T, tried @ second.T)
    for name, result, own in zip(
        ("Total", "Within", "Between"), ("decomposition", "within", "between"), sums, strict=True
    ):
        yield Comparison(f"{name} sum of squares", own, predict(result, data))
    yield Comparison("Total, before it is reduced", sums[0], predict("total", data))


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    """One sum is linear in S and the other's signed root in d, so their means are their values at Σ, δ."""
    vector, difference = model.normals(model.p), model.means[1] - model.means[2]
    at_means = {l: vector, S: model.covariance, d: difference}
    mean_within = predict("within", at_means)
    mean_root = np.sign(vector @ difference) * np.sqrt(predict("between", at_means))
    for count in batches:
        first, second = (sample @ vector for sample in model.samples(count))
        _, within, between = _sums_of_squares(first, second)
        yield Sampled("Sum of squares within", ChiSquareMean.of(within, mean_within, sum(model.sizes) - 2))
        roots = np.sign(first.mean(axis=-1) - second.mean(axis=-1)) * np.sqrt(between)
        yield Sampled(
            "Root of the sum of squares between, with the sign of $l'd$", NormalMean.of(roots, mean_root)
        )


experiment = Experiment(identities, simulation, cost=10)
