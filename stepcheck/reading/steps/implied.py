"""What a step's use of undeclared names implies. It is tried when the most general reading has no proof.

The n of (2π)ⁿ|Σ| is the size of Σ, a likelihood's logarithms have values, and Var(X + Y) is about scalars.
"""

from __future__ import annotations

from itertools import product

from stepcheck import terms
from stepcheck.reading.elaborate import conventions
from stepcheck.reading.elaborate.names import operator_of, subscript_letters
from stepcheck.reading.elaborate.shape_inference import Rule, Same, Size, pair_of
from stepcheck.reading.elaborate.symbols import Sort
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.steps import densities
from stepcheck.reading.steps.domains import domain_conditions
from stepcheck.reading.steps.environment import Environment
from stepcheck.reading.steps.instantiation import Naming, Problem
from stepcheck.reading.steps.sides import symbols_of
from stepcheck.reading.steps.up_to_constants import call_in
from stepcheck.terms import Statement

_MOST_SIZES = 3


def is_about_a_function(head: tree.Expr | None) -> bool:
    """Whether a chain works out a named quantity such as ℓ(θ), and does not state a law of logarithms."""
    if isinstance(head, tree.Name) and head.font == "rm":
        return True
    parts = list(tree.walk(head)) if head else []
    if any(operator_of(part) == "prod" for part in parts if isinstance(part, tree.Expr)) and any(
        map(_has_data_as_power, parts)
    ):
        return True
    names = (part.text for part in tree.walk(head) if isinstance(part, tree.Name)) if head else ()
    return call_in(head) is not None or any(name in conventions.LIKELIHOODS for name in names)


def _has_data_as_power(node: tree.Node) -> bool:
    """As θ^{x_i} in a likelihood."""
    return isinstance(node, tree.Scripted) and node.sup is not None and bool(subscript_letters(node.sup))


def undeclared_domain(environment: Environment, problem: Problem) -> list[Statement]:
    def is_open(condition: Statement) -> bool:
        names = symbols_of(problem, terms.free_names(condition))
        return not densities.is_positive(condition, problem) and not any(
            each.key in environment.lexicon.declared and each.sort is not Sort.COUNT for each in names
        )

    return list(filter(is_open, domain_conditions(problem)))


def namings(environment: Environment, problem: Problem, is_refuted: bool) -> list[Naming]:
    """The letters that may be a size which nothing states, or the size of a partitioned matrix."""
    names = terms.underlying_names(problem.claim, terms.definitions(problem.givens))
    invented = problem.setting.shapes.invented
    if len(invented) > (_MOST_SIZES if is_refuted else 1):
        return []
    lexicon = environment.lexicon
    sizes = {size for name in names for size in getattr(name, "size", ())}
    letters = [
        each.key
        for each in symbols_of(problem, names)
        if each.key in conventions.SIZES - lexicon.usage.limits - lexicon.defined - lexicon.declared.keys()
        and terms.Count(each.latex).dim not in sizes
        and problem.setting.name(each).is_scalar
    ]
    sums = sorted((size for size in sizes if size.is_sum and not size.letters & invented), key=str)
    return [
        *(
            Naming(letter, size)
            for letter in letters[:2]
            for size in sums[:1]
            if terms.Count(letter).dim not in size.letters
        ),
        *(
            Naming(letter, terms.Count(letter).dim, place)
            for letter in letters[:2]
            for place in range(len(invented))
        ),
    ]


def loose_heights(problem: Problem) -> list[Size]:
    """The heights of the bare I and 1 that are tied to no name."""
    shapes = problem.setting.shapes
    tied = {shapes.dim(size) for key in problem.symbols for size in pair_of(key)}
    dims = {shapes.dim(size): size for _, size in problem.constraints.unsized}
    return [size for dim, size in dims.items() if dim in shapes.invented - tied]


def heights(problem: Problem) -> list[list[Rule]]:
    """Each way to give those heights the sizes that the step speaks of."""
    loose = loose_heights(problem)
    if not 0 < len(loose) <= 2:
        return []
    names = terms.underlying_names(problem.claim, terms.definitions(problem.givens))
    sizes = [name.dim for name in names if isinstance(name, terms.Count)]
    stated = [size for size in sizes if size not in problem.setting.shapes.invented][:_MOST_SIZES]
    return [list(map(Same, loose, chosen)) for chosen in product(stated, repeat=len(loose))]


def random_scalars(environment: Environment, problem: Problem) -> list[str]:
    """The names of a step about random variables, if nothing anywhere marks one as a vector or a matrix."""
    lexicon, constraints = environment.lexicon, problem.constraints
    symbols = [each for each in constraints.symbols.values() if each.sort in (Sort.VARIABLE, Sort.FAMILY)]
    is_marked = any(
        each.name.outline in lexicon.usage.arrays
        or (
            each.is_capital
            and each.name.outline not in lexicon.usage.averaged
            and each.key not in constraints.random
        )
        for each in symbols
    )
    return [] if is_marked or not constraints.has_moments else [each.key for each in symbols]
