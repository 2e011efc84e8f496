"""What a term needs in order to have a value.

A divisor, an inverse, an entry and the range of a sum are *presumed* to be in order, and are listed.
The *domain* of a logarithm or a root is not: the other side of the step must need it too.
Whatever stands in one of several cases is *owed*: it must follow from the givens.
For x^a it is *enough* that x >= 0. That is asked like a domain, but never assumed, since a may be an integer.
A divisor in an *integrand* may vanish at some points. That the integral exists is all that is presumed.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from stepcheck.proof.derivatives import literal
from stepcheck.terms import (
    Abbreviation,
    Add,
    And,
    At,
    Between,
    Cases,
    Count,
    Covariance,
    Det,
    Div,
    Entry,
    Exp,
    ForAll,
    ForEvery,
    Implies,
    Index,
    Indicator,
    Integral,
    Log,
    Member,
    Mul,
    Neg,
    Node,
    Norm,
    NormalDensity,
    Number,
    Pi,
    Pow,
    Relation,
    Series,
    Special,
    Sqrt,
    Statement,
    Term,
    Variance,
    as_term,
    definite,
    free_names,
    kinds_in,
    semidefinite,
    substitute,
    unequal,
    unquantified,
    walk,
)

Role: TypeAlias = Literal["divisor", "range", "domain", "enough", "owed", "integrand"]


class Condition(NamedTuple):
    role: Role
    statement: Statement


def of_role(needs: Iterable[Condition], *roles: Role) -> list[Statement]:
    return [need.statement for need in needs if need.role in roles]


def is_partial(term: Term, variable: Node | None = None) -> bool:
    """Whether it may fail to have a value, for some value of the variable if one is named."""
    needs = (need.statement for need in of(term) if need.role != "range")
    return any(variable is None or variable in free_names(statement) for statement in needs)


def asserts_a_domain(statement: Statement) -> bool:
    """To read a logarithm or a matrix root is to take it to exist. A scalar root is read as that of |x|."""
    domains = (unquantified(need) for need in of_role(of(statement), "domain", "owed"))
    has_matrix_root = any(isinstance(need, Relation) and need.operator == "succeq" for need in domains)
    return has_matrix_root or Log in kinds_in(statement)


@lru_cache(maxsize=65536)
def of(node: Node) -> tuple[Condition, ...]:
    """Innermost first, so that each can be read once those before it hold."""
    return tuple(dict.fromkeys(_all(node)))


def _all(node: Node) -> Iterator[Condition]:
    match node:
        case Cases(branches, otherwise):
            for value, condition in branches:
                yield from of(condition)
                yield from (Condition("owed", need.statement) for need in of(value))
            yield from (Condition("owed", need.statement) for need in of(otherwise))
        case Series() | ForAll():
            yield from (*of(node.first), *of(node.last))
            if isinstance(node, Series) and not (node.first == as_term(1) and isinstance(node.last, Count)):
                yield Condition("range", node.last >= node.first - 1)
            for role, need in of(node.body):
                is_bound = node.index in free_names(need) or not isinstance(node.last, Count)
                yield Condition(role, ForAll(need, node.index, node.first, node.last) if is_bound else need)
        case Integral() | ForEvery():
            region = node.region if isinstance(node, Integral) else None
            if region is not None:
                yield from of(region)
            for role, need in of(node.body):
                if node.variable in free_names(need):
                    need = ForEvery(need if region is None else Implies(_within(region), need), node.variable)
                    role = "integrand" if role == "divisor" and isinstance(node, Integral) else role
                yield Condition(role, need)
        case At(body, variable, value):
            yield from of(value)
            yield from (Condition(role, substitute(need, {variable: value})) for role, need in of(body))
        case NormalDensity():
            yield from (need for child in node.children for need in of(child))
            yield Condition("divisor", definite(node.covariance))
        case Abbreviation() if not isinstance(node, Norm | Neg | Variance | Covariance):
            yield from of(node.meaning)
        case _:
            yield from (need for child in node.children for need in of(child))
            yield from _own(node)


def _within(region: Term) -> Statement:
    match region:
        case Indicator(condition):
            return condition
        case Between(variable, Number(lower) as first, Number(upper) as last) if lower < upper:
            return And((variable > first, variable < last))
    return unequal(region, 0)


def _own(node: Node) -> Iterator[Condition]:
    match node:
        case Log(argument):
            yield Condition("domain", argument > 0)
        case Special("gamma", argument):
            yield Condition("enough", argument > 0)
        case Entry(matrix, row, col):
            for index, size in zip((row, col), matrix.shape, strict=True):
                if index != as_term(1):
                    yield from (Condition("range", index >= 1), Condition("range", index <= as_term(size)))
        case Pow(base, exponent):
            number = literal(exponent)
            exists = unequal(base if base.is_scalar else Det(base), 0)
            if not (_is_integer(exponent) if number is None else number.denominator == 1):
                is_not_negative = base >= 0 if base.is_scalar else semidefinite(base)
                yield Condition("enough" if number is None else "domain", is_not_negative)
            if number is None:
                yield Condition("divisor", Implies(exponent < 0, exists))
            elif number < 0 and not literal(base):
                yield Condition("divisor", exists)


def _is_integer(term: Node) -> bool:
    if isinstance(term, Add | Mul | Neg):
        return all(_is_integer(child) for child in term.children)
    number = literal(term) if isinstance(term, Term) else None
    return isinstance(term, Count | Index) or (number is not None and number.denominator == 1)


def members_reached(claim: Statement, known: Collection[Statement]) -> list[Statement]:
    """Writing x_2 presumes that the family x_1, ..., x_N has that many members."""
    found: list[Statement] = []
    quantified = [fact for fact in known if isinstance(fact, ForAll)]
    if not quantified:
        return found
    for part in walk(claim):
        match part:
            case Member(family, (Number(place),)) if place > 1:
                about = [fact for fact in quantified if Member(family, (fact.index,)) in walk(fact)]
                if len({(fact.first, fact.last) for fact in about}) == 1 and isinstance(about[0].last, Count):
                    found.append(about[0].last >= place)
    return list(dict.fromkeys(found))


def is_plain(need: Statement, known: Collection[Statement]) -> bool:
    """Whether it holds on the face of it, as N + 1 > 0 does. That spares most the normal form."""
    match need:
        case Relation(left, ">" | ">=" | "!=", Number(0)):
            return _is_positive(left, known)
        case Implies(_, conclusion):
            return is_plain(conclusion, known)
        case ForAll(body, index):
            return is_plain(body, [fact for fact in known if index not in free_names(fact)])
    return False


def _is_positive(term: Term, known: Collection[Statement]) -> bool:
    match term:
        case Number(value):
            return value > 0
        case Count() | Pi() | Exp():
            return True
        case Add() | Mul() | Div() | Sqrt():
            parts = (
                isinstance(part, Term) and part.is_scalar and _is_positive(part, known)
                for part in term.children
            )
            return all(parts) or (term > 0) in known
        case Pow(base):
            return _is_positive(base, known)
        case Det(matrix):
            return definite(matrix) in known
    return (term > 0) in known
