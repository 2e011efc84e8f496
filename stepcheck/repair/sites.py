"""The places in a claim at which an edit can be made."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from stepcheck import terms as t


@dataclass(frozen=True)
class Site:
    """One occurrence of a node: the child at `place` of its parent."""

    node: t.Node
    parent: Site | None = None
    place: int = 0

    @property
    def around(self) -> t.Node | None:
        return self.parent.node if self.parent else None

    def child(self, place: int) -> Site:
        return Site(self.node.children[place], self, place)

    def filled(self, new: t.Node) -> t.Statement:
        """The whole claim, with `new` at this place."""
        if self.parent is None:
            assert isinstance(new, t.Statement)
            return new
        children = list(self.parent.node.children)
        children[self.place] = new
        return self.parent.filled(self.parent.node.func(*children))


def conclusion(claim: t.Statement) -> Site:
    """What the claim concludes. A premise is the line above, which is not this step's to change."""
    site = Site(claim)
    while isinstance(site.node, t.Implies | t.Iff | t.ForAll | t.ForEvery):
        site = site.child(1 if isinstance(site.node, t.Implies | t.Iff) else 0)
    return site


def term_sites(site: Site) -> Iterator[Site]:
    """The terms under `site`, inner ones before those that hold them."""
    for place in range(len(site.node.children)):
        if not _is_fixed(site.node, place):
            yield from term_sites(site.child(place))
    if isinstance(site.node, t.Term):
        yield site


def _is_fixed(node: t.Node, place: int) -> bool:
    """Bound variables and indices are parts of the notation, and no terms to scale or invert."""
    match node:
        case t.Series() | t.Integral() | t.Gradient() | t.At() | t.Entry() | t.ForAll() | t.ForEvery():
            return place > 0
        case t.Define():
            return place == 0
    return isinstance(node, t.Member)
