"""Notation that stands for other terms. Each `meaning` is trusted by both judges."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property

from stepcheck.terms.matrices import Add, Mul, Pow, Trace
from stepcheck.terms.node import (
    Abbreviation,
    DoesNotFit,
    Statement,
    Term,
    record,
    require_alike,
    require_scalars,
)
from stepcheck.terms.scalars import Indicator
from stepcheck.terms.shapes import Shape
from stepcheck.terms.symbols import Number

_MINUS_ONE = Number(Fraction(-1))
_HALF = Fraction(1, 2)


@record
class Neg(Abbreviation):
    term: Term

    def _shape(self) -> Shape:
        return self.term.shape

    @cached_property
    def meaning(self) -> Term:
        return Mul((_MINUS_ONE, self.term))


@record
class Div(Abbreviation):
    numerator: Term
    denominator: Term

    def _shape(self) -> Shape:
        require_scalars("a divisor", self.denominator)
        return self.numerator.shape

    @cached_property
    def meaning(self) -> Term:
        return Mul((self.numerator, Pow(self.denominator, _MINUS_ONE)))


@record
class Sqrt(Abbreviation):
    argument: Term

    def _shape(self) -> Shape:
        if self.meaning.misfit:
            raise DoesNotFit("a root needs a scalar or a square matrix", self.argument)
        return self.argument.shape

    @cached_property
    def meaning(self) -> Term:
        return self.argument**_HALF


@record
class Norm(Abbreviation):
    """Euclidean for a vector, Frobenius for a matrix."""

    argument: Term

    @cached_property
    def meaning(self) -> Term:
        return Sqrt(Trace(self.argument.T * self.argument))


@record
class Cases(Abbreviation):
    """The value beside the first condition that holds, or else `otherwise`."""

    branches: tuple[tuple[Term, Statement], ...]
    otherwise: Term

    def _shape(self) -> Shape:
        return require_alike("all cases must have one shape", self.otherwise, *(v for v, _ in self.branches))

    @cached_property
    def meaning(self) -> Term:
        value = self.otherwise
        for branch, condition in reversed(self.branches):
            value = Add((Indicator(condition) * branch, (1 - Indicator(condition)) * value))
        return value


@record
class Max(Abbreviation):
    left: Term
    right: Term

    def _shape(self) -> Shape:
        return require_scalars("each argument of max", self.left, self.right)

    @cached_property
    def meaning(self) -> Term:
        return Cases(((self.left, self.left >= self.right),), self.right)


@record
class Min(Abbreviation):
    left: Term
    right: Term

    def _shape(self) -> Shape:
        return require_scalars("each argument of min", self.left, self.right)

    @cached_property
    def meaning(self) -> Term:
        return Cases(((self.right, self.left >= self.right),), self.left)


@record
class Between(Abbreviation):
    """The region of an integral from `lower` to `upper`: 1 between them, or -1 if they are reversed."""

    variable: Term
    lower: Term
    upper: Term

    def _shape(self) -> Shape:
        return require_scalars("the variable and each limit", self.variable, self.lower, self.upper)

    @cached_property
    def meaning(self) -> Term:
        return Indicator(self.variable >= self.lower) - Indicator(self.variable >= self.upper)
