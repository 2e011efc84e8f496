"""Integrals, means and optima of a formula in one real variable, where they have no closed form."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from itertools import pairwise
from operator import add, mul

from flint import arb, ctx

from stepcheck import terms as t
from stepcheck.evidence.arithmetic import functions, numbers, quadrature
from stepcheck.evidence.arithmetic.polynomials import Polynomial, Value
from stepcheck.evidence.arithmetic.quadrature import End, RealFunction
from stepcheck.evidence.evaluate import Indices, ValueScope
from stepcheck.evidence.failures import Undecided
from stepcheck.evidence.generate.assignment import Cell

Limits = tuple[t.Term | None, t.Term | None]
"""None is infinite."""

_NO_CLOSED_FORM = "an expectation, integral or derivative has no closed form that stepcheck knows"
_SMOOTH: dict[type | str, RealFunction] = {
    t.Exp: arb.exp, t.Log: arb.log, t.Phi: functions.normal_cdf, t.Transpose: arb, t.Trace: arb, t.Det: arb,
    "sin": arb.sin, "cos": arb.cos, "gamma": arb.gamma,
}  # fmt: skip
_SIGNS = {"<": (-1,), "<=": (-1, 0), "=": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
_LARGEST_CONSTANT = 900
"""With a larger one, a formula may have a peak so narrow or so far out that no node sees it."""
_NUDGE = arb(2) ** -200
_MOST_OUTCOMES = 700
_NEGLIGIBLE = arb(2) ** -120


class _Formulas:
    """Turns terms into functions of one variable. What does not vary with it is evaluated once."""

    def __init__(
        self, scope: ValueScope, indices: Indices, x: t.Term, varies: Callable[[t.Node], bool]
    ) -> None:
        self._scope, self._indices, self._x, self._varies = scope, indices, x, varies
        self._kinks: list[RealFunction] = []
        """Where one of these changes its sign a formula may jump or bend. The innermost come first."""

    def number(self, term: t.Term) -> arb:
        value = self._scope.value(term, self._indices)
        if type(value) is Polynomial or not abs(value) < _LARGEST_CONSTANT:
            raise Undecided(_NO_CLOSED_FORM)
        return arb(value)

    def function(self, term: t.Term) -> RealFunction:
        if not term.is_scalar:
            raise Undecided(_NO_CLOSED_FORM)
        if term is self._x:
            return arb
        if not self._varies(term):
            constant = self.number(term)
            return lambda x: constant
        match term:
            case t.Add(parts) | t.Mul(parts):
                each, join = list(map(self.function, parts)), add if isinstance(term, t.Add) else mul
                return lambda x: reduce(join, [part(x) for part in each])
            case t.Series(body, index) if not self._varies(term.first + term.last):
                places = (t.as_term(each[index]) for each in self._scope.span(term, self._indices))
                parts = tuple(t.substitute(body, {index: place}) for place in places)
                return self.function(
                    t.Add((t.as_term(0), *parts)) if isinstance(term, t.Sum) else t.Mul(parts)
                )
            case t.Pow(base, exponent):
                below, above = self.function(base), self.function(exponent)
                return lambda x: below(x) ** above(x)
            case t.Abs(argument):
                inside = self._kinked(argument)
                return lambda x: abs(inside(x))
            case t.Indicator(t.And(parts)):
                return self.function(t.Mul(tuple(map(t.Indicator, parts))))
            case t.Indicator(t.Relation(left, operator, right)) if operator in _SIGNS:
                gap, wanted = self._kinked(left - right), _SIGNS[operator]
                return lambda x: arb(int(numbers.sign(gap(x).mid()) in wanted))
            case t.NamedDensity(point, law):
                inside, density = (
                    self.function(t.Indicator(t.And(law.support(point)))),
                    self.function(term.meaning),
                )
                return lambda x: density(x) if inside(x) == 1 else arb("nan")
            case t.Abbreviation() if t.Trait.AVERAGES not in term.traits:
                return self.function(term.meaning)
            case _ if outer := _SMOOTH.get(term.name if isinstance(term, t.Special) else type(term)):
                inside = self.function(term.operands[0])
                return lambda x: outer(inside(x))
        return self.function(self._as_defined(term))

    def _kinked(self, term: t.Term) -> RealFunction:
        self._kinks.append(self.function(term))
        return self._kinks[-1]

    def _as_defined(self, term: t.Term) -> t.Term:
        name, *arguments = term.children if isinstance(term, t.Apply) else (term,)
        definition = self._scope.world.problem.definitions.get(name)
        if definition is None or self._indices or Cell(name) in self._scope.bound:
            raise Undecided(_NO_CLOSED_FORM)
        return t.substitute(definition.value, dict(zip(definition.parameters, arguments, strict=False)))

    def counted(self, term: t.Term) -> RealFunction:
        """The function, with each use charged to the trial."""
        function, budget, cost = self.function(term), self._scope.world.budget, 1 + t.size_of(term) // 8

        def charged(x: arb) -> arb:
            budget.spend(cost)
            return function(x)

        return charged

    def integral(self, body: t.Term, limits: Limits) -> Value:
        function = self.counted(body)
        lower, upper = (None if end is None else self.number(end) for end in limits)
        side = 1 if lower is None or upper is None else numbers.sign(upper - lower)
        ends: list[End] = [lower, arb(0), upper] if lower is upper is None else [lower, upper][:: side or 1]
        return quadrature.integral(function, self._cut(ends)) * side

    def _cut(self, ends: list[End]) -> list[End]:
        for kink in self._kinks:
            self._scope.world.budget.spend(200)
            ends = quadrature.cut_at_zeros(kink, ends)
        return ends

    def peak(self, body: t.Term, constraints: tuple[t.Statement, ...]) -> Value:
        """Where the body is greatest, if it rises and then falls on the one interval that is allowed."""
        is_allowed = self.function(t.Indicator(t.And(constraints)))
        pieces = pairwise(self._cut([None, arb(0), None]))
        allowed = [pair for pair in pieces if is_allowed(quadrature.middle(*pair)) == 1]
        if not allowed or any(one[1] is not other[0] for one, other in pairwise(allowed)):
            raise Undecided(_NO_CLOSED_FORM)
        kinks, function = len(self._kinks), self.counted(body)
        if len(self._kinks) > kinks:
            raise Undecided(_NO_CLOSED_FORM)

        def rise(x: arb) -> arb:
            if not (change := function(x + _NUDGE).mid() - function(x - _NUDGE).mid()).is_finite():
                raise Undecided("an objective has no value at some point")
            return change

        ends = [allowed[0][0], *(upper for _, upper in allowed)]
        cuts = quadrature.cut_at_zeros(rise, ends)
        is_rising = [rise(quadrature.middle(*pair)) > 0 for pair in pairwise(cuts)]
        if is_rising != sorted(is_rising, reverse=True) or len(set(is_rising)) < 2:
            raise Undecided(_NO_CLOSED_FORM)
        best = cuts[is_rising.index(False)]
        assert best is not None
        return best + (1 + abs(best)) * arb(0, _NEGLIGIBLE)


def _in_a_variable(scope: ValueScope, x: t.Var, indices: Indices) -> _Formulas:
    if not x.is_scalar:
        raise Undecided(_NO_CLOSED_FORM)
    definitions = scope.world.problem.definitions
    return _Formulas(scope, indices, x, lambda node: x in t.underlying_names(node, definitions))


def integral(scope: ValueScope, term: t.Integral, limits: Limits, indices: Indices) -> Value:
    with ctx.workprec(quadrature.BITS):
        return _in_a_variable(scope, term.variable, indices).integral(term.body, limits)


def best_point(scope: ValueScope, term: t.Optimisation, indices: Indices) -> Value:
    if len(term.variables) > 1:
        raise Undecided(_NO_CLOSED_FORM)
    with ctx.workprec(quadrature.BITS):
        return _in_a_variable(scope, term.variables[0], indices).peak(
            term.direction * term.body, term.constraints
        )


def mean(scope: ValueScope, body: t.Term, x: t.Term, law: t.ScalarLaw | t.Normal, indices: Indices) -> Value:
    """Of a function of one random number, which has this law."""
    formulas, weighted = _Formulas(scope, indices, x, scope.world.problem.is_random), body * law.density(x)
    lower, upper = law.ends if isinstance(law, t.ScalarLaw) else (None, None)
    with ctx.workprec(quadrature.BITS):
        if lower is None or not law.is_discrete:
            return formulas.integral(weighted, (lower, upper))
        term, mass = formulas.counted(weighted), formulas.function(law.density(x))
        first, total, left = scope.whole(lower, indices), arb(0), arb(1)
        for k in range(first, first + _MOST_OUTCOMES):
            value = term(arb(k))
            total, left = total + value, left - mass(arb(k))
            if not total.is_finite():
                break
            is_last = upper is not None and k == scope.whole(upper, indices)
            if is_last or (upper is None and left < _NEGLIGIBLE and abs(value) < _NEGLIGIBLE):
                return total + arb(0, 1024 * _NEGLIGIBLE)
    raise Undecided("an infinite series does not settle")
