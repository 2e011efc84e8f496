"""Three populations and an asymmetric matrix of costs: the rule against all procedures, and the scores."""

from typing import Any

import numpy as np

from derivations.notation import x
from derivations.several_populations import J, R, cost, density, h, i, m, mu, q
from numeric.evaluation import Array
from numeric.experiment import Batches, Comparison, Experiment, Measurements, Sampled
from numeric.finite_space import FiniteSpace
from numeric.model import NormalModel
from numeric.predictions import Predictor

_PRIORS = (0.25, 0.4375, 0.3125)
_COSTS = ((0, 1.5, 2), (3, 0, 0.75), (1.25, 2.5, 0))
_EACH = np.array([[1], [2], [3]])


def _space(model: NormalModel) -> tuple[FiniteSpace, list[Array], dict[Any, Any]]:
    means = [model.means[1], model.means[2], model.draw(2)]
    space = FiniteSpace(model, means, _PRIORS, _COSTS)
    values = {J: 3, q: _PRIORS, density: lambda j, at: space.densities[j.astype(int) - 1, space.locate(at)]}
    return space, means, values


def _losses(predict: Predictor, space: FiniteSpace, values: dict[Any, Any]) -> tuple[Array, Array]:
    """The proved loss of the rival procedure, and the proved least loss."""
    rival = space.rival
    region = {R: lambda choice, at: rival[space.locate(at)] == choice.astype(int) - 1}
    scope = predict.scope("loss", {**values, **region, cost: _COSTS, x: space.measure})
    cheapest = scope.where({i: _EACH, x: space.centres})(h(i, x)).min(axis=0)
    least = predict("optimal", {x: space.measure, m: lambda at: cheapest[space.locate(at)]})
    return scope(predict.derivation["loss"].term), least


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    space, means, values = _space(model)
    of_rival, least = _losses(predict, space, values)
    yield Comparison("Expected loss on a finite space", space.loss(space.rival), of_rival)
    yield Comparison("Least loss of all procedures", space.loss(space.best), least)
    of_others = (1 - np.eye(3, dtype=int)) @ (space.priors[:, None] * space.densities)
    unit = predict("equal_costs", {**values, i: _EACH, x: space.centres})
    yield Comparison("$h_i$ with equal costs", of_others, unit)
    points, log_priors = model.points(), model.tools.arithmetic.log(space.priors)
    shared, *logs = (
        model.tools.log_density(points, mean, model.covariance) for mean in (0 * means[0], *means)
    )
    scores = predict("score", {q: _PRIORS, mu: means, i: _EACH, x: points})
    yield Comparison("The linear scores", log_priors[:, None] + np.array(logs) - shared, scores)


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    space, _, values = _space(model)
    (of_rival, least), best, rival = _losses(predict, space, values), space.best, space.rival
    for count in batches:
        yield Sampled("Mean loss of a procedure", space.simulated_loss(rival, count, of_rival))
        yield Sampled("Mean loss of the best procedure", space.simulated_loss(best, count, least))


experiment = Experiment(identities, simulation)
