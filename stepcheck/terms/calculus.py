"""Operators that range over a variable: sums, products, integrals and derivatives."""

from __future__ import annotations

from stepcheck.terms.node import DoesNotFit, Term, record, require_alike, require_scalars
from stepcheck.terms.shapes import ONE, Shape
from stepcheck.terms.symbols import Index, Var


@record
class Series(Term):
    """`body` for each `index` from `first` to `last`. It presumes that last >= first - 1."""

    body: Term
    index: Index
    first: Term
    last: Term

    def _shape(self) -> Shape:
        require_scalars("a limit", self.first, self.last)
        return self.body.shape


@record
class Sum(Series):
    pass


@record
class Product(Series):
    def _shape(self) -> Shape:
        return require_scalars("each factor and limit of a product", self.body, self.first, self.last)


@record
class Integral(Term):
    """The integral of `region * body` over all values of `variable`. It presumes that the integral exists.

    `region` is a term in the variable: a `Region` applied to it, an `Indicator` or `Between`.
    """

    body: Term
    variable: Var
    region: Term | None = None

    def _shape(self) -> Shape:
        if self.region is not None:
            require_scalars("the indicator of a region", self.region)
        return self.body.shape


@record
class Gradient(Term):
    """The derivative in `variable` (a `Var`, `Member` or `Entry`), all of whose entries move freely.

    Of a scalar it has the variable's shape, and in a scalar it has the body's. Of a column in a column,
    entry (i, j) is the derivative of the body's entry j in the variable's entry i.
    """

    body: Term
    variable: Term

    def _shape(self) -> Shape:
        body, variable = self.body.shape, self.variable.shape
        if body.is_scalar or variable.is_scalar:
            return variable if body.is_scalar else body
        if body.cols is ONE and variable.cols is ONE:
            return Shape(variable.rows, body.rows)
        raise DoesNotFit("this derivative would have more than two indices", self.body, self.variable)


@record
class At(Term):
    """`body` where `variable` takes `value`, as for a gradient at a point."""

    body: Term
    variable: Var
    value: Term

    def _shape(self) -> Shape:
        require_alike("a variable and its value must have one shape", self.variable, self.value)
        return self.body.shape
