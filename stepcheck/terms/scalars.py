"""Real functions of scalars."""

from __future__ import annotations

from typing import Literal

from stepcheck.terms.node import Statement, Term, record, require_scalars
from stepcheck.terms.shapes import Shape


@record
class ScalarFunction(Term):
    argument: Term

    def _shape(self) -> Shape:
        return require_scalars(f"the argument of {type(self).__name__.lower()}", self.argument)


@record
class Abs(ScalarFunction):
    pass


@record
class Exp(ScalarFunction):
    pass


@record
class Log(ScalarFunction):
    """The natural logarithm, of a positive number."""


@record
class Phi(ScalarFunction):
    """The standard normal distribution function."""


@record
class Special(Term):
    name: Literal["sin", "cos", "gamma"]
    argument: Term

    def _shape(self) -> Shape:
        return require_scalars(f"the argument of {self.name}", self.argument)


@record
class Indicator(Term):
    """1 where the condition holds and 0 elsewhere. It is a `Relation` of scalars, or an `And` of them."""

    condition: Statement
