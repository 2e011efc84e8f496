"""How often a rule errs: under the fitted normal model, and on observations."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from derivations.notation import Delta, S, c, xbar1, xbar2
from numeric.evaluation import Array
from numeric.solve import formulas, rules
from numeric.solve.exercise import LabelledRows, Stakes, Statistics

_DRAWS = 2**17


@dataclass(frozen=True)
class ModelErrors:
    by_class: Array
    overall: float
    """Weighted by the priors."""
    expected_cost: float
    is_simulated: bool = False


@dataclass(frozen=True)
class CountedErrors:
    rows: LabelledRows
    chosen: Array
    """The place of the class that each row goes to."""
    tied: Array
    """The places of the rows that lie on a boundary, and so go to the earlier class."""

    @property
    def confusion(self) -> Array:
        """A row for the true class and a column for the class chosen."""
        count = len(self.rows.classes)
        return np.bincount(self.rows.groups * count + self.chosen, minlength=count**2).reshape(count, count)

    @property
    def mistaken(self) -> Array:
        """The places of the rows that go to another class."""
        return np.flatnonzero(self.chosen != self.rows.groups)

    @property
    def count(self) -> int:
        return len(self.mistaken)

    @property
    def rate(self) -> float:
        return self.count / len(self.chosen)

    @property
    def by_class(self) -> Array:
        """NaN for a class that a test set lacks."""
        sizes = self.rows.sizes
        return np.asarray((sizes - np.diag(self.confusion)) / np.where(sizes, sizes, np.nan))


def counted_errors(rows: LabelledRows, ratios: Array, stakes: Stakes) -> CountedErrors:
    """Allocate the rows by their log density ratios, and count the mistakes."""
    merit = rules.merits(ratios, stakes)
    return CountedErrors(rows, rules.best(merit), np.flatnonzero(rules.is_tied(merit)))


def two_class_errors(distance: Any, threshold: Any) -> Array:
    values = {Delta: distance, c: threshold}
    return np.stack([formulas.FIRST_ERROR(values), formulas.SECOND_ERROR(values)], axis=-1)


def threshold_errors(distance: float, threshold: float, stakes: Stakes) -> ModelErrors:
    return _weighted(two_class_errors(distance, threshold), stakes.costs.sum(axis=1), stakes)


def plug_in_errors(fit: Statistics, stakes: Stakes) -> ModelErrors:
    """The error rates that the rule would have if the estimates were the parameters."""
    distances = formulas.DISTANCE({S: fit.covariance, xbar1: fit.means[:, None], xbar2: fit.means[None]})
    if len(distances) == 2:
        return threshold_errors(distances[0, 1], float(formulas.THRESHOLD(rules.pair_stakes(stakes))), stakes)
    if len(distances) == 3 and stakes.has_equal_costs:
        errors = np.array([_either_of_two_wins(own, distances, stakes) for own in range(3)])
        return _weighted(errors, stakes.costs.max(axis=1), stakes)
    chances = _drawn_chances(distances, stakes)
    cost = float(stakes.priors @ (chances * stakes.costs).sum(axis=1))
    errors = 1 - np.diag(chances)
    return ModelErrors(errors, float(stakes.priors @ errors), cost, is_simulated=True)


def _weighted(errors: Array, costs: Array, stakes: Stakes) -> ModelErrors:
    return ModelErrors(errors, float(stakes.priors @ errors), float(stakes.priors @ (errors * costs)))


def _either_of_two_wins(own: int, distances: Array, stakes: Stakes) -> float:
    """The two statistics against the other classes are bivariate normal."""
    from scipy.stats import multivariate_normal

    others = np.delete(np.arange(3), own)
    apart = distances[own, others]
    thresholds = formulas.THRESHOLD(rules.pair_stakes(stakes, own, others))
    each = two_class_errors(apart, thresholds)[:, 0]
    covariance = _inner_products(distances, own)[np.ix_(others, others)]
    correlation = covariance[0, 1] / np.sqrt(apart.prod())
    if abs(correlation) > 1 - 1e-9:
        # The means lie on a line, so one event contains the other, or they are the two tails.
        return float(each.max() if correlation > 0 else min(each.sum(), 1))
    limits = (thresholds - apart / 2) / np.sqrt(apart)
    both = multivariate_normal.cdf(limits, cov=[[1, correlation], [correlation, 1]], allow_singular=True)
    return float(each.sum() - np.clip(both, 0, each.min()))


def _inner_products(distances: Array, origin: int) -> Array:
    """The Gram matrix of the means, measured from one. It is the covariance of the log ratios."""
    return np.asarray((distances[origin][:, None] + distances[origin] - distances) / 2)


def _drawn_chances(distances: Array, stakes: Stakes) -> Array:
    """The chance that a member of each class goes to each class, by quasi-Monte Carlo."""
    from scipy.stats.qmc import MultivariateNormalQMC

    count = len(distances)
    variances, axes = np.linalg.eigh(_inner_products(distances, 0))
    factor = (axes * np.sqrt(np.maximum(variances, 0)))[:, ::-1]
    noise = MultivariateNormalQMC(np.zeros(count), seed=0).random(_DRAWS) @ factor.T
    chosen = (rules.allocated(noise - apart / 2, stakes) for apart in distances)
    return np.array([np.bincount(classes, minlength=count) for classes in chosen]) / _DRAWS
