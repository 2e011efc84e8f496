"""Short ways to write terms in Python, and the way in for ordinary SymPy expressions."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce

import sympy

from stepcheck.terms.abbreviations import Div, Neg
from stepcheck.terms.matrices import Add, Det, Mul, Pow, Trace, Transpose
from stepcheck.terms.node import Term, TermLike
from stepcheck.terms.scalars import Abs, Exp, Log, Special
from stepcheck.terms.shapes import Dim, Shape
from stepcheck.terms.statements import Operator, Relation
from stepcheck.terms.symbols import Count, Family, Identity, Number, Ones, Pi, Var, Zero

_UNARY: dict[type, Callable[[Term], Term]] = {
    sympy.Transpose: Transpose,
    sympy.Trace: Trace,
    sympy.Determinant: Det,
    sympy.exp: Exp,
    sympy.log: Log,
    sympy.Abs: Abs,
    sympy.sin: partial(Special, "sin"),
    sympy.cos: partial(Special, "cos"),
    sympy.gamma: partial(Special, "gamma"),
}
_CONSTANT = {sympy.Identity: Identity, sympy.ZeroMatrix: Zero, sympy.OneMatrix: Ones}


def as_term(value: TermLike) -> Term:
    """A SymPy symbol is a size letter if it is declared an integer and positive, and otherwise a real."""
    match value:
        case Term():
            return value
        case int() | Fraction():
            return Number(Fraction(value))
        case float() | sympy.Float():
            return Number(Fraction(repr(float(value))))
        case sympy.Rational():
            return Number(Fraction(int(value.p), int(value.q)))
        case sympy.Symbol():
            is_count = value.is_integer and value.is_positive
            return Count(value.name) if is_count else Var(value.name)
        case sympy.MatrixSymbol():
            return Var(value.name, shape(*value.shape))
        case sympy.Add():
            return Add(tuple(as_term(term) for term in value.args))
        case sympy.Mul():
            return Mul(tuple(as_term(factor) for factor in value.args))
        case sympy.Pow() | sympy.MatPow():
            return Pow(as_term(value.base), as_term(value.exp))
    if type(value) in _UNARY:
        return _UNARY[type(value)](as_term(value.args[0]))
    if type(value) in _CONSTANT:
        return _CONSTANT[type(value)](shape(*value.shape))
    if value is sympy.pi:
        return Pi()
    if value is sympy.E:
        return Exp(as_term(1))
    raise TypeError(f"{value!r} is not a term that stepcheck knows")


def as_dim(value: TermLike) -> Dim:
    """A size, from an integer, a size letter, a SymPy symbol or a polynomial in them."""
    match as_term(value):
        case Number(number):
            return sympy.Rational(number.numerator, number.denominator)
        case Count(name):
            return Count(name).dim
        case Var(name) if isinstance(value, sympy.Symbol):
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
