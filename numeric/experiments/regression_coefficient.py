"""The closed form of the coefficient against a library's least squares, with an intercept."""

import numpy as np

from derivations.notation import D2, S, x, x1, x2, xbar1, xbar2
from derivations.regression_coefficient import b
from numeric.evaluation import Array
from numeric.experiment import Batches, Comparison, Experiment, Measurements, Sampled
from numeric.model import NormalModel
from numeric.predictions import Predictor
from numeric.reference.linear_algebra import central_differences, inverse_forms
from numeric.reference.samples import mean, median_sample_distance, plug_in_log_ratio, scatter
from numeric.statistical_tests import Frequency


def _dummy(model: NormalModel) -> Array:
    """1 in the first sample and 0 in the second, less the mean."""
    is_first = model.array(np.repeat([1, 0], model.sizes))
    return np.asarray(is_first - is_first.mean())


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    first, second = model.samples()
    rows, response, points = np.concatenate([first, second]), _dummy(model), model.points()
    data, centred = {x1: first, x2: second}, rows - mean(rows)
    yield Comparison("Sum of products", response @ centred, predict("cross_product", data))
    yield Comparison("Total scatter", scatter(rows), predict("total_scatter", data))

    def slope(at: Array) -> Array:
        def squares(coefficients: Array) -> Array:
            return np.asarray(((response - coefficients @ centred.T) ** 2).sum(axis=-1))

        return central_differences(squares, at)

    tried = model.normals(model.p)
    gradient = predict("gradient", {**data, b: tried})
    yield Comparison("The gradient, by differences", slope(tried), gradient)
    yield Comparison("The curvature", central_differences(slope, tried), predict("curvature", data))
    design = np.column_stack([model.array(np.ones(len(rows))), rows])
    fit = model.tools.least_squares(design, response)
    yield Comparison("Coefficient $b$, by least squares", fit[1:], predict("coefficient", data))
    explained = ((design @ fit) ** 2).sum() / (response @ response)
    yield Comparison("$R^2$", explained, predict("r_squared", data))
    # The fitted values are put on the scale of V, by how much each changes from one mean to the other.
    means = np.array([mean(first), mean(second)])
    scale = np.diff(plug_in_log_ratio(model.tools, first, second, means)) / np.diff(means @ fit[1:])
    shifted = predict("cutoff_shift", {**data, x: points})
    yield Comparison("Fitted values, rescaled", (points @ fit[1:] + fit[0]) * scale, shifted)


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    """R² rises with D², whose law is known. So the term at the median of D² is the median of R²."""
    distance = median_sample_distance(model.p, model.sizes, model.setting.distance)
    median, response = predict("r_squared", {D2: distance}), _dummy(model)
    for count in batches:
        totals = model.totals(count)
        products = response[0] * totals.sums[0] + response[-1] * totals.sums[1]
        explained = inverse_forms(totals.total, products)[0] / (response @ response)
        yield Sampled(
            "Chance that $R^2$ is below its predicted median", Frequency.of(explained <= median, 0.5)
        )
        # The proved b gets data sets of its own. If it is least squares, either does better half the time.
        half, (first, second) = count // 2, totals.means
        data = {xbar1: first[:half], xbar2: second[:half], S: totals.pooled_covariance[:half]}
        proved = np.vecdot(predict("coefficient", data), products[:half])
        is_higher = proved / (response @ response) > explained[count - half :]
        yield Sampled(
            "Chance that the proved $b$ fits better than least squares on fresh data",
            Frequency.of(is_higher, 0.5),
        )


experiment = Experiment(identities, simulation, cost=10)
