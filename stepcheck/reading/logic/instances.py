"""The parts of a statement, each with the sums and products that bind its indices."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from stepcheck import terms
from stepcheck.terms import Statement

N = TypeVar("N", bound=terms.Node)


class Instance(NamedTuple):
    part: terms.Node
    binders: tuple[terms.Series, ...]

    def everywhere(self, statement: Statement) -> Statement:
        """A statement about the part, for every value of its bound indices."""
        for series in reversed(self.binders):
            if series.index in terms.free_names(statement):
                statement = terms.ForAll(statement, series.index, series.first, series.last)
        return statement


def instances(node: terms.Node, binders: tuple[terms.Series, ...] = ()) -> Iterator[Instance]:
    yield Instance(node, binders)
    for child in node.children:
        is_bound = isinstance(node, terms.Series) and child is node.body
        yield from instances(
            child, (*binders, node) if is_bound and isinstance(node, terms.Series) else binders
        )


def inlined(node: N, definitions: Mapping[terms.Node, terms.Define]) -> N:
    """With each of these names and functions written out. The definitions must not be circular."""
    node = node.map(lambda child: inlined(child, definitions))
    is_called = isinstance(node, terms.Apply | terms.Member)
    definition = definitions.get(node.children[0] if is_called else node)
    if definition is None or not isinstance(node, terms.Term):
        return node
    values = dict(zip(definition.parameters, node.children[1:], strict=False))
    return terms.substitute(inlined(definition.value, definitions), values)  # type: ignore[return-value]
