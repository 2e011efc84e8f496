"""The derivations' proved terms, each callable with the values of its names."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

import derivations
from derivations import notation, quadratic_rule, several_populations
from numeric.evaluation import DOUBLE, Arithmetic, Array, Scope
from stepcheck.terms import Implies, Proportional, Relation, Statement, Term


def _balanced_inverse(matrix: Array) -> Array:
    """Scaled to a diagonal near 1 first, so that the variables' units cost no accuracy."""
    scale = np.ldexp(1.0, -(np.frexp(np.linalg.diagonal(matrix))[1] // 2))
    scales = scale[..., :, None] * scale[..., None, :]
    inverse: Array = np.linalg.inv(matrix * scales) * scales
    return inverse


def _exact_inverse(matrix: Array) -> Array:
    inverse = fmpq_mat([[fmpq(entry.numerator, entry.denominator) for entry in row] for row in matrix]).inv()
    return np.array([[Fraction(int(entry.p), int(entry.q)) for entry in row] for row in inverse.tolist()])


def _fractions(values: Any) -> Array:
    """A float stands for the decimal that it prints as."""
    convert = np.frompyfunc(lambda value: Fraction(str(value) if isinstance(value, float) else value), 1, 1)
    return np.asarray(convert(np.asarray(values).astype(object)), dtype=object)


FLOATS = replace(DOUBLE, inverse=_balanced_inverse)
FRACTIONS = replace(DOUBLE, array=_fractions, inverse=_exact_inverse)
"""Exact arithmetic, for the terms that are rational."""


@dataclass(frozen=True)
class ProvedFormula:
    term: Term
    givens: tuple[Statement, ...] = ()

    def __call__(self, values: Mapping[Any, Any], arithmetic: Arithmetic = FLOATS) -> Array:
        with np.errstate(all="ignore"):
            return Scope(self.givens, values, arithmetic)(self.term)


def _end(derivation: str, name: str) -> ProvedFormula:
    result = derivations.load(derivation)[name]
    match result.conclusion:
        case Implies(_, Proportional(_, direction)):
            return ProvedFormula(direction, result.givens)
    return ProvedFormula(result.term, result.givens)


def _start(derivation: str, name: str) -> ProvedFormula:
    result = derivations.load(derivation)[name]
    assert isinstance(result.conclusion, Relation)
    return ProvedFormula(result.conclusion.left, result.givens)


MEAN = ProvedFormula(notation.MEANS[0].value)
SCATTER = ProvedFormula(notation.scatter1(notation.xbar1))
POOLED = ProvedFormula(notation.POOLED_COVARIANCE.value)
INVERSE = ProvedFormula(notation.S.inv)

COEFFICIENT = _end("plug_in_statistic", "coefficient")
MIDPOINT = _end("plug_in_statistic", "midpoint")
MIDPOINT_OF_L = _start("plug_in_statistic", "midpoint")
DISTANCE = _end("plug_in_statistic", "distance")
DISTANCE_OF_L = _start("plug_in_statistic", "distance")
STATISTIC = _end("plug_in_statistic", "statistic")
SCORE = _start("sample_fisher", "discriminant")

FISHER_DIRECTION = _end("sample_fisher", "direction")
FISHER_MAXIMUM = _end("sample_fisher", "attained")
REGRESSION = _end("regression_coefficient", "coefficient")
REGRESSION_FACTOR = _start("regression_coefficient", "positive")
R_SQUARED = _end("regression_coefficient", "r_squared")

THRESHOLD = _end("log_density_ratio", "cutoff")
POSTERIOR = _end("log_density_ratio", "posterior")
FIRST_ERROR = _end("error_probabilities", "error_1")
SECOND_ERROR = _end("error_probabilities", "error_2")
RISK_BALANCE = _end("minimax_rule", "balance")
LIKELIHOOD_RATIO = _end("likelihood_ratio", "ratio")

LINEAR_SCORE = _end("several_populations", "score")
LOCAL_COST = ProvedFormula(several_populations.LOCAL_COST.value)

OWN_DISTANCE = _end("leave_one_out", "own_distance")
OTHER_DISTANCE = _end("leave_one_out", "other_distance")
SHRINKAGE = _end("leave_one_out", "determinant")

QUADRATIC = _end("quadratic_rule", "distances")
QUADRATIC_TERMS = [
    ProvedFormula(name, QUADRATIC.givens) for name in (quadratic_rule.A, quadratic_rule.b, quadratic_rule.a)
]
