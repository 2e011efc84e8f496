"""A link goes in, and out comes the first misprint that a rule of `RULES` finds in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from stepcheck.reading.elaborate.names import letters_in
from stepcheck.reading.latex.source.document import Item
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.proofreading import indices, lists, signs, variables
from stepcheck.reading.proofreading.binding import Side
from stepcheck.reading.proofreading.line import Line, Misprint
from stepcheck.reading.proofreading.page import Page
from stepcheck.reading.steps.links import Link


class ProofreadingRule(NamedTuple):
    name: str
    find: Callable[[Line], Iterator[Misprint]]
    is_malformed: bool = False  # the formula is wrong as it is written, even if what it means holds


class Correction(NamedTuple):
    rule: ProofreadingRule
    misprint: Misprint


RULES = (
    ProofreadingRule("a broken formula", signs.broken_side, is_malformed=True),
    ProofreadingRule("a mistyped range", signs.mistyped_range, is_malformed=True),
    ProofreadingRule("a mistyped derivative", signs.mistyped_derivative),
    ProofreadingRule("a lost integral sign", signs.lost_integral),
    ProofreadingRule("a doubled logarithm", signs.doubled_logarithm),
    ProofreadingRule("an index bound twice", indices.bound_twice),
    ProofreadingRule("a sum over the wrong index", indices.wrong_index),
    ProofreadingRule("an escaped index", indices.escaped_index),
    ProofreadingRule("a stray index", indices.stray_index),
    ProofreadingRule("the wrong variable", variables.wrong_variable),
    ProofreadingRule("an escaped variable", variables.escaped_variable),
    ProofreadingRule("an unused parameter", variables.unused_parameter),
    ProofreadingRule("a range from nowhere", indices.range_from_nowhere),
    ProofreadingRule("an exchanged letter", lists.exchanged_letter),
    ProofreadingRule("a broken pattern", lists.broken_pattern),
    ProofreadingRule("a repeated term", lists.repeated_term),
)


class Proofreader:
    def __init__(self, items: Iterable[Item]) -> None:
        self._page = Page(items)
        self._sides: dict[int, Side] = {}  # by the `id` of the node, since equal nodes have different spans

    def correction(self, link: Link) -> Correction | None:
        """A side in the middle of a chain is charged to its first link."""
        lines = list(self._lines(link))
        found = (Correction(rule, each) for rule in RULES for line in lines for each in rule.find(line))
        return next(found, None)

    def _lines(self, link: Link) -> Iterator[Line]:
        links = link.thread.links
        written = [link.thread.head, *(each.right for each in link.earlier)]
        before = tuple(self._side(each) for each in written if each is not None)
        place = next(k for k, each in enumerate(links) if each.relation is link.relation)
        after = tuple(self._side(each.right) for each in links[place + 1 : place + 2])
        ranged = frozenset(letter for each in link.ranges for letter in letters_in(each))
        right = self._side(link.right)
        yield Line(right, before, after, link.sign, ranged, link.formula, self._page)
        if link.previous is None and before:
            yield Line(before[0], (), (right, *after), link.sign, ranged, link.formula, self._page)

    def _side(self, node: tree.Expr) -> Side:
        if id(node) not in self._sides:
            self._sides[id(node)] = Side(node)
        return self._sides[id(node)]
