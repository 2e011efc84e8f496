"""The two errors of the rule U ≥ c against integrals of the normal density, and against counted mistakes."""

from typing import Any

import numpy as np
from scipy import optimize

from derivations.notation import c
from numeric.curves import curve
from numeric.evaluation import Array
from numeric.experiment import Batches, Comparison, Experiment, Measurements, Sampled
from numeric.model import ModelSetting, NormalModel
from numeric.predictions import Predictor
from numeric.statistical_tests import BoundedMean, Frequency
from stepcheck.results.simulation import Figure

CUTOFF = 0.625
_FAR = 24


class RuleErrors:
    """The log ratio is a linear function of standard normals. Its mean and spread are read off its values."""

    def __init__(self, model: NormalModel) -> None:
        self._model = model
        self._means = {i: model.log_ratio(model.means[i]) for i in (1, 2)}
        slopes = model.log_ratio(model.means[1] + model.root.T) - self._means[1]
        self._spread = (slopes @ slopes) ** 0.5

    def chance(self, population: int, cutoff: Any) -> Any:
        beyond = (cutoff - self._means[population]) / self._spread
        return self._model.tools.normal_tail(-beyond if population == 1 else beyond)

    def risks(self, cutoff: Any) -> Any:
        return np.array([self._model.costs[i - 1] * self.chance(i, cutoff) for i in (1, 2)])

    def cost_densities(self, cutoff: Any) -> Array:
        """How fast each population's part of the expected cost changes with the cut-off, without its sign."""
        model = self._model
        offsets, variance = model.array([[cutoff - self._means[i]] for i in (1, 2)]), [[self._spread**2]]
        logs = model.tools.log_density(offsets, model.array([0]), model.array(variance))
        return np.asarray(model.tools.arithmetic.exp(logs) * model.priors * model.costs)


def _paid(model: NormalModel, values: Array, is_first: Array, cutoff: Any) -> Array:
    is_wrong = (values >= cutoff) != is_first
    return np.asarray(is_wrong * np.where(is_first, *model.costs))


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    errors, at = RuleErrors(model), {c: CUTOFF}
    chances = [errors.chance(i, CUTOFF) for i in (1, 2)]
    for i, name, far in ((1, "$P(2|1)$", -_FAR), (2, "$P(1|2)$", _FAR)):
        yield Comparison(name, chances[i - 1], predict(f"error_{i}", at))
        in_tail = predict(f"error_{i}", {c: far})
        yield Comparison(f"{name} far in the tail, $c = {far}$", errors.chance(i, far), in_tail)
    at_zero = [predict(name).item() for name in ("error_at_zero", "other_error_at_zero")]
    yield Comparison("Both errors at $c = 0$", [errors.chance(i, 0) for i in (1, 2)], at_zero)
    cost = np.multiply(model.priors, model.costs) @ np.array(chances)
    yield Comparison("Expected cost", cost, predict("expected_cost", at))
    yield Comparison("Its slope", errors.cost_densities(CUTOFF) @ [1, -1], predict("slope", at))
    rising, falling = errors.cost_densities(predict("best_cutoff").item())
    yield Comparison("The two slopes cancel at the best $c$", rising, falling)


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    errors, best = RuleErrors(model), predict("best_cutoff")
    found = optimize.minimize_scalar(lambda cutoff: errors.risks(cutoff) @ model.priors, bracket=(-1, 1)).x
    yield Comparison("The best $c$, by search", found, best, searched=True)
    first, second = (predict(f"error_{i}", {c: CUTOFF}) for i in (1, 2))
    least = predict("expected_cost", {c: best})
    for count in batches:
        points, is_first = model.mixture(count, model.priors[0])
        values = model.quick_log_ratio(points)
        yield Sampled("$P(2|1)$", Frequency.of(values[is_first] < CUTOFF, first))
        yield Sampled("$P(1|2)$", Frequency.of(values[~is_first] >= CUTOFF, second))
        paid = _paid(model, values, is_first, best)
        yield Sampled("Mean cost at the best $c$", BoundedMean.of(paid, least, 0, max(model.costs)))


def figure(model: NormalModel, predict: Predictor) -> Figure:
    draws = 100_000
    points, is_first = model.mixture(draws, model.priors[0])
    values, grid = model.log_ratio(points), np.linspace(-5, 5, 101)
    simulated = [_paid(model, values, is_first, cutoff).mean() for cutoff in grid[::5]]
    parts = (model.priors[i] * model.costs[i] * predict(f"error_{i + 1}", {c: grid}) for i in (0, 1))
    curves = (
        curve("proved", "line", grid, predict("expected_cost", {c: grid}), 2),
        curve("simulated", "points", grid[::5], simulated, 2),
        *(curve(rf"from $\pi_{i}$", "dashed", grid, part, i - 1) for i, part in enumerate(parts, 1)),
        curve("Bayes cut-off", "vertical", [predict("best_cutoff")], [], 4),
    )
    caption = (
        rf"The expected cost of the rule $U \ge c$, with the mean cost over {draws:,} draws. Here "
        rf"$q_1 = {model.priors[0]:g}$, $c(2|1) = {model.costs[0]:g}$, $c(1|2) = {model.costs[1]:g}$, "
        rf"and the squared Mahalanobis distance is $\Delta = {model.setting.distance}$."
    )
    return Figure("expected_cost", caption, "cut-off $c$", "expected cost", curves)


experiment = Experiment(identities, simulation, (figure, ModelSetting(3, (7, 11), 4)))
