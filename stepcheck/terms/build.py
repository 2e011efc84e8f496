"""Short ways to write terms in Python."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache, reduce

import sympy

from stepcheck.terms.abbreviations import Div, Neg
from stepcheck.terms.matrices import Add, Mul
from stepcheck.terms.node import Term, TermLike
from stepcheck.terms.shapes import Dim, Shape
from stepcheck.terms.statements import Operator, Relation
from stepcheck.terms.symbols import Count, Family, Identity, Number, Var, Zero
from stepcheck.terms.sympy_bridge.importing import from_sympy


def as_term(value: TermLike) -> Term:
    """A term as it is, and a number or an ordinary SymPy expression converted."""
    if isinstance(value, Term):
        return value
    term = _converted(value) if isinstance(value, int | Fraction | sympy.Basic) else from_sympy(value)
    if not isinstance(term, Term):
        raise TypeError(f"{value} is a statement, where a term is needed")
    return term


_converted = lru_cache(maxsize=4096, typed=True)(from_sympy)


def as_dim(value: TermLike) -> Dim:
    """A size, from an integer, a size letter, a SymPy symbol or a polynomial in them."""
    if isinstance(value, sympy.Basic) and not isinstance(value, Term):
        value = value.xreplace({symbol: Count(symbol.name).dim for symbol in value.free_symbols})
    match as_term(value):
        case Number(number):
            return sympy.Rational(number.numerator, number.denominator)
        case Count(name):
            return Count(name).dim
        case Neg(term):
            return -as_dim(term)
        case Add(terms):
            return sum(as_dim(term) for term in terms)
        case Mul(factors):
            return sympy.expand(reduce(sympy.Mul, map(as_dim, factors)))
        case Div(numerator, Number() as denominator):
            return as_dim(numerator) / as_dim(denominator)
    raise TypeError(f"{value!r} is not a size")


def shape(rows: TermLike = 1, cols: TermLike = 1) -> Shape:
    return Shape(as_dim(rows), as_dim(cols))


def scalar(name: str) -> Var:
    return Var(name)


def vector(name: str, size: TermLike) -> Var:
    return Var(name, shape(size))


def matrix(name: str, rows: TermLike, cols: TermLike) -> Var:
    return Var(name, shape(rows, cols))


def family(name: str, rows: TermLike = 1, cols: TermLike = 1) -> Family:
    return Family(name, shape(rows, cols))


def identity(size: TermLike) -> Identity:
    return Identity(shape(size, size))


def relate(left: TermLike, operator: Operator, right: TermLike) -> Relation:
    """A relation in which a plain 0 takes the shape of the other side."""
    first, second = as_term(left), as_term(right)
    return Relation(_fitted(first, second), operator, _fitted(second, first))


def _fitted(term: Term, other: Term) -> Term:
    is_zero = isinstance(term, Number) and term.value == 0
    return Zero(other.shape) if is_zero and not other.is_scalar else term


def equal(left: TermLike, right: TermLike) -> Relation:
    return relate(left, "=", right)


def unequal(left: TermLike, right: TermLike) -> Relation:
    return relate(left, "!=", right)


def definite(term: TermLike) -> Relation:
    return relate(term, "succ", 0)


def semidefinite(term: TermLike) -> Relation:
    return relate(term, "succeq", 0)
