"""The parts of a statement, each with the sums, products and integrals that it stands under."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from stepcheck import terms
from stepcheck.terms import Statement

N = TypeVar("N", bound=terms.Node)


class Instance(NamedTuple):
    part: terms.Node
    binders: tuple[terms.Series | terms.Integral, ...]

    def everywhere(self, statement: Statement) -> Statement:
        """A statement about the part, for every value of what is bound in it."""
        for binder in reversed(self.binders):
            names = terms.free_names(statement)
            if isinstance(binder, terms.Series) and binder.index in names:
                statement = terms.ForAll(statement, binder.index, binder.first, binder.last)
            elif isinstance(binder, terms.Integral) and binder.variable in names:
                statement = terms.ForEvery(statement, binder.variable)
        return statement


def instances(
    node: terms.Node, binders: tuple[terms.Series | terms.Integral, ...] = ()
) -> Iterator[Instance]:
    yield Instance(node, binders)
    for child in node.children:
        if isinstance(node, terms.Series | terms.Integral) and child is node.body:
            yield from instances(child, (*binders, node))
        else:
            yield from instances(child, binders)


def inlined(node: N, definitions: Mapping[terms.Node, terms.Define]) -> N:
    """With each of these names and functions written out. The definitions must not be circular."""
    node = node.map(lambda child: inlined(child, definitions))
    is_called = isinstance(node, terms.Apply | terms.Member)
    definition = definitions.get(node.children[0] if is_called else node)
    if definition is None or not isinstance(node, terms.Term):
        return node
    values = dict(zip(definition.parameters, node.children[1:], strict=False))
    return terms.substitute(inlined(definition.value, definitions), values)
