"""Means, variances and probabilities."""

from __future__ import annotations

from functools import cached_property

from stepcheck.terms.declaration import NOTHING, TOTAL, Signature, Trait, operator
from stepcheck.terms.node import Abbreviation, Statement, Term
from stepcheck.terms.scalars import Indicator
from stepcheck.terms.typography import (
    called,
)

_COLUMNS = "a variance or covariance needs scalars or column vectors"


@operator
class Expectation(Term):
    """The mean over all random names at once. Moments that are written are presumed to be finite."""

    body: Term

    signature = Signature("(m, n) -> (m, n)")
    binds = NOTHING
    domain = TOTAL
    latex = called(r"\operatorname{E}")
    traits = (Trait.AVERAGES, Trait.COSTLY)


@operator
class Covariance(Abbreviation):
    left: Term
    right: Term

    signature = Signature("(m, 1), (n, 1) -> (m, n)", _COLUMNS)
    binds = NOTHING
    domain = TOTAL
    latex = called(r"\operatorname{Cov}")
    traits = (Trait.AVERAGES, Trait.COSTLY)

    @cached_property
    def meaning(self) -> Term:
        return Expectation((self.left - Expectation(self.left)) * (self.right - Expectation(self.right)).T)


@operator
class Variance(Abbreviation):
    argument: Term

    signature = Signature("(n, 1) -> (n, n)", _COLUMNS)
    binds = NOTHING
    domain = TOTAL
    latex = called(r"\operatorname{Var}")
    traits = (Trait.AVERAGES,)

    @cached_property
    def meaning(self) -> Term:
        return Covariance(self.argument, self.argument)


@operator
class Probability(Abbreviation):
    event: Statement

    signature = Signature("-> (1, 1)")
    binds = NOTHING
    domain = TOTAL
    latex = called(r"\Pr")
    traits = (Trait.AVERAGES, Trait.PIECEWISE)

    @cached_property
    def meaning(self) -> Term:
        return Expectation(Indicator(self.event))
