"""The way in for statements: our own, or SymPy's relations and matrix predicates."""

from collections.abc import Iterable
from typing import TypeAlias

import sympy

from stepcheck.terms import Operator, Statement, as_term, definite, equal, relate

StatementLike: TypeAlias = "Statement | sympy.Basic"

_OPERATORS: dict[str, Operator] = {"==": "=", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}


def as_statement(value: StatementLike) -> Statement:
    if isinstance(value, Statement):
        return value
    if isinstance(value, sympy.Rel):
        return relate(value.lhs, _OPERATORS[value.rel_op], value.rhs)
    if isinstance(value, sympy.AppliedPredicate):
        subject = as_term(value.arguments[0])
        if value.function == sympy.Q.positive_definite:
            return definite(subject)
        if value.function == sympy.Q.symmetric:
            return equal(subject.T, subject)
    raise TypeError(f"{value!r} is not a statement; write an equation as equal(left, right)")


def as_statements(values: Iterable[StatementLike]) -> tuple[Statement, ...]:
    """Each once."""
    return tuple(dict.fromkeys(map(as_statement, values)))
