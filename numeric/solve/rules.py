"""Allocates points to classes: a fit gives log density ratios, and the priors and costs then decide."""

from typing import Any

import numpy as np

from derivations import several_populations as several
from derivations.notation import N1, N2, C, Delta, S, U, c, c12, c21, q1, q2, x, xbar1, xbar2
from numeric.evaluation import PRECISE, Array, mp
from numeric.solve import formulas
from numeric.solve.exercise import Stakes, Statistics

TIE = 1e-9
"""Whole-number exercises put points exactly on a boundary, where rounding error must not decide."""


def pair_stakes(stakes: Stakes, first: Any = 0, second: Any = 1) -> dict[Any, Array]:
    """The priors and costs of two classes, under the names that the derivations use."""
    priors, costs = stakes.priors, stakes.costs.astype(float)
    return {q1: priors[first], q2: priors[second], c21: costs[first, second], c12: costs[second, first]}


def log_ratios(fit: Statistics, points: Array) -> Array:
    """For each point and class, the log of that class's fitted density over the last class's."""
    values = {S: fit.covariance, x: points, xbar2: fit.means[-1]}
    ratios = [formulas.STATISTIC(values | {xbar1: mean}) for mean in fit.means[:-1]]
    return np.column_stack([*ratios, np.zeros(len(points))])


def likelihood_ratios(fit: Statistics, points: Array) -> Array:
    """For each point and class, the maximised likelihood over the last class's, to the power 2/(N + 1)."""
    assert fit.sizes is not None and fit.divisor is not None
    values = {C: fit.divisor * fit.covariance, x: points, xbar2: fit.means[-1], N2: fit.sizes[-1]}
    classes = zip(fit.means, fit.sizes, strict=True)
    return np.column_stack([formulas.LIKELIHOOD_RATIO(values | {xbar1: m, N1: size}) for m, size in classes])


def _densities(ratios: Array) -> Array:
    """Densities from log ratios, each row divided by its greatest so that it cannot underflow."""
    return np.asarray(np.exp(ratios - ratios.max(axis=1, keepdims=True)))


def posteriors(ratios: Array, stakes: Stakes) -> Array:
    if len(stakes.priors) > 2:
        weights = stakes.priors * _densities(ratios)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))
    statistic = ratios[:, 0] - ratios[:, 1]
    first = formulas.POSTERIOR(pair_stakes(stakes) | {U: statistic})
    return np.column_stack([first, formulas.POSTERIOR(pair_stakes(stakes, 1, 0) | {U: -statistic})])


def merits(ratios: Array, stakes: Stakes) -> Array:
    """For each point and class, a number that is greatest where the expected cost is least."""
    count = len(stakes.priors)
    if count == 2:
        return np.asarray(ratios - [formulas.THRESHOLD(pair_stakes(stakes)), 0])
    if stakes.has_equal_costs:
        return np.asarray(ratios + np.log(stakes.priors))
    densities = _densities(ratios).T
    values = {
        several.J: count,
        several.q: stakes.priors,
        several.cost: stakes.costs.T,
        several.density: lambda classes, _: densities[classes.ravel().astype(int) - 1],
        x: np.zeros((len(ratios), 1)),
    }
    costs = np.column_stack([formulas.LOCAL_COST(values | {several.i: i + 1}) for i in range(count)])
    return np.asarray(-np.log(np.maximum(costs, np.finfo(float).tiny)))


def best(merit: Array) -> Array:
    """The class of each point. A tie goes to the earlier class."""
    return np.asarray(np.argmax(merit >= merit.max(axis=1, keepdims=True) - TIE, axis=1))


def is_tied(merit: Array) -> Array:
    return np.asarray((merit >= merit.max(axis=1, keepdims=True) - TIE).sum(axis=1) > 1)


def allocated(ratios: Array, stakes: Stakes) -> Array:
    return best(merits(ratios, stakes))


def minimax_threshold(distance: float, stakes: Stakes) -> float:
    """The root of the difference of the two risks. They can both be too small for a float."""
    if stakes.has_equal_costs:
        return 0.0

    def side(threshold: float) -> float:
        values = pair_stakes(stakes) | {Delta: distance, c: threshold}
        return float(mp.sign(formulas.RISK_BALANCE(values, PRECISE).item()))

    reach = 1.0
    while side(-reach) == side(reach):
        reach *= 4
    return float(mp.findroot(side, (-reach, reach), solver="bisect", tol=1e-16, maxsteps=2000, verify=False))
