"""Distributions, and the statements that make a name random."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property

from stepcheck import terms
from stepcheck.terms.matrices import Det
from stepcheck.terms.node import (
    Abbreviation,
    DoesNotFit,
    Node,
    Statement,
    Term,
    record,
    require_alike,
    require_scalars,
)
from stepcheck.terms.scalars import Exp
from stepcheck.terms.shapes import ONE, SCALAR, Shape
from stepcheck.terms.symbols import Family, Pi, Var

_HALF = Fraction(1, 2)


def require_covariance_of(mean: Term, covariance: Term) -> None:
    if mean.shape.cols is not ONE or covariance.shape != (mean.shape.rows, mean.shape.rows):
        raise DoesNotFit(
            "a mean must be a column, and its covariance a square of that size", mean, covariance
        )


@record
class NormalDensity(Abbreviation):
    point: Term
    mean: Term
    covariance: Term

    def _shape(self) -> Shape:
        require_alike("a point and the mean must have one shape", self.point, self.mean)
        require_covariance_of(self.mean, self.covariance)
        return SCALAR

    @cached_property
    def meaning(self) -> Term:
        offset, size = self.point - self.mean, terms.as_term(self.point.shape.rows)
        constant = (terms.as_term(2) * Pi()) ** -(size / 2) * Det(self.covariance) ** -_HALF
        return constant * Exp(-(_HALF * offset.T * self.covariance.inv * offset))


@record
class Moments(Node):
    """Any law with this mean and covariance. The covariance may be singular."""

    mean: Term
    covariance: Term

    def _fit(self) -> None:
        require_covariance_of(self.mean, self.covariance)


@record
class Normal(Moments):
    pass


@record
class ChiSquare(Node):
    degrees: Term

    def _fit(self) -> None:
        require_scalars("the degrees of freedom", self.degrees)


@record
class Distributed(Statement):
    """As a given about a `Var` or a `Member`, it makes that name random."""

    subject: Term
    law: Moments | ChiSquare

    def _fit(self) -> None:
        if isinstance(self.law, Moments):
            require_alike("a variable and its mean must have one shape", self.subject, self.law.mean)
        else:
            require_scalars("a chi-square variable", self.subject)


@record
class Random(Statement):
    """The name is random, and nothing is said of its law."""

    subject: Var | Family


@record
class Independent(Statement):
    """These names, and all members of these families, are mutually independent. Unless said, none are."""

    subjects: tuple[Var | Family, ...]
