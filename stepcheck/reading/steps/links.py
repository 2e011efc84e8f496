"""The links of a document's chains, and what stands between them."""

from __future__ import annotations

from dataclasses import dataclass, field

from stepcheck.reading.elaborate.usage import Usage
from stepcheck.reading.latex.source.document import Boundary, Formula, GivenComment, Unread
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.prose.context import Cue, Remark, Said

STEP_SIGNS = ("=", ":=", "=:", r"\equiv", "<", ">", r"\le", r"\ge", r"\propto", r"\sim")
EQUALS = ("=", ":=", "=:", r"\equiv")
INEQUALITIES = ("<", ">", r"\le", r"\ge")
STIPULATING = frozenset({Cue.CONDITION, Cue.DEFINITION, Cue.WHERE})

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
    conditions: list[Link] = field(default_factory=list)  # those that trail it, as "for x > 0" does
    cited: tuple[Thread, ...] = ()  # those whose labels the words before it name
    beside: Thread | None = None  # the statement before it in one list, as in "a = b and c = d"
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
    remarks: frozenset[Remark] = frozenset()
    function_of: tree.Expr | None = None  # as in "as a function of λ"
    passage: int = 0  # counts the sentences, but for those that go on from the one before
    in_arrow: bool = False
    is_qualified: bool = False  # another law trails it, as in "… when X ∼ N(0, 1)"

    @property
    def sign(self) -> str:
        return self.relation.sign

    @property
    def is_stipulated(self) -> bool:
        """Whether the words lay it down. "Satisfies" and "setting the derivative to zero" do not."""
        is_laid_down = Cue.CONDITION in self.cues or Cue.DEFINITION in self.cues
        return is_laid_down and self.remarks.isdisjoint((Remark.DESCRIBES, Remark.STATIONARY))

    @property
    def is_derived(self) -> bool:
        """Whether the words say that it follows."""
        return Cue.CONSEQUENCE in self.cues and Cue.WHERE not in self.cues and not self.is_stipulated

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
    paragraph: int
    is_case: bool  # as in "if A is symmetric"


@dataclass(frozen=True)
class Objective:
    """Something that the text may go on to minimise or maximise."""

    formula: tree.Expr
    paragraph: int
    variables: tuple[tree.Expr, ...] = ()
    name: tree.Expr | None = None


@dataclass(frozen=True)
class GeneralCase:
    """Words that lift what was supposed from a paragraph on."""

    since: int = 0


class StandingWords:
    """Words such as "throughout", which make their part the setting of later ones."""


@dataclass(frozen=True)
class NewSection:
    """Each section uses letters in its own way."""

    usage: Usage


Event = (
    Link
    | Arrow
    | Saying
    | Objective
    | GeneralCase
    | StandingWords
    | NewSection
    | Boundary
    | GivenComment
    | Unread
)
