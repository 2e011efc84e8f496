"""Writing out defined names. The two judges have their own ways, and do not use this one."""

from collections.abc import Iterable
from math import inf
from typing import TypeVar, cast

from stepcheck.terms.node import Node, Statement
from stepcheck.terms.statements import Define, Relation
from stepcheck.terms.substitution import binding, free_names, size_of, substitute
from stepcheck.terms.symbols import Apply, Member, Var

N = TypeVar("N", bound=Node)


class Unfolding:
    """A name stays as it is if it is defined from itself, or would grow past `most_parts`."""

    def __init__(self, givens: Iterable[Statement], most_parts: float = inf) -> None:
        self._most_parts = most_parts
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
        if bound := self.definitions.keys() & binding(node)[0]:
            others = (each for name, each in self.definitions.items() if name not in bound)
            return Unfolding(others, self._most_parts)(node)
        name, *arguments = node.children if isinstance(node, Member | Apply) else (node,)
        if name not in self.definitions:
            return node.map(self)
        value, parameters = self._value(name), self.definitions[name].parameters
        if value is None or len(parameters) != len(arguments):
            return node
        unfolded = substitute(value, dict(zip(parameters, map(self, arguments), strict=True)))
        return unfolded if size_of(unfolded) <= self._most_parts else node

    def _value(self, name: Node) -> Node | None:
        if name not in self._values:
            self._values[name] = None
            self._values[name] = self(self.definitions[name].value)
        return self._values[name]
