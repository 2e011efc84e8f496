"""Statements. Steps and givens are written in the same ones."""

from __future__ import annotations

from typing import Literal

from stepcheck.terms.abbreviations import require_covariance_of
from stepcheck.terms.atoms import Apply, Count, Family, Index, Member, Var
from stepcheck.terms.node import Node, Statement, Term, record, require_alike, require_scalars, require_square

Operator = Literal["=", "!=", "<", "<=", ">", ">=", "succ", "succeq"]
MIRRORED: dict[str, Operator] = {"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
"""The operator that says the same with the sides exchanged."""
_SIDES = "the two sides must have one shape"


@record
class Relation(Statement):
    """`succ` and `succeq` say that left - right is symmetric and positive definite, or semidefinite."""

    left: Term
    operator: Operator
    right: Term

    def _fit(self) -> None:
        require_alike(_SIDES, self.left, self.right)
        if self.operator in ("succ", "succeq"):
            require_square("definiteness", self.left)
        elif self.operator not in ("=", "!="):
            require_scalars("each side of an inequality", self.left)


@record
class Proportional(Statement):
    """left = c right for a scalar c, not zero, which does not depend on the names in `varying`.

    Any two non-zero scalars are multiples of one another, so for scalars `varying` must not be empty.
    """

    left: Term
    right: Term
    varying: tuple[Var | Family, ...] = ()

    def _fit(self) -> None:
        require_alike(_SIDES, self.left, self.right)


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


@record
class Define(Statement):
    """`subject` abbreviates `value`. A member's indices and a function's arguments are its parameters.

    It is unfolded where it stands, so an enclosing gradient, integral or `At` sees the variable inside it.
    """

    subject: Var | Count | Member | Apply
    value: Term

    def _fit(self) -> None:
        require_alike(_SIDES, self.subject, self.value)

    @property
    def name(self) -> Node:
        return self.subject.children[0] if self.subject.children else self.subject

    @property
    def parameters(self) -> tuple[Node, ...]:
        return self.subject.children[1:]


@record
class And(Statement):
    parts: tuple[Statement, ...]


@record
class Implies(Statement):
    premise: Statement
    conclusion: Statement


@record
class Iff(Statement):
    left: Statement
    right: Statement


@record
class ForAll(Statement):
    """`body` holds for each `index` from `first` to `last`."""

    body: Statement
    index: Index
    first: Term
    last: Term


@record
class ForEvery(Statement):
    """`body` holds for every value of `variable`, as in p(x) >= 0."""

    body: Statement
    variable: Var
