"""Where each operator's laws are entered. The core looks them up here, and imports none of them.

An operator with no entry is an atom: it equals itself on equal operands, and has no derivative and no sign.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from stepcheck.proof.core.context import Atom, Context, Form, Kind
from stepcheck.proof.core.rational_functions import Ratio
from stepcheck.terms import Node, Term

NormalForm: TypeAlias = Callable[[Context, Any], Form | Ratio | None]
Weights: TypeAlias = list[tuple[Term, Term]]
Derivative: TypeAlias = Callable[[Any, Term, Node], Weights | None]
Sign: TypeAlias = Callable[[Context, Atom], int]
Round: TypeAlias = Callable[[Context], None]
F = TypeVar("F")

NORMAL_FORMS: dict[type[Term], tuple[NormalForm, str | None]] = {}
DERIVATIVES: dict[type[Term], Derivative] = {}
SIGNS: dict[Kind, Sign] = {}
ROUNDS: list[Round] = []


def normal_form(*operators: type[Term], law: str | None) -> Callable[[NormalForm], NormalForm]:
    """The rule gives a term's normal form, or None to leave it an atom. A proof lists it as `law`."""
    return lambda rule: _enter(NORMAL_FORMS, operators, (rule, law))[0]


def derivative(*operators: type[Term]) -> Callable[[Derivative], Derivative]:
    """The rule takes a term f, a weight W of its shape, and the name that moves.

    It gives each operand x with the gradient in x of tr(W'f), or None if it knows of none.
    """
    return lambda rule: _enter(DERIVATIVES, operators, rule)


def sign(*kinds: Kind) -> Callable[[Sign], Sign]:
    """The rule gives the signs that a scalar atom of this kind can have."""
    return lambda rule: _enter(SIGNS, kinds, rule)


def each_round(rule: Round) -> Round:
    """The rule states what holds between atoms. It runs in each round of a thorough search."""
    ROUNDS.append(rule)
    return rule


def _enter(table: dict[Any, F], keys: tuple[Any, ...], entry: F) -> F:
    if taken := table.keys() & keys:
        raise ValueError(f"there are two rules for {taken}")
    table.update(dict.fromkeys(keys, entry))
    return entry
