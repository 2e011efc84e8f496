"""Statements. Steps and givens are written in the same ones."""

from __future__ import annotations

from typing import Literal

from stepcheck.terms.node import Node, Statement, Term, record, require_alike, require_scalars, require_square
from stepcheck.terms.symbols import Apply, Count, Family, Index, Member, Var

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
