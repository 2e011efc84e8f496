"""What a step needs for its logarithms and roots to have values."""

from __future__ import annotations

from collections.abc import Iterator

from stepcheck import terms
from stepcheck.reading.steps.instances import inlined, instances
from stepcheck.reading.steps.instantiation import Problem
from stepcheck.terms import Statement

MAX_CONDITIONS = 10


def domain_conditions(problem: Problem) -> list[Statement]:
    """That each factor under a logarithm or a root is positive, but for those that are so anyway."""
    functions = {name: each for name, each in terms.definitions(problem.givens).items() if each.parameters}
    found: dict[Statement, None] = {}
    for instance in instances(inlined(problem.claim, functions)):
        for factor in _positive_parts(instance.part):
            is_matrix = isinstance(factor, terms.Det) and isinstance(factor.matrix, terms.Var)
            if terms.free_names(factor) and not isinstance(factor, terms.Count):
                condition = (
                    terms.definite(factor.children[0]) if is_matrix and _is_covariance(factor) else factor > 0
                )
                found[instance.everywhere(condition)] = None
    return [each for each in found if each not in problem.givens][:MAX_CONDITIONS]


def _is_covariance(determinant: terms.Term) -> bool:
    return r"\Sigma" in getattr(determinant.children[0], "name", "")


def _positive_parts(node: terms.Node) -> Iterator[terms.Term]:
    match node:
        case terms.Log(argument) | terms.Sqrt(argument) if argument.is_scalar:
            yield from _factors(argument)
        case terms.Pow(base, exponent) if base.is_scalar and not _is_whole(exponent):
            yield from _factors(base)
        case terms.Special("gamma", argument):
            yield argument


def _is_whole(exponent: terms.Term) -> bool:
    if isinstance(exponent, terms.Neg):
        return _is_whole(exponent.term)
    return isinstance(exponent, terms.Number) and exponent.value.denominator == 1


def _factors(term: terms.Term) -> Iterator[terms.Term]:
    match term:
        case terms.Mul(factors) if all(
            each.is_scalar and not isinstance(each, terms.Neg) for each in factors
        ):
            for each in factors:
                yield from _factors(each)
        case terms.Div(top, bottom):
            yield from (*_factors(top), *_factors(bottom))
        case terms.Pow(base, terms.Number(value)) if value % 2 == 0 and r"\sigma" not in str(base):
            yield term
        case terms.Pow(base) | terms.Sqrt(base):
            yield from _factors(base)
        case terms.Exp() | terms.NormalDensity() | terms.Special("gamma") | terms.Product():
            return
        case _:
            yield term
