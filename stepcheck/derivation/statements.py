"""Converts a SymPy relation or matrix predicate to a statement, and passes our own through."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

from stepcheck.terms import Statement, from_sympy

if TYPE_CHECKING:
    import sympy

StatementLike: TypeAlias = "Statement | sympy.Basic"


def as_statement(value: StatementLike) -> Statement:
    if isinstance(value, Statement):
        return value
    statement = None if isinstance(value, bool) else from_sympy(value)
    if not isinstance(statement, Statement):
        raise TypeError(f"{value!r} is not a statement; write an equation as equal(left, right)")
    return statement


def as_statements(values: Iterable[StatementLike]) -> tuple[Statement, ...]:
    """Convert each value, and drop repeats."""
    return tuple(dict.fromkeys(map(as_statement, values)))
