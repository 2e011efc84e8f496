"""The outline of a document: headings, theorem-like blocks and list items, as `Boundary` items that nest.

The scanners say what they meet, in any format. `Outline` knows what each such thing brings to an end.

>>> from stepcheck.span import Span
>>> here, found = Span("notes.md", 1, 1, 1, 1), []
>>> outline = Outline(found.append)
>>> outline.heading("Least squares", 1, here)
>>> outline.run_in("Lemma 2", here)
>>> outline.item("(a)", 0, here)
>>> outline.run_in("Proof", here)
>>> [(each.name, each.depth) for each in found]
[('heading', 0), ('lemma', 1), ('item', 2), ('proof', 1)]
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from stepcheck.reading.latex.source.document import Boundary, BoundaryKind
from stepcheck.span import Span

_MAX_OPEN = 100

# Each entry is a name, followed by its short forms.
_PARTS: dict[BoundaryKind, str] = {
    "theorem": "theorem thm theo, lemma lem, proposition prop prp, corollary cor coro, claim, result, fact,"
    "property, conjecture cnj",
    "proof": "proof pf, derivation, solution soln sol solutionorbox solutionorlines, answer",
    "definition": "definition defn def dfn defi, assumption assump, notation",
    "example": "example exm exmp, remark rem rmk, counterexample",
    "exercise": "exercise exr, problem prob homeworkproblem, question, task",
}
_KINDS = {entry.split()[0]: kind for kind, entries in _PARTS.items() for entry in entries.split(",")}
_NAMES = {
    form: entry.split()[0]
    for entries in _PARTS.values()
    for entry in entries.split(",")
    for form in entry.split()
}
_FIRST_WORD = re.compile(r"[^A-Za-z]{0,12}(?:prf:)?(?:my)?([A-Za-z]+)")

RUN_IN_HEADING = (
    r"(?i:theorem|lemma|proposition|corollary|claim|proof|solution|answer|definition|example|remark|exercise"
    r"|problem|question|assumption)(?:[ ~]\(?[A-Z]?[\d.]{0,8}\d[a-z]?\)?)?(?: \([^()\n$]{1,80}\))?"
)
"""A pattern for the `Theorem 2 (Woodbury)` that opens a paragraph."""


def part_name(text: str) -> str:
    """The part, such as `lemma`, that an environment's name or a title announces; "" if there is none."""
    match = _FIRST_WORD.match(text)
    return _NAMES.get(match[1].lower(), "") if match else ""


@dataclass(frozen=True, slots=True)
class _OpenPart:
    boundary: Boundary | None  # a list or a box is no part, but what begins in it ends with it
    closer: str = ""  # without one, it lasts until something else begins
    indent: int | None = None  # of an item or a directive, in formats where that counts
    style: str = ""  # of an item's label


class Outline:
    def __init__(self, add: Callable[[Boundary], None]) -> None:
        self._add = add
        self._open: list[_OpenPart] = []

    def heading(self, title: str, level: int, span: Span) -> None:
        self._close_while(lambda part: part.kind != "heading" or part.level >= level)
        self._push(Boundary("heading", title, span, level, "heading", self._depth()))
        self.run_in(title, span)

    def run_in(self, title: str, span: Span) -> None:
        """A label such as **Example 2**, which has no end of its own."""
        if name := part_name(title):
            self._make_room(name)
            self._push(Boundary(_KINDS[name], title, span, 0, name, self._depth()))

    def begin(self, name: str, title: str, span: Span, closer: str = "", indent: int | None = None) -> None:
        """A block that lasts until `end(closer)`, or while lines are indented more than `indent`.

        With no `name` it is only a list or a box.
        """
        boundary = None
        if name:
            self._make_room(name)
            boundary = Boundary(_KINDS[name], title, span, 0, name, self._depth())
        self._push(boundary, closer or "dedent", indent)

    def end(self, closer: str, span: Span) -> None:
        places = [place for place, each in enumerate(self._open) if each.closer == closer]
        if places:
            self._end_from(places[-1], span)

    def item(self, label: str, indent: int | None, span: Span) -> None:
        """An item ends the last one of its own list. In LaTeX, where lists have ends, `indent` is None."""
        style = re.sub(r"\d+", "1", re.sub(r"[ivx]{2,}|[a-z]", "a", label))
        if indent is None:
            self._close_while(lambda part: part.kind != "heading")
        else:
            start = self._innermost_block()
            for place, each in enumerate(self._open[start:], start):
                is_sibling = each.indent == indent and each.style in (style, "")
                if each.indent is not None and (is_sibling or each.indent > indent):
                    del self._open[place:]
                    break
        level = 1 + sum(each.boundary.kind == "item" for each in self._open if each.boundary)
        self._push(Boundary("item", label, span, level, "item", self._depth()), "", indent, style)

    def paragraph(self, indent: int, span: Span) -> None:
        """End the bullets and directives that a paragraph is not indented under.

        A numbered item goes on, because people do not indent the answer to part (a).
        """
        for place, each in enumerate(self._open):
            if each.indent is not None and each.indent >= indent and not each.style:
                if all(later.closer in ("", "dedent") for later in self._open[place:]):
                    self._end_from(place, span)
                return

    def conclude(self, span: Span) -> None:
        """A rule, or the mark at the end of a proof, ends the last run-in part."""
        for place in reversed(range(self._innermost_block(), len(self._open))):
            if (part := self._open[place].boundary) and part.kind not in ("heading", "item"):
                self._end_from(place, span)
                return

    def _make_room(self, name: str) -> None:
        """A part ends the run-in parts and the items before it, but an item keeps its own answer."""
        top = self._open[-1].boundary if self._open else None
        in_theorem = any(each.boundary and each.boundary.kind == "theorem" for each in self._open)
        if _KINDS[name] == "proof" and top and top.kind == "item" and not in_theorem:
            return
        in_list = top is not None and top.kind == "item" and self._open[-1].indent is None
        if not in_list:
            self._close_while(lambda part: part.kind != "heading")

    def _innermost_block(self) -> int:
        """Where the parts begin that may end without a closer."""
        return max((place + 1 for place, each in enumerate(self._open) if each.closer), default=0)

    def _close_while(self, ends: Callable[[Boundary], bool]) -> None:
        while self._open and not self._open[-1].closer and (part := self._open[-1].boundary) and ends(part):
            self._open.pop()

    def _end_from(self, place: int, span: Span) -> None:
        ended = [each.boundary for each in self._open[place:] if each.boundary]
        del self._open[place:]
        if ended:
            self._add(Boundary("end", "", span, 0, ended[0].name, self._depth()))

    def _depth(self) -> int:
        return sum(each.boundary is not None for each in self._open)

    def _push(
        self, part: Boundary | None, closer: str = "", indent: int | None = None, style: str = ""
    ) -> None:
        if len(self._open) < _MAX_OPEN:
            self._open.append(_OpenPart(part, closer, indent, style))
        if part:
            self._add(part)
