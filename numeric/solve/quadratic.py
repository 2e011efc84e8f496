"""The quadratic rule, in which each class has its own covariance matrix: its terms, choices and errors."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from derivations.notation import mu1, mu2, x
from derivations.quadratic_rule import Sigma1, Sigma2
from numeric.evaluation import Array
from numeric.solve import formulas, rules
from numeric.solve.error_rates import CountedErrors, counted_errors
from numeric.solve.estimates import is_definite
from numeric.solve.exercise import Exercise, Observations, Statistics
from numeric.solve.leave_one_out import SingularWithoutRow, left_out_quadratic_log_densities


@dataclass(frozen=True)
class QuadraticTerms:
    """The coefficients of Q = x′Ax + b′x + a, the log ratio of the two fitted densities."""

    matrix: Array
    vector: Array
    constant: float


@dataclass(frozen=True)
class QuadraticRule:
    log_determinants: Array
    """The log determinant of each class's covariance matrix."""
    terms: QuadraticTerms | None
    """None with more than two classes."""
    allocations: Array
    posteriors: Array
    """Both have an entry for each new point."""
    apparent: CountedErrors | None
    leave_one_out: CountedErrors | None
    test: CountedErrors | None


def why_not_quadratic(fit: Statistics) -> str | None:
    if fit.class_covariances is None or fit.sizes is None:
        return "only the pooled covariance matrix is given"
    for name, size, matrix in zip(fit.classes, fit.sizes, fit.class_covariances, strict=True):
        if size <= len(matrix):
            return f"class {name!r} has no more observations than there are variables"
        if not is_definite(matrix):
            return f"the covariance matrix of class {name!r} is not positive definite"
    return None


def quadratic_log_ratios(fit: Statistics, points: Array) -> Array:
    """For each point and class, the log of that class's fitted density over a density that all share."""
    assert fit.class_covariances is not None
    shared = {x: points, mu2: fit.means.mean(axis=0), Sigma2: fit.covariance}
    classes = zip(fit.means, fit.class_covariances, strict=True)
    return np.column_stack([formulas.QUADRATIC(shared | {mu1: mean, Sigma1: own}) for mean, own in classes])


def quadratic_rule(exercise: Exercise, fit: Statistics) -> QuadraticRule:
    data, stakes, covariances = exercise.data, exercise.stakes, fit.class_covariances
    assert covariances is not None
    terms = apparent = left_out = test = None
    if len(fit.classes) == 2:
        values = {mu1: fit.means[0], mu2: fit.means[1], Sigma1: covariances[0], Sigma2: covariances[1]}
        matrix, vector, constant = (term(values) for term in formulas.QUADRATIC_TERMS)
        terms = QuadraticTerms(matrix, vector, float(constant))
    if isinstance(data, Observations):
        apparent = counted_errors(data, quadratic_log_ratios(fit, data.values), stakes)
        with suppress(SingularWithoutRow):
            left_out = counted_errors(data, left_out_quadratic_log_densities(data, fit), stakes)
    if exercise.test:
        test = counted_errors(exercise.test, quadratic_log_ratios(fit, exercise.test.values), stakes)
    ratios = quadratic_log_ratios(fit, exercise.new_values)
    return QuadraticRule(
        np.linalg.slogdet(covariances).logabsdet,
        terms,
        rules.allocated(ratios, stakes),
        rules.posteriors(ratios, stakes),
        apparent,
        left_out,
        test,
    )
