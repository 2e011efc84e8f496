"""From an exercise to its worked key, which holds every number that the exercise can ask for."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from derivations import several_populations as several
from derivations.notation import N1, N2, S, Sigma, d, l, x, xbar1, xbar2
from numeric.evaluation import Arithmetic, Array
from numeric.solve import error_rates, formulas, rules
from numeric.solve.error_rates import CountedErrors, ModelErrors, counted_errors
from numeric.solve.estimates import accuracy_notes, estimated, require_usable
from numeric.solve.exercise import Exercise, Observations, Stakes, Statistics
from numeric.solve.inference import (
    CanonicalVariates,
    EqualCovariancesTest,
    EqualMeansTest,
    canonical_variates,
    equal_covariances_test,
    equal_means_test,
)
from numeric.solve.leave_one_out import SingularWithoutRow, left_out_log_densities
from numeric.solve.quadratic import QuadraticRule, quadratic_rule, why_not_quadratic

_MOST_EXACT_VARIABLES = 4
_MOST_EXACT_ROWS = 200


@dataclass(frozen=True)
class Pair:
    """The discriminant between two classes. The first is chosen where coefficient′x ≥ cutoff."""

    first: int
    second: int
    coefficient: Array
    midpoint: Any
    d2: Any
    score_means: Array
    threshold: float
    """What the priors and costs add to the midpoint."""

    @property
    def cutoff(self) -> float:
        return float(self.midpoint + self.threshold)


@dataclass(frozen=True)
class Algebra:
    """The rational stages, as floats or as fractions."""

    fit: Statistics
    inverse: Array
    pairs: tuple[Pair, ...]


@dataclass(frozen=True)
class Regression:
    coefficient: Array
    factor: float
    r_squared: float
    hotelling: float
    """The greatest value of Fisher's criterion."""


@dataclass(frozen=True)
class TwoClasses:
    fisher: Array
    """Fisher's direction, scaled so that its scores have variance 1 within the classes."""
    regression: Regression | None
    """None without the sample sizes."""
    minimax_threshold: float
    minimax_errors: ModelErrors


@dataclass(frozen=True)
class Allocations:
    """A row or an entry for each new point."""

    scores: Array
    """With two classes, coefficient′x. With more, each class's linear score, with the log of its prior."""
    posteriors: Array
    plug_in: Array
    is_tied: Array
    """Whether it lies on a boundary of the plug-in rule."""
    minimax: Array | None
    likelihood: Array | None
    likelihood_ratios: Array | None


@dataclass(frozen=True)
class Key:
    exercise: Exercise
    rounded: Algebra
    exact: Algebra | None
    """The same in fractions, for an exercise small enough to work by hand."""
    class_coefficients: Array
    class_constants: Array
    two_classes: TwoClasses | None
    allocations: Allocations
    plug_in: ModelErrors
    apparent: CountedErrors | None
    leave_one_out: CountedErrors | None
    test: CountedErrors | None
    canonical: CanonicalVariates | None
    equal_means: EqualMeansTest | None
    equal_covariances: EqualCovariancesTest | None
    quadratic: QuadraticRule | None
    why_not_quadratic: str | None
    notes: tuple[str, ...]

    @property
    def fit(self) -> Statistics:
        return self.rounded.fit

    @property
    def pair(self) -> Pair:
        """The first two classes."""
        return self.rounded.pairs[0]

    def members(self, group: int) -> Array:
        """The observations of one class. Summary statistics have none."""
        data = self.exercise.data
        return data.values[data.groups == group] if isinstance(data, Observations) else self.fit.means[:0]


