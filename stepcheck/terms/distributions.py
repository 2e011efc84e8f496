"""Distributions, and the statements that make a name random."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

from stepcheck import terms
from stepcheck.terms import printing
from stepcheck.terms.declaration import NOTHING, OWN_RULE, operator
from stepcheck.terms.domains import SideCondition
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
from stepcheck.terms.typography import (
    Level,
    Printed,
    enclosed,
    listed,
    subscripted,
)

_HALF = Fraction(1, 2)


def require_covariance_of(mean: Term, covariance: Term) -> None:
    if mean.shape.cols is not ONE or covariance.shape != (mean.shape.rows, mean.shape.rows):
        raise DoesNotFit(
            "a mean must be a column, and its covariance a square of that size", mean, covariance
        )


@operator
class NormalDensity(Abbreviation):
    point: Term
    mean: Term
    covariance: Term

    signature = OWN_RULE
    binds = NOTHING

    def _shape(self) -> Shape:
        require_alike("a point and the mean must have one shape", self.point, self.mean)
        require_covariance_of(self.mean, self.covariance)
        return SCALAR

    @cached_property
    def meaning(self) -> Term:
        offset, size = self.point - self.mean, terms.as_term(self.point.shape.rows)
        constant = (terms.as_term(2) * Pi()) ** -(size / 2) * Det(self.covariance) ** -_HALF
        return constant * Exp(-(_HALF * offset.T * self.covariance.inv * offset))

    def domain(self) -> Iterator[SideCondition]:
        yield SideCondition("divisor", terms.definite(self.covariance))

    def latex(self) -> Printed:
        inside = f"{self.point}; {self.mean}, {self.covariance}"
        return Printed(r"\mathcal{N}" + enclosed(inside, "(", ")"), Level.POWER)


@record
class Moments(Node):
    """Any law with this mean and covariance. The covariance may be singular."""

    mean: Term
    covariance: Term

    binds = NOTHING

    def _fit(self) -> None:
        require_covariance_of(self.mean, self.covariance)

    def latex(self) -> Printed:
        return Printed(enclosed(listed(self.children), "(", ")"))


@record
class Normal(Moments):
    def latex(self) -> Printed:
        letter = "N" if self.mean.is_scalar else subscripted("N", printing.size_latex(self.mean.shape.rows))
        return Printed(letter + super().latex().text)


@record
class ChiSquare(Node):
    degrees: Term

    binds = NOTHING

    def _fit(self) -> None:
        require_scalars("the degrees of freedom", self.degrees)

    def latex(self) -> Printed:
        return Printed(subscripted(r"\chi^{2}", str(self.degrees)))


@record
class Distributed(Statement):
    """As a given about a `Var` or a `Member`, it makes that name random."""

    subject: Term
    law: Moments | ChiSquare

    binds = NOTHING

    def _fit(self) -> None:
        if isinstance(self.law, Moments):
            require_alike("a variable and its mean must have one shape", self.subject, self.law.mean)
        else:
            require_scalars("a chi-square variable", self.subject)

    def sides(self) -> tuple[str, str, str]:
        return str(self.subject), r"\sim", str(self.law)


@record
class Random(Statement):
    """The name is random, and nothing is said of its law."""

    subject: Var | Family

    binds = NOTHING

    def sides(self) -> tuple[str, str, str]:
        return "", "", rf"{self.subject} \text{{ is random}}"


@record
class Independent(Statement):
    """These names, and all members of these families, are mutually independent. Unless said, none are."""

    subjects: tuple[Var | Family, ...]

    binds = NOTHING

    def sides(self) -> tuple[str, str, str]:
        if len(self.subjects) == 1 and isinstance(self.subjects[0], Var):
            return Random(self.subjects[0]).sides()
        return "", "", rf"{listed(self.subjects)} \text{{ are independent}}"
