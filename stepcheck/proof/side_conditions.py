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

from stepcheck import terms as t
from stepcheck.proof.rules.derivatives import literal

Role: TypeAlias = Literal["divisor", "range", "domain", "enough", "owed", "integrand"]


class Condition(NamedTuple):
    role: Role
    statement: t.Statement


def of_role(needs: Iterable[Condition], *roles: Role) -> list[t.Statement]:
    return [need.statement for need in needs if need.role in roles]


def is_partial(term: t.Term, variable: t.Node | None = None) -> bool:
    """Whether it may fail to have a value, for some value of the variable if one is named."""
    needs = (need.statement for need in of(term) if need.role != "range")
    return any(variable is None or variable in t.free_names(statement) for statement in needs)


def asserts_a_domain(statement: t.Statement) -> bool:
    """To read a logarithm or a matrix root is to take it to exist. A scalar root is read as that of |x|."""
    domains = (t.unquantified(need) for need in of_role(of(statement), "domain", "owed"))
    has_matrix_root = any(isinstance(need, t.Relation) and need.operator == "succeq" for need in domains)
    return has_matrix_root or t.Log in t.kinds_in(statement)


@lru_cache(maxsize=65536)
def of(node: t.Node) -> tuple[Condition, ...]:
    """Innermost first, so that each can be read once those before it hold."""
    return tuple(dict.fromkeys(_all(node)))


def _all(node: t.Node) -> Iterator[Condition]:
    match node:
        case t.Cases(branches, otherwise):
            for value, condition in branches:
                yield from of(condition)
                yield from (Condition("owed", need.statement) for need in of(value))
            yield from (Condition("owed", need.statement) for need in of(otherwise))
        case t.Series() | t.ForAll():
            yield from (*of(node.first), *of(node.last))
            if isinstance(node, t.Series) and not (
                node.first == t.as_term(1) and isinstance(node.last, t.Count)
            ):
                yield Condition("range", node.last >= node.first - 1)
            for role, need in of(node.body):
                is_bound = node.index in t.free_names(need) or not isinstance(node.last, t.Count)
                yield Condition(role, t.ForAll(need, node.index, node.first, node.last) if is_bound else need)
        case t.Integral() | t.ForEvery():
            region = node.region if isinstance(node, t.Integral) else None
            if region is not None:
                yield from of(region)
            for role, need in of(node.body):
                if node.variable in t.free_names(need):
                    need = t.ForEvery(
                        need if region is None else t.Implies(_within(region), need), node.variable
                    )
                    role = "integrand" if role == "divisor" and isinstance(node, t.Integral) else role
                yield Condition(role, need)
        case t.At(body, variable, value):
            yield from of(value)
            yield from (Condition(role, t.substitute(need, {variable: value})) for role, need in of(body))
        case t.NormalDensity():
            yield from (need for child in node.children for need in of(child))
            yield Condition("divisor", t.definite(node.covariance))
        case t.Abbreviation() if not isinstance(node, t.Norm | t.Neg | t.Variance | t.Covariance):
            yield from of(node.meaning)
        case _:
            yield from (need for child in node.children for need in of(child))
            yield from _own(node)


def _within(region: t.Term) -> t.Statement:
    match region:
        case t.Indicator(condition):
            return condition
        case t.Between(variable, t.Number(lower) as first, t.Number(upper) as last) if lower < upper:
            return t.And((variable > first, variable < last))
    return t.unequal(region, 0)


def _own(node: t.Node) -> Iterator[Condition]:
    match node:
        case t.Log(argument):
            yield Condition("domain", argument > 0)
        case t.Special("gamma", argument):
            yield Condition("enough", argument > 0)
        case t.Entry(matrix, row, col):
            for index, size in zip((row, col), matrix.shape, strict=True):
                if index != t.as_term(1):
                    yield from (Condition("range", index >= 1), Condition("range", index <= t.as_term(size)))
        case t.Pow(base, exponent):
            number = literal(exponent)
            exists = t.unequal(base if base.is_scalar else t.Det(base), 0)
            if not (_is_integer(exponent) if number is None else number.denominator == 1):
                is_not_negative = base >= 0 if base.is_scalar else t.semidefinite(base)
                yield Condition("enough" if number is None else "domain", is_not_negative)
            if number is None:
                yield Condition("divisor", t.Implies(exponent < 0, exists))
            elif number < 0 and not literal(base):
                yield Condition("divisor", exists)


def _is_integer(term: t.Node) -> bool:
    if isinstance(term, t.Add | t.Mul | t.Neg):
        return all(_is_integer(child) for child in term.children)
    number = literal(term) if isinstance(term, t.Term) else None
    return isinstance(term, t.Count | t.Index) or (number is not None and number.denominator == 1)


def members_reached(claim: t.Statement, known: Collection[t.Statement]) -> list[t.Statement]:
    """Writing x_2 presumes that the family x_1, ..., x_N has that many members."""
    found: list[t.Statement] = []
    quantified = [fact for fact in known if isinstance(fact, t.ForAll)]
    if not quantified:
        return found
    for part in t.walk(claim):
        match part:
            case t.Member(family, (t.Number(place),)) if place > 1:
                about = [fact for fact in quantified if t.Member(family, (fact.index,)) in t.walk(fact)]
                if len({(fact.first, fact.last) for fact in about}) == 1 and isinstance(
                    about[0].last, t.Count
                ):
                    found.append(about[0].last >= place)
    return list(dict.fromkeys(found))


def is_plain(need: t.Statement, known: Collection[t.Statement]) -> bool:
    """Whether it holds on the face of it, as N + 1 > 0 does. That spares most the normal form."""
    match need:
        case t.Relation(left, ">" | ">=" | "!=", t.Number(0)):
            return _is_positive(left, known)
        case t.Implies(_, conclusion):
            return is_plain(conclusion, known)
        case t.ForAll(body, index):
            return is_plain(body, [fact for fact in known if index not in t.free_names(fact)])
    return False


def _is_positive(term: t.Term, known: Collection[t.Statement]) -> bool:
    match term:
        case t.Number(value):
            return value > 0
        case t.Count() | t.Pi() | t.Exp():
            return True
        case t.Add() | t.Mul() | t.Div() | t.Sqrt():
            parts = (
                isinstance(part, t.Term) and part.is_scalar and _is_positive(part, known)
                for part in term.children
            )
            return all(parts) or (term > 0) in known
        case t.Pow(base):
            return _is_positive(base, known)
        case t.Det(matrix):
            return t.definite(matrix) in known
    return (term > 0) in known
