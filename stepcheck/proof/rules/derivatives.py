"""Gradients, term by term, by the chain rule run backwards.

`_pulled(term, weight)` is the gradient of tr(weight' term), with the weight held fixed. A derivative that
would divide by zero, as that of |x| or √x does at 0, is written with its divisor, which `prover` then owes.
"""

from __future__ import annotations

from fractions import Fraction

from stepcheck import terms as t
from stepcheck.proof.core import to_term
from stepcheck.proof.core.budget import GiveUp
from stepcheck.proof.rules import blocks
from stepcheck.terms.node import record

_HIGHEST_MATRIX_POWER = 12


@record
class Adjugate(t.Function):
    """The transposed matrix of cofactors."""


def is_polynomial(term: t.Node, variable: t.Node) -> bool:
    match term:
        case _ if term == variable or variable not in t.free_names(term):
            return True
        case t.Pow(base, t.Number(value)):
            return value.denominator == 1 and value > 0 and is_polynomial(base, variable)
        case t.Div(top, bottom):
            return variable not in t.free_names(bottom) and is_polynomial(top, variable)
    is_plain = isinstance(term, t.Add | t.Mul) or (t.Trait.LINEAR in term.traits and len(term.children) == 1)
    return is_plain and all(is_polynomial(child, variable) for child in term.children)


def gradient(body: t.Term, variable: t.Term) -> t.Term:
    """The body has no gradient in it, and no expectation whose law depends on the variable."""
    if not body.is_scalar:
        # Column by column, Σ_j ∇(body e_j) e_j', and a column entry by entry, Σ_i ∇(e_i' body) e_i'.
        size = body.shape.rows if body.shape.cols is t.ONE else body.shape.cols
        index = _unused_index(body, variable)
        unit = blocks.selector_term(t.Shape(size, t.ONE), index - 1)
        if body.shape.cols is not t.ONE:
            each = gradient(body * unit, variable) * unit.T
        else:
            inner = gradient(unit.T * body, variable)
            each = inner * (unit if variable.is_scalar else unit.T)
        return t.Sum(each, index, t.as_term(1), t.as_term(size))
    if isinstance(variable, t.Entry):
        return t.Entry(gradient(body, variable.matrix), variable.row, variable.col)
    if not isinstance(variable, t.Var | t.Member):
        raise GiveUp(f"the prover does not differentiate in ${variable}$")
    return to_term.total(_pulled(body, t.as_term(1), variable), variable.shape)


def _unused_index(*avoid: t.Node) -> t.Index:
    index = t.fresh(t.Index("#"), *avoid)
    assert isinstance(index, t.Index)
    return index


def _pulled(term: t.Term, weight: t.Term, variable: t.Var | t.Member) -> list[t.Term]:
    name = variable.family if isinstance(variable, t.Member) else variable
    if name not in t.free_names(term):
        return []
    match term:
        case t.Var():
            return [weight]
        case t.Member(_, indices) if isinstance(variable, t.Member) and len(indices) == len(variable.indices):
            if not any(name in t.free_names(index) for index in indices):
                pairs = zip(indices, variable.indices, strict=True)
                return [t.Indicator(t.And(tuple(t.equal(i, j) for i, j in pairs))) * weight]
        case t.Sum() | t.Product() if name not in t.free_names(term.first + term.last):
            index = _unused_index(term, weight, variable)
            body = t.substitute(term.body, {term.index: index})
            inner = _pulled(body, weight if isinstance(term, t.Sum) else weight * term / body, variable)
            return [t.Sum(to_term.total(inner, variable.shape), index, term.first, term.last)]
        case t.Expectation(body):
            # The weight may be random, so it stays outside, entry by entry if need be.
            if term.is_scalar:
                return [weight * t.Expectation(gradient(body, variable))]
            i = _unused_index(term, weight, variable)
            j = _unused_index(term, weight, variable, i)
            each = t.Entry(weight, i, j) * t.Expectation(gradient(t.Entry(body, i, j), variable))
            rows, cols = (t.as_term(size) for size in term.shape)
            return [t.Sum(t.Sum(each, j, t.as_term(1), cols), i, t.as_term(1), rows)]
    return [
        part for child, scaled in _weights(term, weight, name) for part in _pulled(child, scaled, variable)
    ]


