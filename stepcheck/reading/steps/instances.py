"""The parts of a statement, each with the sums, products and integrals that it stands under."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from stepcheck import terms
from stepcheck.terms import Statement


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