def worked_key(exercise: Exercise) -> Key:
    data, stakes = exercise.data, exercise.stakes
    fit = estimated(data)
    require_usable(fit)
    rounded = _algebra(fit, stakes, formulas.FLOATS)
    two = _two_classes(fit, rounded.pairs[0], stakes) if len(fit.classes) == 2 else None
    notes = [*exercise.notes, *accuracy_notes(fit)]
    apparent = left_out = test = canonical = equal_means = quadratic = equal_covariances = None
    if isinstance(data, Observations):
        apparent = counted_errors(data, rules.log_ratios(fit, data.values), stakes)
        try:
            left_out = counted_errors(data, left_out_log_densities(data, fit), stakes)
        except SingularWithoutRow as reason:
            notes.append(f"There is no leave-one-out error rate: {reason}.")
    if exercise.test:
        test = counted_errors(exercise.test, rules.log_ratios(fit, exercise.test.values), stakes)
    if fit.sizes is not None:
        canonical = canonical_variates(fit)
        equal_means = equal_means_test(canonical.eigenvalues, fit.sizes, len(fit.variables))
    if not (obstacle := why_not_quadratic(fit)):
        quadratic, equal_covariances = quadratic_rule(exercise, fit), equal_covariances_test(fit)
    origin = np.zeros((1, len(fit.variables)))
    return Key(
        exercise=exercise,
        rounded=rounded,
        exact=_exact_algebra(data, stakes),
        class_coefficients=formulas.COEFFICIENT({S: fit.covariance, xbar1: fit.means, xbar2: origin}),
        class_constants=_linear_scores(fit, origin, np.ones(len(fit.classes)))[0],
        two_classes=two,
        allocations=_allocations(exercise.new_values, rounded, two, stakes),
        plug_in=error_rates.plug_in_errors(fit, stakes),
        apparent=apparent,
        leave_one_out=left_out,
        test=test,
        canonical=canonical,
        equal_means=equal_means,
        equal_covariances=equal_covariances,
        quadratic=quadratic,
        why_not_quadratic=obstacle,
        notes=tuple(notes),
    )


def _exact_algebra(data: Observations | Statistics, stakes: Stakes) -> Algebra | None:
    is_long = isinstance(data, Observations) and len(data.values) > _MOST_EXACT_ROWS
    if is_long or max(len(data.variables), len(data.classes)) > _MOST_EXACT_VARIABLES:
        return None
    return _algebra(estimated(data, formulas.FRACTIONS), stakes, formulas.FRACTIONS)


def _algebra(fit: Statistics, stakes: Stakes, arithmetic: Arithmetic) -> Algebra:
    first, second = np.array(list(combinations(range(len(fit.classes)), 2))).T
    values = {S: fit.covariance, xbar1: fit.means[first], xbar2: fit.means[second]}
    coefficients = formulas.COEFFICIENT(values, arithmetic)
    columns = (
        first.tolist(),
        second.tolist(),
        coefficients,
        formulas.MIDPOINT(values, arithmetic),
        formulas.DISTANCE(values, arithmetic),
        formulas.SCORE({l: coefficients, x: fit.means[[first, second]]}, arithmetic).T,
        formulas.THRESHOLD(rules.pair_stakes(stakes, first, second)).tolist(),
    )
    return Algebra(fit, formulas.INVERSE(values, arithmetic), tuple(map(Pair, *columns)))


def _two_classes(fit: Statistics, pair: Pair, stakes: Stakes) -> TwoClasses:
    values: dict[Any, Any] = {S: fit.covariance, d: fit.means[0] - fit.means[1]}
    direction = formulas.FISHER_DIRECTION(values)
    regression = None
    if fit.sizes is not None:
        values |= {N1: fit.sizes[0], N2: fit.sizes[1]}
        scalars = (formulas.REGRESSION_FACTOR, formulas.R_SQUARED, formulas.FISHER_MAXIMUM)
        regression = Regression(formulas.REGRESSION(values), *(float(each(values)) for each in scalars))
    threshold = rules.minimax_threshold(pair.d2, stakes)
    errors = error_rates.threshold_errors(pair.d2, threshold, stakes)
    return TwoClasses(direction / np.sqrt(pair.d2), regression, threshold, errors)


def _linear_scores(fit: Statistics, points: Array, priors: Array) -> Array:
    values = {Sigma: fit.covariance, several.mu: fit.means, several.q: priors, x: points}
    return np.column_stack([formulas.LINEAR_SCORE(values | {several.i: i + 1}) for i in range(len(priors))])


def _allocations(points: Array, rounded: Algebra, two: TwoClasses | None, stakes: Stakes) -> Allocations:
    fit = rounded.fit
    ratios = rules.log_ratios(fit, points)
    minimax = likelihood = powers = None
    if two:
        scores = formulas.SCORE({l: rounded.pairs[0].coefficient, x: points})
        minimax = rules.best(ratios - [two.minimax_threshold, 0])
    else:
        scores = _linear_scores(fit, points, stakes.priors)
    if fit.sizes is not None:
        powers = rules.likelihood_ratios(fit, points)
        likelihood = rules.allocated((fit.sizes.sum() + 1) / 2 * np.log(powers), stakes)
    merit, posteriors = rules.merits(ratios, stakes), rules.posteriors(ratios, stakes)
    return Allocations(
        scores, posteriors, rules.best(merit), rules.is_tied(merit), minimax, likelihood, powers
    )
