"""Where each part of a step's claim stands in the source text."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from stepcheck import terms as t
from stepcheck.span import Source, Span

_SIGN_BEFORE = re.compile(r"[-+−](?=(?:[\s&~]|\\[,;:! ]|\\q?quad|\\left\.|\{\})*\Z)")
_SIZE = r"(?:\\(?:left|right|[bB]igg?[lr]?)\s*)?"
_GROUP = re.compile(rf"{_SIZE}(?:[(\[]|\\\{{)\s*(?P<inside>.+?)\s*{_SIZE}(?:[)\]]|\\\}})", re.DOTALL)
_FAR = 200
_BRACKETS = re.compile(r"\\(?:left|right)(?![a-zA-Z])|\\.|[{}]", re.DOTALL)


class TextRange(NamedTuple):
    start: int
    end: int

    def holds(self, other: TextRange) -> bool:
        return self.start <= other.start and other.end <= self.end


class Located(NamedTuple):
    node: t.Node
    outer: TextRange
    """Its text with its brackets, but without the sign before a term."""
    inner: TextRange
    children: list[Located | None]


class Places:
    def __init__(self, source: Source, occurrences: Iterable[tuple[t.Node, Span]]) -> None:
        self.text = source.text
        self._ranges: dict[t.Node, set[TextRange]] = defaultdict(set)
        for node, span in occurrences:
            if (span.path, span.cell) == (source.path, source.cell):
                stretch = TextRange(*source.offsets(span))
                if is_balanced(self[stretch]):
                    self._ranges[node].add(stretch)
        # The x₁ of x'₁ has no text of its own.
        for node in list(self._ranges):
            if isinstance(node, t.Transpose):
                self._ranges[node.matrix] -= self._ranges[node]

    def __getitem__(self, stretch: TextRange) -> str:
        return self.text[stretch.start : stretch.end]

    @property
    def nodes(self) -> list[t.Node]:
        return [node for node, stretches in self._ranges.items() if stretches]

    def has(self, node: t.Node, within: TextRange | None = None) -> bool:
        return any(within is None or within.holds(each) for each in self._ranges.get(node, ()))

    def find(self, node: t.Node, within: TextRange | None = None, is_last: bool = False) -> Located | None:
        """Locate the node's first occurrence, or its last."""
        within = within or TextRange(0, len(self.text))
        found = [each for each in self._ranges.get(node, ()) if within.holds(each)]
        if not found:
            return self._from_its_parts(node, within)
        outer = min(found, key=lambda each: (-each.end, each.start) if is_last else (each.start, -each.end))
        inner = min(filter(outer.holds, found), key=lambda each: each.end - each.start)
        while not isinstance(node, t.Block) and (group := _GROUP.fullmatch(self.text, *inner)):
            is_of_its_operand = isinstance(node, t.Neg) and group["inside"][0] not in "-−"
            if is_of_its_operand or not _is_one_group(group["inside"]):
                break
            inner = TextRange(*group.span("inside"))
        return Located(node, outer, inner, self._children(node, inner))

    def _from_its_parts(self, node: t.Node, within: TextRange) -> Located | None:
        """Locate a node through its children: a run such as x'y in A x'y is no node of the syntax tree."""
        children = self._children(node, within) if isinstance(node, t.Add | t.Mul | t.Div) else []
        parts = [child.outer for child in children if child]
        if not parts or len(parts) < len(children):
            return None
        whole = TextRange(min(part.start for part in parts), max(part.end for part in parts))
        return Located(node, whole, whole, children)

    def _children(self, node: t.Node, within: TextRange) -> list[Located | None]:
        if isinstance(node, t.Series | t.Integral):  # the body is written after the limits
            return [self.find(child, within, child is node.body) for child in node.children]
        children, rest = [], within
        for child in node.children:
            # The terms of a short sum that was written out all stand at its one body.
            children.append(placed := self.find(child, rest) or self.find(child, within))
            rest = TextRange(placed.outer.end, within.end) if placed else rest
        return children

    def sign_before(self, placed: Located) -> int | None:
        """The offset of the + or - of a term."""
        if isinstance(placed.node, t.Neg) and placed.children[0]:
            placed = placed.children[0]
        start = placed.outer.start
        if self.text[start] == "+":
            return start
        found = _SIGN_BEFORE.search(self.text, max(0, start - _FAR), start)
        return found.start() if found else None


def _is_one_group(inside: str) -> bool:
    """Whether no bracket closes early, as one does in (a)(b)."""
    steps = (1 if bracket[-1] in "([{" else -1 for bracket in re.findall(r"[()\[\]]|\\[{}]", inside))
    return min(accumulate(steps, initial=0)) == 0 and is_balanced(inside)


def is_balanced(text: str) -> bool:
    """Whether its braces pair off, and its \\left and \\right."""
    opened = []
    for token in _BRACKETS.findall(text):
        if token in ("{", r"\left"):
            opened.append("}" if token == "{" else r"\right")
        elif token in ("}", r"\right") and (not opened or opened.pop() != token):
            return False
    return not opened
