"""The record of a marked class. Text is plain, with mathematics in $...$."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from stepcheck.results.document import Step
from stepcheck.span import Span
from stepcheck.terms import Node

NO_MARKS = Fraction(0)
Outcome = Literal[
    "reached", "followed through", "done another way", "passed over", "undecided", "not reached"
]


def at_line(span: Span) -> str:
    return f"at line {span.line}" + ("" if span.cell is None else f" of cell {span.cell}")


def rounded(marks: Fraction) -> float | int:
    """Marks as they are published: to two decimals, with a half rounded up."""
    hundredths = int(marks * 100 + Fraction(1, 2))
    return hundredths // 100 if hundredths % 100 == 0 else hundredths / 100


@dataclass(frozen=True)
class Slip:
    kind: str
    """Such as "sign". The class's errors are grouped by it."""
    identity: str
    """The same for all who made this very error."""
    cost: Fraction


@dataclass(frozen=True)
class MarkedStep:
    step: Step
    on_route: bool
    remark: str = ""
    slip: Slip | None = None
    is_aside: bool = False
    """Whether it is a definition or a calculation that the route uses."""

    @property
    def position(self) -> tuple[str, int, int, int]:
        """A sort key for the order of the source."""
        span = self.step.span
        return span.path, span.cell or 0, span.line, span.column


@dataclass(frozen=True)
class StageMark:
    """How a milestone, or the goal, fared."""

    form: Node
    marks: Fraction
    outcome: Outcome
    span: Span | None = None
    """The student's line that reaches it."""
    label: str = ""
    """Such as "Milestone 1" or "Goal"."""


class SourceLine(NamedTuple):
    path: str
    cell: int | None
    line: int
    text: str


@dataclass(frozen=True)
class Override:
    score: Fraction
    reason: str


@dataclass(frozen=True)
class QuestionMark:
    question: str
    out_of: Fraction
    lowest: Fraction
    highest: Fraction
    summary: str
    doubts: tuple[str, ...] = ()
    """What a person must look at, where `lowest` and `highest` differ."""
    stages: tuple[StageMark, ...] = ()
    steps: tuple[MarkedStep, ...] = ()
    letters: Mapping[str, str] = field(default_factory=dict)
    """What each of the student's own letters was read as."""
    is_attempted: bool = False
    decision: str = ""
    """The one question that a person must answer, where `lowest` and `highest` differ."""
    review_group: str = ""
    """Equal for answers to one question that fared alike and leave the same kind of decision."""
    excerpt: tuple[SourceLine, ...] = ()
    """The answer as the student typed it."""
    override: Override | None = None
    earlier: Override | None = None
    """A mark that was typed for work that has since changed."""

    @property
    def range(self) -> tuple[Fraction, Fraction]:
        return _range(self, self.lowest, self.highest)

    @property
    def score(self) -> Fraction | None:
        lowest, highest = self.range
        return lowest if lowest == highest else None


class SiteOwner(NamedTuple):
    """Whose files these are, by the names that a course site gave them."""

    site: str
    name: str
    number: str | None
    """Canvas's for the user, or Moodle's for the participant or the group."""


@dataclass(frozen=True)
class Student:
    name: str
    """No two students of a class have the same one."""
    path: str
    owner: SiteOwner | None = None


@dataclass(frozen=True)
class Script:
    """One student's marks."""

    student: Student
    questions: tuple[QuestionMark, ...]
    override: Override | None = None
    """A total that the instructor typed."""
    earlier: Override | None = None
    """A total that was typed for work that has since changed."""
    work: Mapping[str | None, str] = field(default_factory=dict)
    """The fingerprint of each answer, and under None that of the whole."""

    @property
    def out_of(self) -> Fraction:
        return sum((question.out_of for question in self.questions), NO_MARKS)

    @property
    def range(self) -> tuple[Fraction, Fraction]:
        lowest, highest = zip(*(question.range for question in self.questions), strict=True)
        return _range(self, sum(lowest, NO_MARKS), sum(highest, NO_MARKS))

    @property
    def score(self) -> Fraction | None:
        lowest, highest = self.range
        return lowest if lowest == highest else None

    @property
    def undecided(self) -> list[QuestionMark]:
        """The questions that wait for a person."""
        return [] if self.override else [question for question in self.questions if question.score is None]

    @property
    def status(self) -> Literal["marked", "overridden", "to review"]:
        if self.score is None:
            return "to review"
        return "overridden" if self.override or any(q.override for q in self.questions) else "marked"


def _range(marked: Script | QuestionMark, lowest: Fraction, highest: Fraction) -> tuple[Fraction, Fraction]:
    """A mark for earlier work neither stands nor goes until a person says so."""
    if marked.override:
        return marked.override.score, marked.override.score
    if marked.earlier:
        earlier = min(marked.earlier.score, marked.out_of)
        return min(lowest, earlier), max(highest, earlier)
    return lowest, highest
