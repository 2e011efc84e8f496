"""Gradients, term by term, by the chain rule run backwards.

`_pulled(term, weight)` is the gradient of tr(weight' term), with the weight held fixed. A derivative that
would divide by zero, as that of |x| or √x does at 0, is written with its divisor, which `prover` then owes.
"""

from __future__ import annotations

from fractions import Fraction

from stepcheck.proof import blocks, spelling
from stepcheck.proof.stops import GiveUp
from stepcheck.terms import (
    ONE,
    Abbreviation,
    Abs,
    Add,
    And,
    Apply,
    Block,
    Det,
    Dim,
    Div,
    Entry,
    Exp,
    Expectation,
    Function,
    Identity,
    Index,
    Indicator,
    Log,
    Member,
    Mul,
    Neg,
    Node,
    Number,
    Phi,
    Pi,
    Pow,
    Product,
    Shape,
    Special,
    Sqrt,
    Sum,
    Term,
    Trace,
    Transpose,
    Var,
    as_term,
    equal,
    free_names,
    fresh,
    substitute,
)
from stepcheck.terms.node import record

_HIGHEST_MATRIX_POWER = 12


@record
class Adjugate(Function):
    """The transposed matrix of cofactors."""


def is_polynomial(term: Node, variable: Node) -> bool:
    match term:
        case _ if term == variable or variable not in free_names(term):
            return True
        case Pow(base, Number(value)):
            return value.denominator == 1 and value > 0 and is_polynomial(base, variable)
        case Div(top, bottom):
            return variable not in free_names(bottom) and is_polynomial(top, variable)
    is_plain = isinstance(term, Add | Mul | Neg | Transpose | Trace)
    return is_plain and all(is_polynomial(child, variable) for child in term.children)


def gradient(body: Term, variable: Term) -> Term:
    """The body has no gradient in it, and no expectation whose law depends on the variable."""
    if not body.is_scalar:
        # Column by column, Σ_j ∇(body e_j) e_j', and a column entry by entry, Σ_i ∇(e_i' body) e_i'.
        size = body.shape.rows if body.shape.cols is ONE else body.shape.cols
        index = _unused_index(body, variable)
        unit = blocks.selector_term(Shape(size, ONE), index - 1)
        if body.shape.cols is not ONE:
            each = gradient(body * unit, variable) * unit.T
        else:
            inner = gradient(unit.T * body, variable)
            each = inner * (unit if variable.is_scalar else unit.T)
        return Sum(each, index, as_term(1), as_term(size))
    if isinstance(variable, Entry):
        return Entry(gradient(body, variable.matrix), variable.row, variable.col)
    if not isinstance(variable, Var | Member):
        raise GiveUp(f"the prover does not differentiate in ${variable}$")
    return spelling.total(_pulled(body, as_term(1), variable), variable.shape)


def _unused_index(*avoid: Node) -> Index:
    index = fresh(Index("#"), *avoid)
    assert isinstance(index, Index)
    return index


def _pulled(term: Term, weight: Term, variable: Var | Member) -> list[Term]:
    name = variable.family if isinstance(variable, Member) else variable
    if name not in free_names(term):
        return []
    match term:
        case Var():
            return [weight]
        case Member(_, indices) if isinstance(variable, Member) and len(indices) == len(variable.indices):
            if not any(name in free_names(index) for index in indices):
                pairs = zip(indices, variable.indices, strict=True)
                return [Indicator(And(tuple(equal(i, j) for i, j in pairs))) * weight]
        case Sum() | Product() if name not in free_names(term.first + term.last):
            index = _unused_index(term, weight, variable)
            body = substitute(term.body, {term.index: index})
            inner = _pulled(body, weight if isinstance(term, Sum) else weight * term / body, variable)
            return [Sum(spelling.total(inner, variable.shape), index, term.first, term.last)]
        case Expectation(body):
            # The weight may be random, so it stays outside, entry by entry if need be.
            if term.is_scalar:
                return [weight * Expectation(gradient(body, variable))]
            i = _unused_index(term, weight, variable)
            j = _unused_index(term, weight, variable, i)
            each = Entry(weight, i, j) * Expectation(gradient(Entry(body, i, j), variable))
            rows, cols = (as_term(size) for size in term.shape)
            return [Sum(Sum(each, j, as_term(1), cols), i, as_term(1), rows)]
    return [
        part for child, scaled in _weights(term, weight, name) for part in _pulled(child, scaled, variable)
    ]


