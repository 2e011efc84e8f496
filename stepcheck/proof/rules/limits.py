"""Limits, by expanding the body in powers of a small positive h.

The variable is point + h, point - h, or ±1/h at infinity. The limit is the constant term, if no lower one
is left.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from math import factorial

from stepcheck import terms as t
from stepcheck.proof.core import atoms, forms, normal, registry, scalars, signs, to_term
from stepcheck.proof.core.context import Atom, Context, Form
from stepcheck.proof.core.rational_functions import Ratio
from stepcheck.proof.rules import binders, infinite_sums, powers

_ORDER = 6


class _NoExpansion(Exception):
    pass


@dataclass
class _Expansion:
    """Σ coefficients[k] h^k + O(h^order)."""

    coefficients: dict[int, Ratio]
    order: int

    @property
    def lowest(self) -> int:
        return min(self.coefficients, default=self.order)


@registry.normal_form(t.Limit, law="a limit is the constant term of an expansion")
def _limit(ctx: Context, term: t.Limit) -> Form | Ratio | None:
    if ctx.is_random(term):
        return None
    if (found := _of_scalar(ctx, term)) is not None:
        return found
    # The dummy is a point so near that the body has a value.
    dummy = binders.dummy(ctx, (t.Limit, term.side, term.point), term, t.Var)
    assert isinstance(dummy, t.Var)
    body = normal.matrix(ctx, t.substitute(term.body, {term.variable: dummy}))
    plain = t.Limit(to_term.of_form(ctx, body, term.shape), dummy, term.side, term.point)
    if not any(dummy in ctx.letters[letter].names for word in body for letter in word):
        each = (t.Limit(to_term.of_scalar(ctx, value), *plain.fields[1:]) for value in body.values())
        limits = [value for part in each if (value := _of_scalar(ctx, part)) is not None]
        if len(limits) == len(body):
            return forms.reduced(ctx, dict(zip(body, limits, strict=True)))
    return atoms.intern(ctx, Atom(t.Limit, (dummy, term.shape), (body,), lambda: plain), term.shape)


def _of_scalar(ctx: Context, term: t.Limit) -> Ratio | None:
    try:
        first, *others = (_from_one_side(ctx, term, side) for side in ([term.side] if term.side else [1, -1]))
    except _NoExpansion:
        return None
    return first if all(scalars.is_zero(ctx, first - other) for other in others) else None


def _from_one_side(ctx: Context, term: t.Limit, side: int) -> Ratio:
    way = ctx.ring.number(side)
    near = {-1: way} if term.point is None else {0: normal.scalar(ctx, term.point), 1: way}
    expander = _Expander(ctx, term.variable)
    found = expander.of(term.body, expander.made(near, 2 * _ORDER))
    if found.order < 1 or found.lowest < 0:
        raise _NoExpansion
    return found.coefficients.get(0, ctx.zero)


@dataclass
class _Expander:
    ctx: Context
    variable: t.Var

    def made(self, coefficients: dict[int, Ratio], order: int) -> _Expansion:
        self.ctx.budget.spend(len(coefficients))
        tidy = {k: scalars.tidy(self.ctx, value) for k, value in coefficients.items() if k < order}
        kept = {k: value for k, value in tidy.items() if not value.is_zero}
        order = min(order, min(kept, default=order) + _ORDER)
        return _Expansion({k: value for k, value in kept.items() if k < order}, order)

    def constant(self, value: Ratio) -> _Expansion:
        return self.made({0: value}, 2 * _ORDER)

    def plus(self, a: _Expansion, b: _Expansion) -> _Expansion:
        zero, degrees = self.ctx.zero, a.coefficients.keys() | b.coefficients.keys()
        total = {k: a.coefficients.get(k, zero) + b.coefficients.get(k, zero) for k in degrees}
        return self.made(total, min(a.order, b.order))

    def times(self, a: _Expansion, b: _Expansion) -> _Expansion:
        total: dict[int, Ratio] = {}
        for j, first in a.coefficients.items():
            for k, second in b.coefficients.items():
                total[j + k] = total.get(j + k, self.ctx.zero) + first * second
        return self.made(total, min(a.order + b.lowest, b.order + a.lowest))

    def composed(self, derivatives: list[Ratio], inner: _Expansion) -> _Expansion:
        """f(inner), from the derivatives of f at the constant term."""
        if inner.lowest < 0 or inner.order < 1:
            raise _NoExpansion
        small = self.made({k: value for k, value in inner.coefficients.items() if k}, inner.order)
        total, power = _Expansion({}, _ORDER), self.constant(self.ctx.one)
        for k, value in enumerate(derivatives):
            total = self.plus(total, self.times(power, self.constant(value * Fraction(1, factorial(k)))))
            power = self.times(power, small)
        return total

    def of(self, term: t.Term, near: _Expansion) -> _Expansion:
        ctx = self.ctx
        if not term.is_scalar:
            raise _NoExpansion
        if self.variable not in t.free_names(term):
            return self.constant(normal.scalar(ctx, term))
        match term:
            case t.Var():
                return near
            case t.Add(parts) | t.Mul(parts):
                return reduce(
                    self.plus if isinstance(term, t.Add) else self.times, (self.of(p, near) for p in parts)
                )
            case t.Pow(base, exponent) if self.variable not in t.free_names(exponent):
                return self._power(self.of(base, near), normal.scalar(ctx, exponent))
            case t.Pow(base, exponent) if self._dies_out(base, self.of(exponent, near)):
                return _Expansion({}, 4 * _ORDER)
            case t.Pow(base, exponent):
                self._leading(self.of(base, near), signs.POSITIVE)  # 0^x has a value, but no logarithm.
                return self.of(t.Exp(exponent * t.Log(base)), near)
            case t.Exp(argument):
                return self._exp(self.of(argument, near))
            case t.Log(argument):
                return self._log(self.of(argument, near))
            case t.Special("sin" | "cos" as name, argument):
                inner = self.of(argument, near)
                at = to_term.of_scalar(ctx, inner.coefficients.get(0, ctx.zero))
                sin, cos = (normal.scalar(ctx, each) for each in (t.Special("sin", at), t.Special("cos", at)))
                cycle = [sin, cos, -sin, -cos]
                return self.composed([cycle[(k + (name == "cos")) % 4] for k in range(_ORDER)], inner)
            case t.Neg() | t.Div() | t.Sqrt():
                return self.of(term.meaning, near)
        raise _NoExpansion

    def _dies_out(self, base: t.Term, exponent: _Expansion) -> bool:
        """As r^n does for |r| < 1, faster than any power of 1/n."""
        if self.variable in t.free_names(base) or exponent.lowest >= 0 or not exponent.coefficients:
            return False
        grows = signs.sign(self.ctx, exponent.coefficients[exponent.lowest]) == signs.POSITIVE
        return grows and infinite_sums.is_below_one(self.ctx, base)

    def _leading(self, value: _Expansion, allowed: int) -> Ratio:
        leading = value.coefficients.get(value.lowest)
        if leading is None or signs.sign(self.ctx, leading) & ~allowed:
            raise _NoExpansion
        return leading

    def _power(self, base: _Expansion, exponent: Ratio) -> _Expansion:
        ctx, number = self.ctx, exponent.number
        is_whole = number is not None and number.denominator == 1
        if number is not None and is_whole and 0 < number <= _ORDER:
            return reduce(self.times, [base] * int(number))
        leading = self._leading(base, signs.NONZERO if is_whole else signs.POSITIVE)
        shift = (exponent * base.lowest).number
        if shift is None or shift.denominator != 1:
            raise _NoExpansion
        scale = powers.reciprocal(ctx, leading)
        unit = self.times(base, _Expansion({-base.lowest: scale}, _ORDER - base.lowest))
        derivatives = [powers.power(ctx, leading, exponent)]
        for k in range(_ORDER - 1):
            derivatives.append(derivatives[-1] * (exponent - k))
        return self.times(
            self.composed(derivatives, unit), _Expansion({int(shift): ctx.one}, int(shift) + _ORDER)
        )

    def _exp(self, argument: _Expansion) -> _Expansion:
        if argument.lowest < 0:
            self._leading(argument, signs.NEGATIVE)
            return _Expansion({}, 4 * _ORDER)  # It vanishes faster than any power.
        return self.composed(
            [powers.exp(self.ctx, argument.coefficients.get(0, self.ctx.zero))] * _ORDER, argument
        )

    def _log(self, argument: _Expansion) -> _Expansion:
        at = self._leading(argument, signs.POSITIVE)
        if argument.lowest:
            raise _NoExpansion
        slope = powers.reciprocal(self.ctx, at)
        rest = [slope**k * ((-1) ** (k - 1) * factorial(k - 1)) for k in range(1, _ORDER)]
        return self.composed([powers.log(self.ctx, at), *rest], argument)
