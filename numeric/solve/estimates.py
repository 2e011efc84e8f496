"""Means and the pooled covariance matrix, and the reasons why that matrix may have no inverse."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from derivations.notation import N1, C, n, x1, xbar1
from numeric.evaluation import Arithmetic, Array
from numeric.solve import formulas
from numeric.solve.exercise import LARGEST_NUMBER, Observations, Statistics, quoted
from stepcheck.errors import InputError

_SINGULAR = 1e-12
"""The share of a variable's variance that the others may leave unexplained, and still be said to fix it."""
_ILL_CONDITIONED = 1e7


def estimated(data: Observations | Statistics, arithmetic: Arithmetic = formulas.FLOATS) -> Statistics:
    if isinstance(data, Statistics):
        means, pooled = map(arithmetic.array, (data.means, data.covariance))
        each = None if data.class_covariances is None else arithmetic.array(data.class_covariances)
        return replace(data, means=means, covariance=pooled, class_covariances=each)
    means, scatters = means_and_scatters(data.values, data.groups, len(data.classes), arithmetic)
    pooled = formulas.POOLED({C: scatters.sum(axis=0), n: len(data.values) - len(data.classes)}, arithmetic)
    each = formulas.POOLED({C: scatters, n: data.sizes - 1}, arithmetic)
    return Statistics(data.source, data.classes, data.variables, data.sizes, means, pooled, each)


def means_and_scatters(
    values: Array, groups: Array, count: int, arithmetic: Arithmetic = formulas.FLOATS
) -> tuple[Array, Array]:
    means, scatters = [], []
    for group in range(count):
        rows = arithmetic.array(values[groups == group])
        # Measured from a member, so that a large common offset is not summed, and a constant stays one.
        sample = {x1: rows - rows[0], N1: len(rows)}
        mean = formulas.MEAN(sample, arithmetic)
        means.append(rows[0] + mean)
        scatters.append(formulas.SCATTER(sample | {xbar1: mean}, arithmetic))
    return np.array(means), np.array(scatters)


def require_usable(fit: Statistics) -> None:
    count, width = fit.means.shape
    if fit.divisor is not None and fit.divisor < width:
        raise InputError(
            f"{fit.source}: S is singular: {width} variables in {count} classes need at least "
            f"{width + count} observations, and there are {fit.divisor + count}"
        )
    for place in np.flatnonzero(np.diag(fit.covariance) < LARGEST_NUMBER**-2):
        if fit.covariance[place, place] < 0:
            raise InputError(f"{fit.source}: the variance of {fit.variables[place]!r} is negative")
        extent = " within each class" if np.ptp(fit.means[:, place]) else ""
        raise InputError(
            f"{fit.source}: column {fit.variables[place]!r} is constant{extent}, so S is singular. "
            "Leave it out with --ignore."
        )
    if reason := why_not_definite(fit.covariance, fit.variables):
        raise InputError(f"{fit.source}: {reason}")
    spread = np.sqrt(np.diag(fit.covariance))
    for first, second in combinations(range(count), 2):
        if np.all(abs(fit.means[first] - fit.means[second]) <= 1e-12 * spread):
            pair = quoted([fit.classes[first], fit.classes[second]])
            raise InputError(f"{fit.source}: classes {pair} have the same mean, so nothing separates them")


def is_definite(covariance: Array) -> bool:
    """Whether it is positive definite, by a margin that rounding error cannot reach."""
    has_variances = np.diag(covariance).min() >= LARGEST_NUMBER**-2
    return bool(has_variances and np.linalg.eigvalsh(_correlation(covariance))[0] > _SINGULAR)


def why_not_definite(covariance: Array, variables: tuple[str, ...]) -> str | None:
    """Names the first variable that those before it fix. The variances must be positive."""
    if is_definite(covariance):
        return None
    correlation = _correlation(covariance)
    for place in range(1, len(variables)):
        weights = np.linalg.solve(correlation[:place, :place], correlation[:place, place])
        least = np.linalg.eigvalsh(correlation[: place + 1, : place + 1])[0]
        if least > _SINGULAR:
            continue
        others = quoted([variables[n] for n in np.flatnonzero(abs(weights) > 1e-5 * abs(weights).max())])
        if least < -1e-9:
            return (
                f"S is not positive definite: no data have these covariances of {variables[place]!r} "
                f"with {others}. Check them, and their rounding."
            )
        return (
            f"S is singular: within the classes, column {variables[place]!r} is a linear function of "
            f"{others}. Leave one of them out with --ignore."
        )
    return None


def accuracy_notes(fit: Statistics) -> list[str]:
    condition = np.linalg.cond(_correlation(fit.covariance))
    if condition < _ILL_CONDITIONED:
        return []
    figures = int(15 - np.log10(condition))
    return [f"The variables are nearly collinear: trust only about {figures} figures of what uses S⁻¹."]


def _correlation(covariance: Array) -> Array:
    spread = np.sqrt(np.diag(covariance))
    correlation: Array = covariance / np.outer(spread, spread)
    return correlation
