"""Fisher's direction and its criterion against a numerical search over all directions."""

from typing import Any

import numpy as np

from derivations.notation import l, lam, x
from numeric.curves import curve
from numeric.evaluation import Array
from numeric.experiment import Batches, Comparison, Experiment, Measurements, Sampled
from numeric.model import ModelSetting, NormalModel
from numeric.predictions import Predictor
from numeric.reference.linear_algebra import central_differences, direction
from numeric.statistical_tests import NormalVariance
from stepcheck.results.simulation import Figure

_MULTIPLIER = 1.75


def _gap(model: NormalModel, vector: Array) -> Any:
    return vector @ model.means[1] - vector @ model.means[2]


def _variance(model: NormalModel, vector: Array) -> Any:
    return ((vector @ model.root) ** 2).sum(axis=-1)


def _best(model: NormalModel) -> Array:
    difference = model.means[1] - model.means[2]
    return model.tools.best_direction(np.outer(difference, difference), model.covariance)


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    def criterion(vector: Array) -> Any:
        return _gap(model, vector) ** 2 / _variance(model, vector)

    def lagrangian(vector: Array) -> Any:
        return _gap(model, vector) ** 2 - _MULTIPLIER * _variance(model, vector)

    tried = model.normals(model.setting.points, model.p)
    for name, own in (("numerator", _gap(model, tried) ** 2), ("denominator", _variance(model, tried))):
        yield Comparison(f"The {name} of $Q$", own, predict(name, {l: tried}))
    yield Comparison("The criterion $Q$", criterion(tried), predict("criterion", {l: tried}))
    gradient = predict("gradient", {l: tried, lam: _MULTIPLIER})
    yield Comparison("The gradient, by differences", central_differences(lagrangian, tried), gradient)
    best = _best(model)
    proved = direction(predict("direction"))
    yield Comparison("The best direction, by search", direction(best), proved, searched=True)
    yield Comparison("The bound on $Q$, by search", criterion(best), predict("maximum"))
    yield Comparison("$Q$ at the best $l$", criterion(best), predict("attained"))
    slopes = model.log_ratio(tried) - model.log_ratio(0 * tried[0])
    yield Comparison("The discriminant", slopes, predict("discriminant", {x: tried}))


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    arbitrary, best = model.normals(model.p), _best(model)
    variance = predict("denominator", {l: arbitrary})
    greatest, proved = predict("attained"), predict("direction")
    least = _variance(model, best) / _gap(model, best) ** 2
    for count in batches:
        points = model.draw(1, count)
        yield Sampled(
            r"$\operatorname{Var}(l'X)$ for any $l$", NormalVariance.of(points @ arbitrary, variance)
        )
        # With the means one unit apart, the variance is the reciprocal of the criterion.
        projected = points @ best / _gap(model, best)
        yield Sampled("$1/Q$ for the best $l$", NormalVariance.of(projected, 1 / greatest))
        projected = points @ proved / _gap(model, proved)
        yield Sampled("$1/Q$ for the proved $l$, against a search", NormalVariance.of(projected, least))


def figure(model: NormalModel, predict: Predictor) -> Figure:
    # A tilted cloud whose means are side by side shows best that l is not δ.
    model.place({1: np.array([1.4, 0.0]), 2: np.array([-1.4, 0.0])}, np.array([[1.5, 0.0], [1.0, 0.7]]))
    best = predict("direction")
    best = 3 * best / np.linalg.norm(best)
    means, boundary = np.array([model.means[2], model.means[1]]), 1.6 * np.outer([-1, 1], [-best[1], best[0]])
    curves = (
        *(
            curve(rf"$\pi_{i + 1}$", "points", sample[:, 0], sample[:, 1], i)
            for i, sample in enumerate(model.samples())
        ),
        curve(r"$\delta$", "arrow", means[:, 0], means[:, 1], 4),
        curve(r"$l \propto \Sigma^{-1}\delta$", "arrow", [0, best[0]], [0, best[1]], 2),
        curve("$l'x$ constant", "dashed", boundary[:, 0], boundary[:, 1], 2),
    )
    caption = (
        r"Fisher's direction $l$ is not the difference $\delta$ of the means. It turns away from the axis "
        "along which the populations vary most, so that the lines on which $l'x$ is constant pass "
        "between them."
    )
    return Figure("fisher_direction", caption, "$x_1$", "$x_2$", curves, equal_axes=True)


experiment = Experiment(identities, simulation, (figure, ModelSetting(2, (120, 120), 9)))
