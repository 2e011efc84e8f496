"""Which names a claim's two sides rest on, and whether explicit givens pin them down."""

from __future__ import annotations

from collections.abc import Iterable

from stepcheck import terms
from stepcheck.reading.elaborate.symbols import Sort, Symbol
from stepcheck.reading.steps.environment import Environment
from stepcheck.reading.steps.instantiation import Problem
from stepcheck.reading.steps.spectra import tied_by_a_spectrum


def sides_of(statement: terms.Node) -> list[tuple[terms.Node, terms.Node]]:
    match statement:
        case terms.And(parts):
            return [pair for part in parts for pair in sides_of(part)]
        case terms.Relation(left, _, right) | terms.Proportional(left, right) | terms.Iff(left, right):
            return [(left, right)]
        case terms.Implies(left, right) | terms.Distributed(left, right):
            return [(left, right)]
    return []


def symbols_of(problem: Problem, names: Iterable[terms.Node]) -> list[Symbol]:
    """The document's names among these. Inferred sizes and built-in functions are none."""
    spelled = {
        each.density or (each.latex, each.sort is Sort.FUNCTION): each for each in problem.symbols.values()
    }
    keys = (n if n in spelled else (getattr(n, "name", ""), isinstance(n, terms.Function)) for n in names)
    return [spelled[key] for key in keys if key in spelled]


def unpinned(environment: Environment, problem: Problem, node: terms.Node) -> list[Symbol]:
    """The undefined names under `node` that no explicit given covers."""
    defined = terms.definitions(problem.givens)
    names = (name for name in terms.underlying_names(node, defined) if name not in defined)
    declared = environment.lexicon.declared
    return [
        each
        for each in symbols_of(problem, names)
        if each.key not in declared and each.sort is not Sort.INDEX
    ]


def is_pinned(environment: Environment, problem: Problem) -> bool:
    names = unpinned(environment, problem, problem.claim)
    is_all_counts = all(each.sort is Sort.COUNT for each in names)
    return not names or (is_all_counts and bool(problem.symbols.keys() & environment.lexicon.declared.keys()))


def one_sided(environment: Environment, problem: Problem, *, pinned_too: bool = False) -> list[Symbol]:
    """Names that come from nowhere or vanish, as they do when a known value is put in."""
    defined = terms.definitions(problem.givens)
    laws = [
        given
        for given in map(terms.unquantified, problem.givens)
        if isinstance(given, terms.Distributed) or terms.Trait.AVERAGES in terms.traits_in(given)
    ]
    found: dict[Symbol, None] = {}
    for pair in sides_of(problem.claim):
        left, right = (set(terms.underlying_names(side, defined)) - defined.keys() for side in pair)
        odd = left ^ right
        # The rules of probability turn densities into others, and take conditions out of means.
        if all(any(isinstance(name, terms.Density) for name in side) for side in (left, right)):
            odd = {name for name in odd if not isinstance(name, terms.Density)}
        odd -= {each for part in terms.walk(problem.claim) for each in terms.conditions_of(part)}
        odd -= tied_by_a_spectrum(problem.givens)
        if isinstance(problem.claim, terms.Implies | terms.Iff):
            odd = right - left
        elif problem.constraints.has_moments:
            # A law explains why its variable gives way to its parameters.
            explained = (name for law in laws for name in terms.underlying_names(law, defined))
            odd -= {name for name in explained if not isinstance(name, terms.Function)}
        names = symbols_of(problem, sorted(odd, key=str))
        found |= dict.fromkeys(
            each for each in names if pinned_too or each.key not in environment.lexicon.declared
        )
    return [each for each in found if each.sort is not Sort.INDEX]


def is_balanced(environment: Environment, problem: Problem) -> bool:
    """Whether both sides rest on the same names, as an identity's do and a condition's seldom."""
    return not any(each.sort is not Sort.COUNT for each in one_sided(environment, problem, pinned_too=True))