def _weights(term: Term, weight: Term, name: Node) -> list[tuple[Term, Term]]:
    """Each part of the term, with the weight that it gets."""
    match term:
        case Add(parts):
            return [(part, weight) for part in parts]
        case Mul(factors):
            return [
                (f, _of_factor(factors, at, weight)) for at, f in enumerate(factors) if name in free_names(f)
            ]
        case Transpose(inner):
            return [(inner, weight.T)]
        case Trace(inner):
            return [(inner, weight if inner.is_scalar else weight * Identity(inner.shape))]
        case Det(inner):
            return [
                (inner, weight if inner.is_scalar else weight * Adjugate("#adjugate", inner.shape)(inner).T)
            ]
        case Entry(inner, row, col) if name not in free_names(row + col):
            down, across = (
                blocks.selector_term(Shape(n, ONE), k - 1)
                for n, k in zip(inner.shape, (row, col), strict=True)
            )
            return [(inner, weight * down * across.T)]
        case Block(rows):
            downs = _selectors([row[0].shape.rows for row in rows])
            acrosses = _selectors([block.shape.cols for block in rows[0]])
            return [
                (b, downs[i].T * weight * acrosses[j])
                for i, row in enumerate(rows)
                for j, b in enumerate(row)
            ]
        case Pow(base, exponent):
            return _of_power(term, base, exponent, weight, name)
        case Apply(function, arguments) if type(function) is Function or isinstance(function, Partial):
            return [
                (argument, _of_argument(term, at, weight))
                for at, argument in enumerate(arguments)
                if name in free_names(argument)
            ]
        case Abbreviation():
            return [(term.meaning, weight)]
        case Exp(x):
            return [(x, weight * term)]
        case Log(x):
            return [(x, weight / x)]
        case Abs(x):
            return [(x, weight * x / term)]
        case Phi(x):
            return [(x, weight * Exp(-(x**2) / 2) / Sqrt(2 * Pi()))]
        case Special("sin", x):
            return [(x, weight * Special("cos", x))]
        case Special("cos", x):
            return [(x, -weight * Special("sin", x))]
    raise GiveUp(f"the prover has no law for the derivative of ${term}$")


def _of_factor(factors: tuple[Term, ...], at: int, weight: Term) -> Term:
    before, after = factors[:at], factors[at + 1 :]
    if factors[at].is_scalar:
        return Trace(weight.T * spelling.product([*before, *after]))
    scalars = [factor for factor in factors if factor.is_scalar]
    left, right = (
        [factor.T for factor in reversed(side) if not factor.is_scalar] for side in (before, after)
    )
    return spelling.product([*scalars, *left, weight, *right])


def _selectors(sizes: list[Dim]) -> list[Term]:
    total = sum(sizes)
    return [
        blocks.selector_term(Shape(total, size), as_term(sum(sizes[:at]))) for at, size in enumerate(sizes)
    ]


def _of_power(term: Term, base: Term, exponent: Term, weight: Term, name: Node) -> list[tuple[Term, Term]]:
    while isinstance(base, Abbreviation) and base.is_scalar:
        base = base.meaning
    number = literal(exponent)
    if not base.is_scalar:
        if number == -1:
            return [(base, -(term.T * weight * term.T))]
        if number is None or number.denominator > 1 or not 0 < abs(number) <= _HIGHEST_MATRIX_POWER:
            raise GiveUp(f"the prover has no law for the derivative of ${term}$")
        return [(spelling.product([base if number > 0 else base.inv] * abs(int(number))), weight)]
    if number is not None and number % 2 == 0 and isinstance(base, Abs):
        return [(base.argument**number, weight)]
    if number is not None and number > 2 and isinstance(base, Abs):
        return [(base.argument, weight * number * base.argument * base ** (number - 2))]
    if number is not None and isinstance(base, Pow) and literal(base.exponent) == Fraction(1, 2):
        return [(base.base ** (number / 2), weight)]
    if number is not None:
        return [(base, weight * number * base ** (number - 1))] if number else []
    found = [(base, weight * exponent * base ** (exponent - 1))]
    return [*found, (exponent, weight * term * Log(base))] if name in free_names(exponent) else found


def literal(term: Term) -> Fraction | None:
    """The number that a term is, if it is written as one."""
    match term:
        case Number(value):
            return value
        case Neg(inner):
            return None if (size := literal(inner)) is None else -size
        case Div(top, Number(bottom)) if bottom:
            return None if (size := literal(top)) is None else size / bottom
    return None


@record
class Partial(Function):
    """The derivative of an unknown function in one argument. Writing a gradient presumes that it exists."""


def _of_argument(term: Apply, at: int, weight: Term) -> Term:
    argument, name = term.arguments[at], f"#d{at} {term.function.name}"
    if term.is_scalar:
        return weight * Apply(Partial(name, argument.shape), term.arguments)
    if argument.is_scalar:
        return Trace(weight.T * Apply(Partial(name, term.shape), term.arguments))
    if term.shape.cols is ONE and argument.shape.cols is ONE:
        return Apply(Partial(name, Shape(argument.shape.rows, term.shape.rows)), term.arguments) * weight
    raise GiveUp(f"the derivative of ${term}$ would have more than two indices")
