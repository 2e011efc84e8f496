"""The links of a document's chains, and what stands between them."""

from __future__ import annotations

from dataclasses import dataclass, field

from stepcheck.reading.latex.source.document import Boundary, Formula, GivenComment, Unread
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.prose.context import Cue, Said

STEP_SIGNS = ("=", ":=", "=:", r"\equiv", "<", ">", r"\le", r"\ge", r"\propto", r"\sim")
EQUALS = ("=", ":=", "=:", r"\equiv")
STIPULATING = frozenset({Cue.CONDITION, Cue.DEFINITION, Cue.WHERE})
QUOTING = frozenset({Cue.CITED, Cue.GIVEN_BY})

_REMEMBERED_LINKS = 30


@dataclass(eq=False)
class Thread:
    """A chain with the rows that continue it."""

    head: tree.Expr | None
    last: tree.Expr | None
    formula: Formula
    links: list[Link] = field(default_factory=list)
    above: Thread | None = None  # the statement before it, if it may follow from that
    below: Thread | None = None
    is_stacked: bool = False  # no words stand between it and `above`
    run: object = field(default_factory=object)


@dataclass(eq=False)
class Link:
    relation: tree.Relation
    left: tree.Expr | None
    right: tree.Expr
    clause: tree.Clause
    formula: Formula
    thread: Thread
    previous: Link | None
    cues: frozenset[Cue]
    cites: tuple[str, ...]
    paragraph: int
    is_goal: bool
    is_case: bool  # it holds only for the moment, as after "if"
    statement: int = 0  # counts the statements of the document
    is_trailing: bool = False  # a condition that is written after the one statement which it is for
    in_arrow: bool = False

    @property
    def sign(self) -> str:
        return self.relation.sign

    @property
    def is_alternative(self) -> bool:
        """Whether an "or" stands between it and the statement before it in its row."""
        return self.clause.part > 0 and self.clause.before == "or" and self.previous is None

    @property
    def earlier(self) -> list[Link]:
        """The links before it in its chain, or the last of them in a long one."""
        found: list[Link] = []
        link = self.previous
        while link is not None and len(found) < _REMEMBERED_LINKS:
            found.append(link)
            link = link.previous
        return found[::-1]

    @property
    def ranges(self) -> tuple[tree.Range, ...]:
        rows = (self.clause, self.thread.links[0].clause, self.thread.links[-1].clause)
        return next((clause.ranges for clause in rows if clause.ranges), ())


@dataclass(eq=False)
class Arrow:
    connective: tree.Connective
    premise: list[Link]
    conclusion: list[Link]


@dataclass(frozen=True)
class Saying:
    said: Said
    is_goal: bool
    is_where: bool
    paragraph: int
    is_case: bool  # as in "if A is symmetric"


class GeneralItem:
    """An item of a list that turns to the general case, so that what earlier items supposed is lifted."""


Event = Link | Arrow | Saying | GeneralItem | Boundary | GivenComment | Unread
