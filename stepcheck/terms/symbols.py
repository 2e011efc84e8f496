"""Numbers, names and constant matrices. A name is its LaTeX, such as `\\bar{x}^{(1)}`."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property

import sympy

from stepcheck import terms
from stepcheck.terms.node import Node, Term, TermLike, record, require_scalars
from stepcheck.terms.shapes import SCALAR, Dim, Shape


@record
class Number(Term):
    value: Fraction
    places: int | None = None
    """How many decimals were printed, if it was written as a decimal. The value is still exact."""


@record
class Pi(Term):
    pass


@record
class Var(Term):
    """A real scalar, vector or matrix. It is a constant unless a given makes it random."""

    name: str
    size: Shape = SCALAR

    def _shape(self) -> Shape:
        return self.size


@record
class Count(Term):
    """A size letter: any positive integer. As a term it is a scalar; in shapes it is `dim`."""

    name: str

    @cached_property
    def dim(self) -> Dim:
        return sympy.Symbol(self.name, integer=True, positive=True)


@record
class Index(Term):
    """An integer: bound by a sum, a product or `ForAll`, or else free, within what the givens say."""

    name: str


@record
class Family(Node):
    """Matrices of one shape, one for each integer index. `#1`, `#2` in the name say where indices print."""

    name: str
    size: Shape = SCALAR

    def __getitem__(self, place: TermLike | tuple[TermLike, ...]) -> Member:
        indices = place if isinstance(place, tuple) else (place,)
        return Member(self, tuple(terms.as_term(index) for index in indices))


@record
class Member(Term):
    family: Family
    indices: tuple[Term, ...]

    def _shape(self) -> Shape:
        require_scalars("an index", *self.indices)
        return self.family.size


@record
class Function(Node):
    """Any function with values of this shape, unless a given defines it. `#1`, `#2` work as in `Family`."""

    name: str
    size: Shape = SCALAR

    def __call__(self, *arguments: TermLike) -> Apply:
        return Apply(self, tuple(terms.as_term(argument) for argument in arguments))


@record
class Region(Function):
    """A set, as its indicator: a function whose values are 0 and 1."""


@record
class Opaque(Function):
    """A function whose meaning stepcheck does not know (rank, a Kronecker product, an arg min).

    Equal arguments give equal values, so proofs may pass through it. No counterexample may choose its values.
    """


@record
class Apply(Term):
    function: Function
    arguments: tuple[Term, ...]

    def _shape(self) -> Shape:
        return self.function.size


@record
class Constant(Term):
    size: Shape

    def _shape(self) -> Shape:
        return self.size


@record
class Identity(Constant):
    """Its shape is square."""


@record
class Zero(Constant):
    pass


@record
class Ones(Constant):
    pass


Name = Var | Count | Index | Family | Function
