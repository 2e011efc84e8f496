"""A problem goes in, and its names such as σ_X and μ_X come out defined as the moments that they spell."""

from __future__ import annotations

import re
from collections.abc import Container

from stepcheck import terms as t
from stepcheck.reading.steps.instantiation import Problem

_SPELLED = re.compile(r"\\(mu|sigma|rho)_\{?([A-Z]),? ?([A-Z])?\}?")


def define_named_moments(problem: Problem, introduced: Container[str]) -> None:
    """Only of random scalars, and only names of which neither a given nor the text speaks.

    `introduced` has the outlines of the names that the text writes alone, or on the left of a relation.
    """
    random = {
        each.name: each
        for each in t.random_names(problem.givens)
        if isinstance(each, t.Var) and each.is_scalar
    }
    spoken_of = {name for given in problem.givens for name in t.free_names(given)}
    in_words = {each.latex for each in problem.symbols.values() if each.name.outline in introduced}
    names = (each for each in t.free_names(problem.claim) if isinstance(each, t.Var) and each.is_scalar)
    for name in names:
        found = _SPELLED.fullmatch(name.name)
        if found is None or name in spoken_of or name.name in in_words:
            continue
        letters = list(filter(None, found.groups()[1:]))
        value = _moment(found[1], [random[each] for each in letters]) if random.keys() >= {*letters} else None
        if value is not None:
            problem.givens[t.Define(name, value)] = None


def _moment(letter: str, variables: list[t.Var]) -> t.Term | None:
    match letter, variables:
        case "mu", [x]:
            return t.Expectation(x)
        case "sigma", [x]:
            return t.Sqrt(t.Variance(x))
        case "sigma", [x, y]:
            return t.Covariance(x, y)
        case "rho", [x, y]:
            return t.Covariance(x, y) / (t.Sqrt(t.Variance(x)) * t.Sqrt(t.Variance(y)))
    return None
