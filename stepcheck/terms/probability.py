"""Means, variances and probabilities."""

from __future__ import annotations

from functools import cached_property

from stepcheck.terms.node import Abbreviation, DoesNotFit, Statement, Term, record
from stepcheck.terms.scalars import Indicator
from stepcheck.terms.shapes import ONE, Shape


@record
class Expectation(Term):
    """The mean over all random names at once. Moments that are written are presumed to be finite."""

    body: Term

    def _shape(self) -> Shape:
        return self.body.shape


@record
class Covariance(Abbreviation):
    left: Term
    right: Term

    def _shape(self) -> Shape:
        for part in (self.left, self.right):
            if part.shape.cols is not ONE:
                raise DoesNotFit("a variance or covariance needs scalars or column vectors", part)
        return Shape(self.left.shape.rows, self.right.shape.rows)

    @cached_property
    def meaning(self) -> Term:
        return Expectation((self.left - Expectation(self.left)) * (self.right - Expectation(self.right)).T)


@record
class Variance(Abbreviation):
    argument: Term

    def _shape(self) -> Shape:
        return Covariance(self.argument, self.argument)._shape()

    @cached_property
    def meaning(self) -> Term:
        return Covariance(self.argument, self.argument)


@record
class Probability(Abbreviation):
    event: Statement

    @cached_property
    def meaning(self) -> Term:
        return Expectation(Indicator(self.event))
