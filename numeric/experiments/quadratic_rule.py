"""The quadratic discriminant against two full densities, and against where draws really came from."""

import numpy as np
from contourpy import contour_generator
from scipy.special import expit

from derivations.notation import x
from derivations.quadratic_rule import Sigma1, Sigma2
from numeric.curves import curve
from numeric.evaluation import Array
from numeric.experiment import Batches, Comparison, Decisions, Experiment, Measurements, calibration
from numeric.model import ModelSetting, NormalModel
from numeric.predictions import Predictor
from stepcheck.results.simulation import Figure


class _UnequalCovariances:
    """The model's populations, with the second stretched along random axes."""

    def __init__(self, model: NormalModel) -> None:
        axes = np.linalg.qr(model.rng.standard_normal((model.p, model.p))).Q
        self.model, self.root = model, model.root @ model.array(axes * np.geomspace(1.9, 0.7, model.p))
        self.values = {Sigma1: model.covariance, Sigma2: self.root @ self.root.T}

    def draw_second(self, count: int) -> Array:
        return np.asarray(self.model.means[2] + self.model.normals(count, self.model.p) @ self.root.T)

    def log_ratio(self, points: Array) -> Array:
        second = self.model.tools.log_density(points, self.model.means[2], self.values[Sigma2])
        return np.asarray(self.model.log_density(1, points) - second)


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    both, points = _UnequalCovariances(model), model.points()
    own, at = both.log_ratio(points), {**both.values, x: points}
    yield Comparison("The log ratio $Q$", own, predict("log_ratio", at))
    yield Comparison("The same from two distances", own, predict("distances", at))
    first, second = np.multiply(model.priors, model.costs)
    bayes = first * model.tools.arithmetic.exp(own) >= second
    yield Decisions("The Bayes region", bayes, predict.holds("region", at))
    linear = predict("linear", {x: points})
    yield Comparison("$Q$ with one covariance matrix", model.log_ratio(points), linear)
    offsets, weights = model.gauss_hermite()
    values = both.log_ratio(model.means[1] + offsets)
    moments = {"mean": weights @ values, "variance": weights @ (values - weights @ values) ** 2}
    for name, moment in moments.items():
        proved = predict(name, both.values)
        yield Comparison(rf"The {name} of $Q$ under $\pi_1$, by quadrature", moment, proved)


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    both, (first, second) = _UnequalCovariances(model), model.priors
    for count in batches:
        members = model.rng.binomial(count, first)
        points = np.vstack([model.draw(1, members), both.draw_second(count - members)])
        proved = predict("log_ratio", {**both.values, x: points})
        posterior = expit(proved + np.log(first / second))
        yield from calibration("Q", np.arange(count) < members, proved, posterior, first)


def figure(model: NormalModel, predict: Predictor) -> Figure:
    draws = 200
    both = _UnequalCovariances(model)
    samples = model.draw(1, draws), both.draw_second(draws)
    curves = [curve(rf"$\pi_{i + 1}$", "points", rows[:, 0], rows[:, 1], i) for i, rows in enumerate(samples)]
    across, up = np.meshgrid(*np.linspace(np.min(samples, axis=(0, 1)), np.max(samples, axis=(0, 1)), 80).T)
    heights = predict("log_ratio", {**both.values, x: np.stack([across, up], axis=-1)})
    edge = max(map(np.asarray, contour_generator(across, up, heights).lines(0)), key=len)
    curves.append(curve("$Q = 0$", "line", edge[:, 0], edge[:, 1], 4))
    caption = (
        f"The proved boundary $Q = 0$, with {draws} draws from each of two normal populations whose "
        "covariance matrices differ."
    )
    return Figure("quadratic_boundary", caption, "$x_1$", "$x_2$", tuple(curves), equal_axes=True)


experiment = Experiment(identities, simulation, (figure, ModelSetting(2, (7, 11), 9, condition=2)))
