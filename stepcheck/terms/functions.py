"""Real functions of scalars."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from stepcheck.terms.node import Statement, Term, require_scalars
from stepcheck.terms.shapes import Shape


@dataclass(eq=False, repr=False)
class ScalarFunction(Term):
    argument: Term

    def _shape(self) -> Shape:
        return require_scalars(f"the argument of {type(self).__name__.lower()}", self.argument)


@dataclass(eq=False, repr=False)
class Abs(ScalarFunction):
    pass


@dataclass(eq=False, repr=False)
class Exp(ScalarFunction):
    pass


@dataclass(eq=False, repr=False)
class Log(ScalarFunction):
    """The natural logarithm, of a positive number."""


@dataclass(eq=False, repr=False)
class Phi(ScalarFunction):
    """The standard normal distribution function."""


@dataclass(eq=False, repr=False)
class Special(Term):
    name: Literal["sin", "cos", "gamma"]
    argument: Term

    def _shape(self) -> Shape:
        return require_scalars(f"the argument of {self.name}", self.argument)


@dataclass(eq=False, repr=False)
class Indicator(Term):
    """1 where the condition holds and 0 elsewhere. It is a `Relation` of scalars, or an `And` of them."""

    condition: Statement
