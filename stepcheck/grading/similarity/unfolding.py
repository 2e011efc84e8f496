"""Writing out defined names, so that an abbreviation and what it stands for have one form."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar, cast

from stepcheck.terms import (
    Apply,
    Define,
    Member,
    Node,
    Relation,
    Statement,
    Var,
    free_names,
    substitute,
)

MAX_UNFOLDED_PARTS = 800
N = TypeVar("N", bound=Node)


class Unfolding:
    """A name stays as it is if it is defined from itself, or would grow past the limit."""

    def __init__(self, givens: Iterable[Statement]) -> None:
        self.definitions: dict[Node, Define] = {}
        for given in givens:
            match given:
                case Define():
                    self.definitions[given.name] = given
                case Relation(Var() as name, "=", value) if name not in free_names(value):
                    self.definitions.setdefault(name, Define(name, value))
        self._values: dict[Node, Node | None] = {}

    def __call__(self, node: N) -> N:
        return cast(N, self._unfolded(node))

    def _unfolded(self, node: Node) -> Node:
        if not any(name in self.definitions for name in free_names(node)):
            return node
        name, *arguments = node.children if isinstance(node, Member | Apply) else (node,)
        if name not in self.definitions:
            return node.map(self)
        value, parameters = self._value(name), self.definitions[name].parameters
        if value is None or len(parameters) != len(arguments):
            return node
        unfolded = substitute(value, dict(zip(parameters, map(self, arguments), strict=True)))
        return unfolded if size(unfolded) <= MAX_UNFOLDED_PARTS else node

    def _value(self, name: Node) -> Node | None:
        if name not in self._values:
            self._values[name] = None
            self._values[name] = self(self.definitions[name].value)
        return self._values[name]


@lru_cache(maxsize=16384)
def size(node: Node) -> int:
    return 1 + sum(map(size, node.children))