def _weights(term: t.Term, weight: t.Term, name: t.Node) -> list[tuple[t.Term, t.Term]]:
    """Each part of the term, with the weight that it gets."""
    match term:
        case t.Add(parts):
            return [(part, weight) for part in parts]
        case t.Mul(factors):
            return [
                (f, _of_factor(factors, at, weight))
                for at, f in enumerate(factors)
                if name in t.free_names(f)
            ]
        case t.Transpose(inner):
            return [(inner, weight.T)]
        case t.Trace(inner):
            return [(inner, weight if inner.is_scalar else weight * t.Identity(inner.shape))]
        case t.Det(inner):
            return [
                (inner, weight if inner.is_scalar else weight * Adjugate("#adjugate", inner.shape)(inner).T)
            ]
        case t.Entry(inner, row, col) if name not in t.free_names(row + col):
            down, across = (
                blocks.selector_term(t.Shape(n, t.ONE), k - 1)
                for n, k in zip(inner.shape, (row, col), strict=True)
            )
            return [(inner, weight * down * across.T)]
        case t.Block(rows):
            downs = _selectors([row[0].shape.rows for row in rows])
            acrosses = _selectors([block.shape.cols for block in rows[0]])
            return [
                (b, downs[i].T * weight * acrosses[j])
                for i, row in enumerate(rows)
                for j, b in enumerate(row)
            ]
        case t.Pow(base, exponent):
            return _of_power(term, base, exponent, weight, name)
        case t.Apply(function, arguments) if type(function) is t.Function or isinstance(function, Partial):
            return [
                (argument, _of_argument(term, at, weight))
                for at, argument in enumerate(arguments)
                if name in t.free_names(argument)
            ]
        case t.Abbreviation():
            return [(term.meaning, weight)]
        case t.Exp(x):
            return [(x, weight * term)]
        case t.Log(x):
            return [(x, weight / x)]
        case t.Abs(x):
            return [(x, weight * x / term)]
        case t.Phi(x):
            return [(x, weight * t.Exp(-(x**2) / 2) / t.Sqrt(2 * t.Pi()))]
        case t.Special("sin", x):
            return [(x, weight * t.Special("cos", x))]
        case t.Special("cos", x):
            return [(x, -weight * t.Special("sin", x))]
    raise GiveUp(f"the prover has no law for the derivative of ${term}$")


def _of_factor(factors: tuple[t.Term, ...], at: int, weight: t.Term) -> t.Term:
    before, after = factors[:at], factors[at + 1 :]
    if factors[at].is_scalar:
        return t.Trace(weight.T * to_term.product([*before, *after]))
    scalars = [factor for factor in factors if factor.is_scalar]
    left, right = (
        [factor.T for factor in reversed(side) if not factor.is_scalar] for side in (before, after)
    )
    return to_term.product([*scalars, *left, weight, *right])


def _selectors(sizes: list[t.Dim]) -> list[t.Term]:
    total = sum(sizes)
    return [
        blocks.selector_term(t.Shape(total, size), t.as_term(sum(sizes[:at])))
        for at, size in enumerate(sizes)
    ]


def _of_power(
    term: t.Term, base: t.Term, exponent: t.Term, weight: t.Term, name: t.Node
) -> list[tuple[t.Term, t.Term]]:
    while isinstance(base, t.Abbreviation) and base.is_scalar:
        base = base.meaning
    number = t.literal(exponent)
    if not base.is_scalar:
        if number == -1:
            return [(base, -(term.T * weight * term.T))]
        if number is None or number.denominator > 1 or not 0 < abs(number) <= _HIGHEST_MATRIX_POWER:
            raise GiveUp(f"the prover has no law for the derivative of ${term}$")
        return [(to_term.product([base if number > 0 else base.inv] * abs(int(number))), weight)]
    if number is not None and number % 2 == 0 and isinstance(base, t.Abs):
        return [(base.argument**number, weight)]
    if number is not None and number > 2 and isinstance(base, t.Abs):
        return [(base.argument, weight * number * base.argument * base ** (number - 2))]
    if number is not None and isinstance(base, t.Pow) and t.literal(base.exponent) == Fraction(1, 2):
        return [(base.base ** (number / 2), weight)]
    if number is not None:
        return [(base, weight * number * base ** (number - 1))] if number else []
    found = [(base, weight * exponent * base ** (exponent - 1))]
    return [*found, (exponent, weight * term * t.Log(base))] if name in t.free_names(exponent) else found


@record
class Partial(t.Function):
    """The derivative of an unknown function in one argument. Writing a gradient presumes that it exists."""


def _of_argument(term: t.Apply, at: int, weight: t.Term) -> t.Term:
    argument, name = term.arguments[at], f"#d{at} {term.function.name}"
    if term.is_scalar:
        return weight * t.Apply(Partial(name, argument.shape), term.arguments)
    if argument.is_scalar:
        return t.Trace(weight.T * t.Apply(Partial(name, term.shape), term.arguments))
    if term.shape.cols is t.ONE and argument.shape.cols is t.ONE:
        return t.Apply(Partial(name, t.Shape(argument.shape.rows, term.shape.rows)), term.arguments) * weight
    raise GiveUp(f"the derivative of ${term}$ would have more than two indices")
