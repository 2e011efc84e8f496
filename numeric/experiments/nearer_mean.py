"""The projected means against the means of projected draws, and the rule against measured distances."""

import numpy as np

from derivations.notation import x
from numeric.evaluation import Array
from numeric.experiment import Batches, Comparison, Decisions, Experiment, Measurements, Sampled
from numeric.model import NormalModel
from numeric.predictions import Predictor
from numeric.statistical_tests import NormalMean


def _coefficient(model: NormalModel) -> Array:
    """The slope of the log density ratio along each axis."""
    centre, axes = model.means[1], model.array(np.eye(model.p))
    return np.asarray(model.log_ratio(centre + axes) - model.log_ratio(centre))


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    coefficient, points = _coefficient(model), model.points()
    first, second = (model.means[i] @ coefficient for i in (1, 2))
    proved = [predict(f"mean_{i}").item() for i in (1, 2)]
    yield Comparison("The projected means", [first, second], proved)
    yield Comparison("Their difference", first - second, predict("gap"))
    is_nearer = abs(points @ coefficient - first) <= abs(points @ coefficient - second)
    yield Decisions("The rule chooses the nearer mean", is_nearer, predict.holds("rule", {x: points}))


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    coefficient = _coefficient(model)
    mean_1, mean_2, gap = (predict(name) for name in ("mean_1", "mean_2", "gap"))
    for count in batches:
        first, second = (model.draw(i, count) @ coefficient for i in (1, 2))
        yield Sampled("$m_1$", NormalMean.of(first, mean_1))
        yield Sampled("$m_2$", NormalMean.of(second, mean_2))
        yield Sampled("$m_1 - m_2$", NormalMean.of(first - second, gap))


experiment = Experiment(identities, simulation)
