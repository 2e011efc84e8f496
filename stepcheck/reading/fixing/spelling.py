"""A term in its author's own letters and macros: each part that the step already has is copied from it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from stepcheck import terms as t
from stepcheck.reading.fixing.places import Located, Places, TextRange
from stepcheck.terms.typography import Level, Printed, bracketed, enclosed, raised

_LETTER_T = r"(?:T|\\top|\\intercal|\\math[a-z]+\s?(?:\{T\}|T))"
_MARK = re.compile(rf"\^\s?(?:\{{{_LETTER_T}\}}|{_LETTER_T})|\^\{{?\\prime\b\}}?|'")
_MARK_AMONG_SCRIPTS = re.compile(rf"(?:{_MARK.pattern})(?=_)|(?:'|\\prime|{_LETTER_T})(?=\}}\Z)")
_CLOSED = re.compile(r"(?:[)\]]|\\\})\Z")
_CALLS: dict[type, str] = {t.Sqrt: r"\sqrt{%s}", t.Abs: r"\left|%s\right|", t.Trace: r"\operatorname{tr}(%s)"}


class CannotBeWritten(Exception):
    """The correction has no place in the text, as when the part to change is inside a macro."""


class Speller:
    def __init__(self, places: Places, near: TextRange) -> None:
        """A part is copied from `near` if it is there."""
        self._places, self._near = places, near

    def at_least(self, level: Level, node: t.Node) -> str:
        placed = self._find(node)
        if placed is None:
            return bracketed(self._composed(node), level)
        inner, outer = self._copied(placed.inner), self._copied(placed.outer)
        is_slash = isinstance(node, t.Div) and "frac" not in inner[:7]
        own = Printed(inner, Level.OPEN if is_slash else node.printed.level)
        keeps_brackets = own.level < level or (level >= Level.PRODUCT and self._near.holds(placed.outer))
        return outer if keeps_brackets and outer != inner and _CLOSED.search(outer) else bracketed(own, level)

    def product(self, factors: Sequence[t.Node]) -> str:
        text = ""
        for factor in factors:
            text = side_by_side(text, self.at_least(Level.PRODUCT, factor))
        return text

    def signed(self, term: t.Node) -> str:
        if isinstance(term, t.Neg):
            return "- " + self.at_least(Level.OPEN, term.term)
        return "+ " + self.at_least(Level.OPEN, term)

    def _find(self, node: t.Node) -> Located | None:
        if isinstance(node, t.Number) or not self._places.has(node):
            return None
        placed = self._places.find(node, self._near if self._places.has(node, self._near) else None)
        # The sign of a term is not in its text, unless it is part of a notation such as H(X).
        is_bare = isinstance(node, t.Neg) and placed and placed.children[0]
        return None if is_bare else placed

    def _copied(self, stretch: TextRange) -> str:
        text = self._places[stretch]
        return text if self._near.holds(stretch) else " ".join(text.split())

    def _composed(self, node: t.Node) -> Printed:
        if isinstance(node, t.Term) and (transposed := self._places.find(node.T)):
            bare, marks = _MARK_AMONG_SCRIPTS.subn("", self._copied(transposed.inner), count=1)
            if marks:
                return Printed(bare)
        match node:
            case t.Add((first, *others)):
                parts = [self.at_least(Level.SIGNED, first), *map(self.signed, others)]
                return Printed(" ".join(parts), Level.SUM)
            case t.Neg(term):
                return Printed("-" + self.at_least(Level.OPEN, term), Level.SIGNED)
            case t.Mul((*others, t.Series() | t.Integral() | t.Log() as last)):
                return Printed(f"{self.product(others)} {self.at_least(Level.OPEN, last)}", Level.OPEN)
            case t.Mul(factors):
                return Printed(self.product(factors), Level.PRODUCT)
            case t.Div():
                top, bottom = (self.at_least(Level.SUM, part) for part in node.children)
                return Printed(rf"\frac{{{top}}}{{{bottom}}}", Level.POWER)
            case t.Pow(base, exponent):
                power = self.at_least(Level.SUM, exponent)
                return self._with_script(base, f"^{power}" if len(power) == 1 else f"^{{{power}}}")
            case t.Transpose(matrix):
                return self._with_script(matrix, self._transpose_mark)
            case t.Log(argument):
                name = (
                    r"\ln" if self._places.text.count(r"\ln") > self._places.text.count(r"\log") else r"\log"
                )
                return Printed(f"{name} {self.at_least(Level.POWER, argument)}", Level.OPEN)
            case t.Sqrt() | t.Abs() | t.Trace():
                return Printed(_CALLS[type(node)] % self.at_least(Level.SUM, node.children[0]), Level.POWER)
            case t.Apply(function, arguments):
                listed = ", ".join(self.at_least(Level.SUM, each) for each in arguments)
                return Printed(self._head(function) + enclosed(listed, "(", ")"), Level.POWER)
            case t.Number() | t.Constant() | t.Count() | t.Index() | t.Var() | t.Member():
                return node.printed
        raise CannotBeWritten

    def _with_script(self, base: t.Node, script: str) -> Printed:
        """A second superscript would not compile, so a base that has one is bracketed."""
        text = self.at_least(Level.ATOM, base)
        bare = text if _CLOSED.search(text) else raised(Printed(text), "").text.removesuffix("^{}")
        return Printed(bare + script, Level.POWER)

    def _head(self, function: t.Function) -> str:
        for node in self._places.nodes:
            call = (
                self._places.find(node) if isinstance(node, t.Apply) and node.function == function else None
            )
            if call and (head := re.match(r"(.+?)(?:\\left)?\(", self._places[call.inner])):
                return head[1]
        raise CannotBeWritten

    @cached_property
    def _transpose_mark(self) -> str:
        """The author's mark for a transpose: the step's own, or else the commonest in the document."""
        for node in self._places.nodes:
            whole = self._places.find(node) if isinstance(node, t.Transpose) else None
            if whole and (base := whole.children[0]):
                mark = self._places.text[base.outer.end : whole.inner.end].strip()
                if mark.startswith(("^", "'", "\\")):
                    return mark
        # An apostrophe before a letter is more likely a word's.
        marks = Counter(_MARK.findall(re.sub(r"(?<=[a-z]{2})'|'(?=[a-z]+\b )", "", self._places.text)))
        return marks.most_common(1)[0][0] if marks else r"^\top"


def side_by_side(left: str, right: str) -> str:
    """Two factors. A dot keeps 2 and 3 from being read as 23, and 2 and a half as a mixed number."""
    if not left or not right:
        return left + right
    is_joined = right[0].isdigit() or (left[-1].isdigit() and re.match(r"\\[dt]?frac\W?\d", right))
    return f"{left} \\cdot {right}" if is_joined else f"{left} {right}"
