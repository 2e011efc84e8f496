"""A problem goes in, and its names such as σ_X and μ_X come out defined as the moments that they spell."""

from __future__ import annotations

import re

from stepcheck import terms as t
from stepcheck.reading.steps.instantiation import Problem

_SPELLED = re.compile(r"\\(mu|sigma|rho)(?:_\{?([A-Z]),? ?([A-Z])?\}?)?")


def define_named_moments(problem: Problem) -> None:
    """Only of random scalars, and only names of which no given speaks."""
    random = {
        each.name: each
        for each in t.random_names(problem.givens)
        if isinstance(each, t.Var) and each.is_scalar
    }
    spoken_of = {name for given in problem.givens for name in t.free_names(given)}
    names = [each for each in t.free_names(problem.claim) if isinstance(each, t.Var) and each.is_scalar]
    spelled = {name: found for name in names if (found := _SPELLED.fullmatch(name.name))}
    deviations = [found[2] for found in spelled.values() if found[1] == "sigma" and found[2] and not found[3]]
    for name, found in spelled.items():
        # A bare ρ beside two standard deviations is the correlation of their variables.
        letters = list(filter(None, found.groups()[1:])) or (deviations if found[1] == "rho" else [])
        if name in spoken_of or not random.keys() >= set(letters):
            continue
        if (value := _moment(found[1], [random[letter] for letter in letters])) is not None:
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
