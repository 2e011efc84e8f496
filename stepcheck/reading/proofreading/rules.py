"""A link goes in, and out comes the first misprint that a rule of `RULES` finds in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from stepcheck.reading.elaborate.names import letters_in
from stepcheck.reading.latex.source.document import Item
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.proofreading import indices, lists, ranges, signs, variables
from stepcheck.reading.proofreading.binding import Side
from stepcheck.reading.proofreading.line import ChainLine, Misprint
from stepcheck.reading.proofreading.mentions import MentionIndex
from stepcheck.reading.steps.links import Link, Thread


class ProofreadingRule(NamedTuple):
    name: str
    find: Callable[[ChainLine], Iterator[Misprint]]
    is_malformed: bool = False  # the formula is wrong as it is written, even if what it means holds


class Correction(NamedTuple):
    rule: ProofreadingRule
    misprint: Misprint


RULES = (
    ProofreadingRule("a broken formula", signs.broken_side, is_malformed=True),
    ProofreadingRule("a mistyped range", ranges.mistyped_range, is_malformed=True),
    ProofreadingRule("a doubled transpose", signs.doubled_transpose, is_malformed=True),
    ProofreadingRule("a mistyped derivative", signs.mistyped_derivative),
    ProofreadingRule("a lost integral sign", signs.lost_integral),
    ProofreadingRule("a doubled logarithm", signs.doubled_logarithm),
    ProofreadingRule("an index bound twice", ranges.bound_twice),
    ProofreadingRule("a sum over the wrong index", indices.wrong_index),
    ProofreadingRule("an escaped index", indices.escaped_index),
    ProofreadingRule("a stray index", indices.stray_index),
    ProofreadingRule("an exchanged index", indices.exchanged_index),
    ProofreadingRule("a lost index", indices.lost_index),
    ProofreadingRule("the wrong variable", variables.wrong_variable),
    ProofreadingRule("an escaped variable", variables.escaped_variable),
    ProofreadingRule("a lost weight", variables.lost_weight),
    ProofreadingRule("an unused parameter", variables.unused_parameter),
    ProofreadingRule("a range from nowhere", ranges.range_from_nowhere),
    ProofreadingRule("a mean by the wrong count", ranges.wrong_count),
    ProofreadingRule("an exchanged letter", lists.exchanged_letter),
    ProofreadingRule("a broken pattern", lists.broken_pattern),
    ProofreadingRule("a repeated term", lists.repeated_term),
    ProofreadingRule("a term against itself", lists.self_comparison),
    ProofreadingRule("a lopsided covariance", lists.lopsided_covariance),
)


class Proofreader:
    def __init__(self, items: Iterable[Item]) -> None:
        self._mentions = MentionIndex(items)
        self._following: dict[Thread, dict[int, tuple[tree.Expr]]] = {}  # for each sign, the side after next
        self._sides: dict[int, Side] = {}  # by the `id` of the node, since equal nodes have different spans

    def correction(self, link: Link) -> Correction | None:
        """A side in the middle of a chain is charged to its first link."""
        lines = list(self._lines(link))
        found = (Correction(rule, each) for rule in RULES for line in lines for each in rule.find(line))
        return next(found, None)

    def _lines(self, link: Link) -> Iterator[ChainLine]:
        if link.thread not in self._following:
            self._following[link.thread] = {
                id(a.relation): (b.right,) for a, b in pairwise(link.thread.links)
            }
        written = (link.thread.head, *(each.right for each in link.earlier))
        before = tuple(self._side(each) for each in written if each is not None)
        after = tuple(map(self._side, self._following[link.thread].get(id(link.relation), ())))
        ranged = frozenset(letter for each in link.ranges for letter in letters_in(each))
        relations = tuple(each.sign for each in (*link.earlier, link))
        line = ChainLine(
            self._side(link.right), before, after, relations, ranged, link.formula, self._mentions
        )
        yield line
        if link.previous is None and before:
            yield replace(line, side=before[0], before=(), after=(line.side, *after))

    def _side(self, node: tree.Expr) -> Side:
        if id(node) not in self._sides:
            self._sides[id(node)] = Side(node)
        return self._sides[id(node)]
