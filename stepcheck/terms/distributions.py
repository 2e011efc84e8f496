"""What a distribution declares, the normal law, and the statements that make a name random."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from stepcheck import terms
from stepcheck.terms import printing
from stepcheck.terms.declaration import NOTHING, OWN_RULE, operator
from stepcheck.terms.domains import SideCondition, side_conditions
from stepcheck.terms.matrices import Det
from stepcheck.terms.node import Abbreviation, DoesNotFit, Node, Statement, Term, record, require_alike
from stepcheck.terms.probability import Given, conditional, possible_events
from stepcheck.terms.scalars import Exp
from stepcheck.terms.shapes import ONE, SCALAR, Shape
from stepcheck.terms.symbols import Family, Pi, Var
from stepcheck.terms.typography import Level, Printed, enclosed, listed, subscripted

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


LAWS: list[type[Law]] = []
"""Every distribution that has a name."""


class Law(Node):
    """A distribution. Its fields are its parameters, and nothing that it declares has a default."""

    name: ClassVar[str]
    spellings: ClassVar[tuple[str, ...]]
    """How documents name it, in small letters."""
    is_discrete: ClassVar[bool] = False
    shape: Shape = SCALAR
    """That of the variables which can have it."""
    binds = NOTHING

    if TYPE_CHECKING:

        @property
        def mean(self) -> Term: ...

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "spellings" in vars(cls):
            LAWS.append(cls)

    def _fit(self) -> None:
        self.shape = self._shape()

    def _shape(self) -> Shape:
        raise NotImplementedError

    @property
    def parameters(self) -> tuple[Term, ...]:
        return self.fields

    def constraints(self) -> tuple[Statement, ...]:
        """What the parameters must satisfy."""
        raise NotImplementedError

    def support(self, x: Term) -> tuple[Statement, ...]:
        """What a variable with this law satisfies almost surely."""
        raise NotImplementedError

    def density(self, x: Term) -> Term:
        """At a point of the support. For a discrete law it is the probability of that point."""
        raise NotImplementedError

    def moment_exists(self, order: int) -> tuple[Statement, ...]:
        """What the parameters must satisfy for moments of this order to be finite."""
        return ()

    @property
    def first_moments(self) -> Moments | None:
        """The mean and the covariance of a vector that has a named law."""
        return None

    @property
    def reciprocal(self) -> Law | None:
        """The law of the inverse."""
        return None

    def reparametrised(self) -> Iterable[tuple[Law, str]]:
        """Each law that other books mean by the same words, and how they read the parameters."""
        return ()

    def latex(self) -> Printed:
        return Printed(rf"\operatorname{{{self.name}}}" + enclosed(listed(self.children), "(", ")"))


@record
class Moments(Law):
    """Any law with this mean and covariance. The covariance may be singular."""

    mean: Term
    covariance: Term

    def _shape(self) -> Shape:
        require_covariance_of(self.mean, self.covariance)
        return self.mean.shape

    def constraints(self) -> tuple[Statement, ...]:
        return (terms.semidefinite(self.covariance),)

    def support(self, x: Term) -> tuple[Statement, ...]:
        return ()

    def latex(self) -> Printed:
        return Printed(enclosed(listed(self.children), "(", ")"))


@record
class Normal(Moments):
    name = "normal"
    spellings = ("n", "normal", "norm", "gaussian", "gauss", "mvn", "mvnorm", "mvnormal")

    def density(self, x: Term) -> Term:
        return NormalDensity(x, self.mean, self.covariance)

    def latex(self) -> Printed:
        letter = "N" if self.mean.is_scalar else subscripted("N", printing.size_latex(self.mean.shape.rows))
        return Printed(letter + super().latex().text)


@operator
class NamedDensity(Abbreviation):
    """The density of a named law, at a point of its support."""

    point: Term
    law: Law

    signature = OWN_RULE
    binds = NOTHING

    def _shape(self) -> Shape:
        _require_shape_of(self.law, self.point)
        return SCALAR

    @cached_property
    def meaning(self) -> Term:
        return self.law.density(self.point)

    def domain(self) -> Iterator[SideCondition]:
        yield from (SideCondition("divisor", need) for need in self.law.constraints())
        for need in self.law.support(self.point):
            # The formula serves on the boundary too, which an integral reaches.
            if isinstance(need, terms.Relation) and need.operator in ("<", "<=", ">", ">="):
                weak = need.left <= need.right if need.operator.startswith("<") else need.left >= need.right
                yield SideCondition("domain", weak)
        yield from side_conditions(self.meaning)

    def latex(self) -> Printed:
        inside = f"{self.point}; {listed(self.law.children)}"
        return Printed(rf"\operatorname{{{self.law.name}}}" + enclosed(inside, "(", ")"), Level.POWER)


def _require_shape_of(law: Law, variable: Term) -> None:
    if variable.shape != law.shape:
        raise DoesNotFit("a variable and its mean must have one shape", variable, law.mean)


@record
class Distributed(Statement):
    """As a given about a `Var` or a `Member`, it makes that name random, and what is `given` too.

    It is the law conditional on `given`, and on whatever is random in the parameters.
    """

    subject: Term
    law: Law
    given: Given = ()

    binds = NOTHING

    def _fit(self) -> None:
        _require_shape_of(self.law, self.subject)

    def domain_of_parts(self) -> Iterator[SideCondition]:
        yield from super().domain_of_parts()
        yield from possible_events(self)

    def moments(self, given: Given) -> list[Statement]:
        """The mean and the covariance that it states, as equations. `given` is all that it is given."""
        found = [terms.equal(terms.Expectation(self.subject, given), self.law.mean)]
        if isinstance(self.law, Moments | terms.ScalarLaw):
            found.append(terms.equal(terms.Variance(self.subject, given), self.law.covariance))
        needs = (self.law.moment_exists(order) for order in (1, 2))
        return [
            terms.Implies(need[0], each) if need else each for each, need in zip(found, needs, strict=False)
        ]

    def sides(self) -> tuple[str, str, str]:
        return conditional(str(self.subject), self.given), r"\sim", str(self.law)


@record
class Random(Statement):
    """The name is random, and nothing is said of its law."""

    subject: Var | Family

    binds = NOTHING

    def sides(self) -> tuple[str, str, str]:
        return "", "", rf"{self.subject} \text{{ is random}}"


@record
class Independent(Statement):
    """These names, and all members of these families, are mutually independent. Unless said, none are.

    With `given` that is so conditionally, and their laws are then those given all of these names.
    """

    subjects: tuple[Var | Family, ...]
    given: tuple[Var | Family, ...] = ()

    binds = NOTHING

    def sides(self) -> tuple[str, str, str]:
        if len(self.subjects) == 1 and isinstance(self.subjects[0], Var):
            return Random(self.subjects[0]).sides()
        text = rf"{listed(self.subjects)} \text{{ are independent}}"
        return "", "", rf"{text} \text{{ given }} {listed(self.given)}" if self.given else text
