"""When a step that its context leaves open may be tried with no context at all.

An identity holds whatever its names stand for, so stale shapes and contradictory givens need not cost it
its proof. But to forget a fact must not make a name constant, or narrower in shape than the text says.
"""

from __future__ import annotations

from collections.abc import Sequence

from stepcheck import terms as t
from stepcheck.reading.elaborate.constraints import Constraints
from stepcheck.reading.elaborate.names import letters_in
from stepcheck.reading.elaborate.shape_inference import Kind, Shapes, pair_of
from stepcheck.reading.elaborate.symbols import Sort
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.steps.environment import Assumption, Role
from stepcheck.reading.steps.instantiation import Problem

_RATIONAL = (
    t.Add, t.Mul, t.Neg, t.Div, t.Transpose, t.Trace, t.Det, t.Sum, t.Entry, t.Block, t.Kronecker, t.Hadamard,
    t.Var, t.Count, t.Index, t.Family, t.Member, t.Number, t.Constant,
)  # fmt: skip


def may_stand_alone(
    constraints: Constraints, sides: Sequence[tree.Expr], facts: Sequence[Assumption]
) -> bool:
    """Whether it has the look of an identity, and no mean or derivative in it needs these facts."""
    if len(sides) != 2 or not facts or constraints.has_moments:
        return False
    left, right = map(letters_in, sides)
    return (left <= right or right <= left) and not any(
        fact.role is Role.DEFINITION
        and constraints.varied & (fact.constraints.symbols.keys() - {*fact.parameters})
        for fact in facts
    )


def is_as_general(alone: Problem, facts: Sequence[Assumption], is_unfit: bool) -> bool:
    """Whether each name may be at least what the facts make it: x'y = y'x says nothing of matrices."""
    binders = (t.Integral, t.Limit, t.At, t.Optimisation, t.Proportional)
    has_definitions = any(fact.role is Role.DEFINITION and not fact.parameters for fact in facts)
    if has_definitions and any(isinstance(part, binders) for part in t.walk(alone.claim)):
        return False
    told = Shapes({})
    for fact in facts:
        told.add(fact.constraints.rules if fact.role in (Role.SHAPE, Role.DEFINITION) else ())
    lexicon = alone.constraints.lexicon
    for key, symbol in alone.constraints.symbols.items():
        said, taken = told.kind(pair_of(key)), alone.setting.shapes.kind(pair_of(key))
        if taken not in (said, Kind.MATRIX) and said not in (None, Kind.SCALAR):
            return False
        # Where the shapes did not fit, it may be because this name is a vector.
        may_be_an_array = key in lexicon.defined or symbol.name.outline in lexicon.usage.arrays
        may_be_an_array |= lexicon.kinds.get(key, Kind.SCALAR) is not Kind.SCALAR
        if is_unfit and taken is Kind.SCALAR and may_be_an_array and symbol.sort is not Sort.FUNCTION:
            return False
    return True


def holds_for_complex_numbers(problem: Problem) -> bool:
    """An identity between rational functions that holds for real values holds for complex ones."""
    claim = problem.claim
    if problem.givens or not isinstance(claim, t.Relation) or claim.operator != "=":
        return False
    parts = (part for side in problem.constraints.written for part in tree.walk(side))
    if any(getattr(part, "bracket", "") == r"\langle" for part in parts):
        return False  # an inner product conjugates one factor
    return all(
        isinstance(part, _RATIONAL)
        or (isinstance(part, t.Pow) and (t.literal(part.exponent) or 0.5) % 1 == 0)
        for side in claim.children
        for part in t.walk(side)
    )
