"""Short ways to write terms in Python."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from itertools import groupby
from math import prod

from stepcheck.terms.abbreviations import Div, Neg
from stepcheck.terms.matrices import Add, Mul, Pow
from stepcheck.terms.node import Term, TermLike
from stepcheck.terms.shapes import ONE, Dim, Shape
from stepcheck.terms.sizes import total_size
from stepcheck.terms.statements import Operator, Relation
from stepcheck.terms.symbols import Count, Family, Identity, Number, Var, Zero
from stepcheck.terms.sympy_bridge import from_sympy


def as_term(value: TermLike) -> Term:
    """A term as it is, and a number, a size or an ordinary SymPy expression converted."""
    if isinstance(value, Term):
        return value
    if isinstance(value, int | Fraction | Dim) and not isinstance(value, bool):
        return _polynomial(value)
    if not isinstance(term := from_sympy(value), Term):
        raise TypeError(f"{value} is a statement, where a term is needed")
    return term


@lru_cache(maxsize=4096)
def _polynomial(value: int | Fraction | Dim) -> Term:
    if isinstance(value, int | Fraction):
        return Number(Fraction(value))
    parts: list[Term] = []
    for letters, coefficient in value.monomials:
        powers = ((Count(name), len(list(same))) for name, same in groupby(letters))
        factors = [letter if power == 1 else letter**power for letter, power in powers]
        if abs(coefficient) != 1 or not factors:
            factors.insert(0, Number(abs(coefficient)))
        part = Mul(tuple(factors)) if factors[1:] else factors[0]
        parts.append(part if coefficient > 0 else Neg(part))
    return Add(tuple(parts)) if parts[1:] else parts[0]


def as_dim(value: TermLike) -> Dim:
    """A size, from an integer, a size letter, a SymPy symbol or a polynomial in them."""
    if isinstance(value, Dim):
        return value
    if not isinstance(value, Term) and hasattr(value, "free_symbols"):
        value = as_term(value).xreplace({from_sympy(each): Count(each.name) for each in value.free_symbols})
    match as_term(value):
        case Number(number):
            return Dim.of(number)
        case Count() as letter:
            return letter.dim
        case Neg(term):
            return -as_dim(term)
        case Add(terms):
            return total_size(map(as_dim, terms))
        case Mul(factors):
            return prod(map(as_dim, factors), start=ONE)
        case Pow(Count() as letter, Number(power)) if power in (2, 3, 4):
            return prod([letter.dim] * int(power), start=ONE)
        case Div(numerator, Number(denominator)) if denominator:
            return as_dim(numerator) * (1 / denominator)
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
