"""Converts a SymPy relation or matrix predicate to a statement, and passes our own through."""

from collections.abc import Iterable
from typing import TypeAlias

import sympy

from stepcheck.terms import Statement, from_sympy

StatementLike: TypeAlias = "Statement | sympy.Basic"


def as_statement(value: StatementLike) -> Statement:
    statement = None if isinstance(value, bool) else from_sympy(value)
    if not isinstance(statement, Statement):
        raise TypeError(f"{value!r} is not a statement; write an equation as equal(left, right)")
    return statement


def as_statements(values: Iterable[StatementLike]) -> tuple[Statement, ...]:
    """Each once."""
    return tuple(dict.fromkeys(map(as_statement, values)))
