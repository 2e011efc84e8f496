"""A verified rubric: for each question, where to start, what to pass through and where to arrive."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Literal

from stepcheck.derivation.errata import Erratum
from stepcheck.reading import Notation
from stepcheck.results.derivation import LinkResult
from stepcheck.terms import Family, Index, Node, Proportional, Statement, Var

UpToKind = Literal["constant", "factor", "order"]


@dataclass(frozen=True)
class Stage:
    """A milestone, or the goal."""

    form: Node
    marks: Fraction


@dataclass(frozen=True)
class UpTo:
    """What a question leaves open: a constant, a positive factor, or all but the order of the values."""

    kind: UpToKind
    varying: tuple[Var | Index, ...]
    """The names that the constant or factor does not depend on."""


@dataclass(frozen=True, eq=False)
class Question:
    name: str
    text: str
    notation: Notation
    start: Node
    """A term, from which a chain leads to the goal, or a premise, from which the goal follows."""
    sign: str
    """How a term that is the start stands to the goal."""
    stages: tuple[Stage, ...]
    """The milestones, and then the goal."""
    model: tuple[LinkResult, ...]
    """The model answer, as it was verified."""
    slip_cost: Fraction
    aliases: Mapping[str, str] = field(default_factory=dict)
    one_step: bool = False
    """Whether the bare answer is enough."""
    may_skip: bool = False
    """Whether a complete route that shows enough work may pass over milestones."""
    up_to: UpTo | None = None
    find: tuple[Node, ...] = ()
    """The defined names whose values the student must state."""
    needs_start: bool = False
    """Whether a route must have the start itself, since too much else is equal to it."""

    @property
    def givens(self) -> tuple[Statement, ...]:
        return self.notation.givens

    @property
    def goal(self) -> Node:
        return self.stages[-1].form

    def label(self, place: int) -> str:
        return "Goal" if place == len(self.stages) - 1 else f"Milestone {place + 1}"

    @property
    def claims(self) -> list[Statement]:
        """The steps of the model answer."""
        return [link.statement for link in self.model if link.statement is not None]

    @property
    def varying(self) -> tuple[Var | Family, ...]:
        """The names that a constant of proportionality in the model answer may not depend on."""
        return next((link.varying for link in self.claims if isinstance(link, Proportional)), ())

    @property
    def marks(self) -> Fraction:
        return sum((stage.marks for stage in self.stages), Fraction(0))


@dataclass(frozen=True)
class Rubric:
    name: str
    title: str
    questions: tuple[Question, ...]
    statement: str = ""
    errata: tuple[Erratum, ...] = ()
    preambles: tuple[Path, ...] = ()
    """The course's macros, which every submission may use."""


def usual_slip_cost(marks: Fraction) -> Fraction:
    """The default cost of a slip: one mark, a quarter of a very short question, or a tenth of a long one."""
    return marks / 4 if marks < 3 else max(Fraction(1), marks / 10)
