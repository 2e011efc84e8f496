"""The parts of a document that are open at a place, and the brief scopes of its cases and special values."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto

from stepcheck.reading.latex.source.document import Boundary
from stepcheck.reading.prose.turns import SETTING


class Extent(Enum):
    SECTION = auto()
    BLOCK = auto()  # a theorem, a proof, an example or an exercise
    ITEM = auto()
    VALUE = auto()  # "let n = 2", or an unknown that was solved for: it ends with its paragraph
    CASE = auto()  # "if A is symmetric": it ends with its paragraph
    STATEMENT = auto()  # "… for x > 0": it ends with the statement that it follows


_EXTENTS = {"heading": Extent.SECTION, "item": Extent.ITEM}
_ANSWERED = ("theorem", "exercise", "example")


@dataclass(eq=False)
class TextScope:
    extent: Extent
    parent: TextScope | None = None
    kind: str = ""  # that of its boundary
    last: int = 0  # of a brief scope: the paragraph or statement that it lasts to
    is_open: bool = True
    passage: int | None = None  # of a special value that ends with its sentence and those that go on from it
    setting: str = ""  # the word, such as "notation", which says that it is meant for later parts too

    @property
    def is_foreign(self) -> bool:
        """Whether it lies in an ended section, example or exercise, whose letters may be used anew."""
        ended = [each for each in self.outwards() if not each.is_open]
        is_apart = any(each.extent in (Extent.SECTION, Extent.BLOCK) for each in ended)
        return is_apart and not any(each.setting for each in ended)

    def outwards(self) -> Iterator[TextScope]:
        scope: TextScope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent


class Scopes:
    def __init__(self) -> None:
        self.paragraph = 0
        self.statement = 0
        self._stack = [TextScope(Extent.SECTION)]
        self._brief: list[TextScope] = []
        self._unanswered: TextScope | None = None  # the theorem or exercise that a proof would belong to

    @property
    def current(self) -> TextScope:
        return self._stack[-1]

    def is_in(self, kind: str) -> bool:
        """Whether the innermost part, lists aside, is of this kind."""
        return next(scope for scope in reversed(self._stack) if scope.kind != "item").kind == kind

    def cross(self, boundary: Boundary) -> None:
        """A proof opens its theorem again, and what a definition says belongs to the part around it."""
        self.end_cases()
        found = SETTING.search(boundary.title) if boundary.kind == "heading" else None
        setting = found[0].lower() if found else ""
        for scope in reversed(self._stack[boundary.depth + 1 :]):
            scope.setting = "" if scope.setting == setting else scope.setting  # a second model ends the first
            scope.is_open = scope.kind == "definition"
            if scope.kind == "proof" and scope.parent and scope.parent not in self._stack:
                scope.parent.is_open = False
            if scope.kind in _ANSWERED:
                self._unanswered = scope
        del self._stack[boundary.depth + 1 :]
        parent = self.current
        if boundary.kind == "proof" and self._unanswered and parent.kind not in _ANSWERED:
            parent = self._unanswered
            parent.is_open = True
        if boundary.kind in ("heading", "proof"):
            self._unanswered = None
        if boundary.kind != "end":
            self._stack.append(TextScope(_EXTENTS.get(boundary.kind, Extent.BLOCK), parent, boundary.kind))
            self.current.setting = setting

    def move_to(self, paragraph: int, statement: int | None = None) -> None:
        self.paragraph, self.statement = paragraph, self.statement if statement is None else statement
        for scope in self._brief:
            scope.is_open &= scope.last >= (self.statement if scope.extent is Extent.STATEMENT else paragraph)
        self._brief = [scope for scope in self._brief if scope.is_open]

    def end_passages_before(self, passage: int) -> None:
        for scope in self._brief:
            scope.is_open &= scope.passage is None or scope.passage >= passage

    def brief(self, extent: Extent, last: int, passage: int | None = None) -> TextScope:
        self._brief.append(TextScope(extent, self.current, last=last, passage=passage))
        return self._brief[-1]

    @contextmanager
    def back_in(self, scope: TextScope) -> Iterator[None]:
        """Open a part again for a moment, to check a goal that was stated in it."""
        closed = [each for each in scope.outwards() if not each.is_open]
        for each in closed:
            each.is_open = True
        self._stack.append(scope)
        try:
            yield
        finally:
            self._stack.pop()
            for each in closed:
                each.is_open = False

    def end_cases(self) -> None:
        for scope in self._brief:
            scope.is_open = False
        self._brief = []
