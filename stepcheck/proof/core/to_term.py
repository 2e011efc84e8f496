"""From a normal form back to a term with the same value. Every change of variable goes this way."""

from __future__ import annotations

from fractions import Fraction

from stepcheck.proof.core.context import Context, Form
from stepcheck.proof.core.rational_functions import Poly, Ratio, monomials
from stepcheck.terms import SCALAR, Add, Div, Identity, Mul, Neg, Number, Shape, Term, Zero, as_term

_ONE = as_term(1)


def of_form(ctx: Context, form: Form, shape: Shape) -> Term:
    summands = []
    for word, value in form.items():
        factors: list[Term] = [of_word(ctx, word)] if word else [] if shape.is_scalar else [Identity(shape)]
        if value.number is not None:
            summands.append(_signed(value.number, factors))
        else:
            summands.append(product([of_scalar(ctx, value), *factors]))
    return total(summands, shape)


def of_scalar(ctx: Context, value: Ratio) -> Term:
    top = _of_polynomial(ctx, value.num)
    return top if value.den.is_one() else Div(top, _of_polynomial(ctx, value.den))


def of_word(ctx: Context, word: str) -> Term:
    atoms = [ctx.letters[letter] for letter in word]
    return product([a.term if letter in a.form else a.term.T for letter, a in zip(word, atoms, strict=True)])


def _of_polynomial(ctx: Context, poly: Poly) -> Term:
    ctx.budget.spend(len(poly))
    summands = []
    for coefficient, powers in monomials(poly):
        bases = [(ctx.generators[index].term, exponent) for index, exponent in reversed(powers)]
        summands.append(_signed(coefficient, [base if k == 1 else base**k for base, k in bases]))
    return total(summands, SCALAR)


def _signed(coefficient: Fraction, factors: list[Term]) -> Term:
    size = product(factors if abs(coefficient) == 1 else [Number(abs(coefficient)), *factors])
    return Neg(size) if coefficient < 0 else size


def product(factors: list[Term]) -> Term:
    return Mul(tuple(factors)) if len(factors) > 1 else factors[0] if factors else _ONE


def total(summands: list[Term], shape: Shape) -> Term:
    return Add(tuple(summands)) if len(summands) > 1 else summands[0] if summands else zero(shape)


def zero(shape: Shape) -> Term:
    return as_term(0) if shape.is_scalar else Zero(shape)
