r"""Means, variances and probabilities, each with what it is conditional on.

`given` lists random quantities, whole families and events. A moment is a random function of the first two.

>>> from stepcheck import terms as t
>>> X, Y = t.scalar("X"), t.scalar("Y")
>>> print(Expectation(Variance(Y, given=(X,))), Probability(Y > 1, given=(X > 0,)))
\operatorname{E}(\operatorname{Var}(Y \mid X)) \Pr(Y > 1 \mid X > 0)
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TypeAlias

from stepcheck import terms
from stepcheck.terms.declaration import NOTHING, OWN_RULE, Trait, operator
from stepcheck.terms.domains import SideCondition
from stepcheck.terms.node import Abbreviation, DoesNotFit, Node, Statement, Term
from stepcheck.terms.scalars import Indicator
from stepcheck.terms.shapes import ONE, SCALAR, Shape
from stepcheck.terms.symbols import Family
from stepcheck.terms.typography import Printed, call, listed

Given: TypeAlias = tuple[Term | Family | Statement, ...]


def conditional(text: str, given: Given) -> str:
    return rf"{text} \mid {listed(given)}" if given else text


def events_in(given: Given) -> tuple[Statement, ...]:
    return tuple(each for each in given if isinstance(each, Statement))


def quantities_in(given: Given) -> tuple[Term | Family, ...]:
    return tuple(each for each in given if not isinstance(each, Statement))


def conditions_of(node: Node) -> Given:
    """What a moment, a law or an independence is conditional on. Other nodes have nothing."""
    return getattr(node, "given", ())


def chance_of_events(given: Given) -> Probability:
    events = events_in(given)
    return Probability(terms.And(events) if events[1:] else events[0], quantities_in(given))


def possible_events(node: Node) -> Iterator[SideCondition]:
    """To condition on an event divides by its probability."""
    if events_in(given := conditions_of(node)):
        yield SideCondition("divisor", terms.unequal(chance_of_events(given), 0))


def _printed_as(function: str) -> Callable[[Node], Printed]:
    def latex(node: Node) -> Printed:
        given = conditions_of(node)
        averaged: Sequence[Node] = node.children[: len(node.children) - len(given)]
        return call(function, conditional(listed(averaged), given))

    return latex


def _outer_shape(left: Term, right: Term) -> Shape:
    for part in (left, right):
        if part.shape.cols is not ONE:
            raise DoesNotFit("a variance or covariance needs scalars or column vectors", part)
    return Shape(left.shape.rows, right.shape.rows)


@operator
class Expectation(Term):
    """The mean over all that is random and not given. Moments that are written are presumed to be finite."""

    body: Term
    given: Given = ()

    signature = OWN_RULE
    binds = NOTHING
    domain = possible_events
    latex = _printed_as(r"\operatorname{E}")
    traits = (Trait.AVERAGES,)

    def _shape(self) -> Shape:
        return self.body.shape

    @cached_property
    def on_events(self) -> Term | None:
        """E[X | A] = E[1_A X] / P(A), if it is conditional on an event."""
        if not events_in(self.given):
            return None
        chance = chance_of_events(self.given)
        return Expectation(Indicator(chance.event) * self.body, chance.given) / chance


@operator
class Covariance(Abbreviation):
    left: Term
    right: Term
    given: Given = ()

    signature = OWN_RULE
    binds = NOTHING
    domain = possible_events
    latex = _printed_as(r"\operatorname{Cov}")
    traits = (Trait.AVERAGES,)

    def _shape(self) -> Shape:
        return _outer_shape(self.left, self.right)

    @cached_property
    def meaning(self) -> Term:
        left, right = (part - Expectation(part, self.given) for part in (self.left, self.right))
        return Expectation(left * right.T, self.given)


@operator
class Variance(Abbreviation):
    argument: Term
    given: Given = ()

    signature = OWN_RULE
    binds = NOTHING
    domain = possible_events
    latex = _printed_as(r"\operatorname{Var}")
    traits = (Trait.AVERAGES,)

    def _shape(self) -> Shape:
        return _outer_shape(self.argument, self.argument)

    @cached_property
    def meaning(self) -> Term:
        return Covariance(self.argument, self.argument, self.given)


@operator
class Probability(Abbreviation):
    event: Statement
    given: Given = ()

    signature = OWN_RULE
    binds = NOTHING
    domain = possible_events
    latex = _printed_as(r"\Pr")
    traits = (Trait.AVERAGES, Trait.PIECEWISE)

    def _shape(self) -> Shape:
        return SCALAR

    @cached_property
    def meaning(self) -> Term:
        return Expectation(Indicator(self.event), self.given)
