"""Densities that are given only up to a factor."""

from __future__ import annotations

import re

from stepcheck import terms as t
from stepcheck.reading.steps.densities.values import (
    general,
)
from stepcheck.reading.steps.instantiation import Problem

_GREEK = re.compile(r"\\(?!math|bold|bar|tilde|vec|dots)|^w$")


def define_by_kernels(problem: Problem) -> None:
    """After p(θ | σ) ∝ g, that density is g times a positive function of every name but θ."""
    wanted = [side for side in problem.claim.children[:1] if isinstance(side, t.Apply) and t.density_of(side)]
    for number, (given, fact) in enumerate(list(problem.givens.items())):
        if not (isinstance(given, t.Proportional) and isinstance(value := given.left, t.Apply)):
            continue
        if (
            not t.density_of(value)
            or general(value) != value
            or value.function in t.definitions(problem.givens)
        ):
            continue
        names = t.underlying_names(given.right, t.definitions(problem.givens))
        if value.function in names or not (moving := _variables_of_kernel(value)):
            continue
        held = [name for name in dict.fromkeys([*names, *value.arguments]) if name not in moving]
        plain = [
            name for name in held if isinstance(name, t.Var) and name not in t.definitions(problem.givens)
        ]
        members = [part for part in t.walk(given) if isinstance(part, t.Member)]
        first = {m.family[(t.as_term(1),) * len(m.indices)]: None for m in members}
        if any(isinstance(name, t.Family) and name not in map(t.name_of, members) for name in held):
            continue
        if any(part.value in held for each in wanted for part in t.outcomes(each)[0]):
            continue  # its factor is not known, though the claim is about that variable
        label = rf"\kappa_{{{number + 1}}}"
        constant = t.Function(label)(*plain, *first) if plain or first else t.scalar(label)
        del problem.givens[given]
        problem.givens[t.Define(value, t.Exp(constant) * given.right)] = fact


def _variables_of_kernel(value: t.Apply) -> list[t.Term]:
    """Those before the bar. A likelihood, whose subject is data, is a function of its parameter instead."""
    subjects, conditions = t.outcomes(value)
    is_data = all(part.value is None or not _GREEK.search(part.variate.label) for part in subjects)
    if conditions and is_data:
        subjects = [part for part in conditions if len(conditions) == 1 or _is_a_location(part)]
    return [part.value for part in subjects if part.value is not None]


def _is_a_location(part: t.Outcome) -> bool:
    return part.variate.label in (r"\theta", r"\beta", r"\mu", "w")
