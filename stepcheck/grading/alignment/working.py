"""A student's lines on one question, and the routes that are made of them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from stepcheck.grading.alignment.sizes import with_sizes
from stepcheck.grading.links import holds, is_true, judged
from stepcheck.grading.rubrics.equivalent_questions import guises
from stepcheck.grading.rubrics.question import Question
from stepcheck.grading.similarity.matcher import gauge_for, names_of
from stepcheck.reading import Line
from stepcheck.results.judgement import Judgement, Verdict
from stepcheck.span import Span
from stepcheck.terms import Count, Index, Node, Proportional, Statement, Term

State = Literal["sound", "slip", "echo", "inherited", "carried", "unknown", "gap"]
"""An echo puts right the slip just before it. An inherited slip was charged in another question, and a
carried one is the misfit of the line above. A gap is a true link that the student did not write."""


@dataclass(frozen=True)
class Hop:
    """One step of a route. For a gap, `line` is the one at which the student takes up again."""

    line: Line
    to: Node | None
    claim: Statement | None
    judgement: Judgement
    state: State

    @property
    def is_wrong(self) -> bool:
        return self.state in ("slip", "echo", "inherited", "carried")


@dataclass(frozen=True)
class Aside:
    """A line of the route as a calculation on the side would rewrite it."""

    form: Node
    after: int
    """How many hops lead to the line."""
    line: Line


@dataclass
class Route:
    first: Node
    hops: list[Hop] = field(default_factory=list)
    asides: list[Aside] = field(default_factory=list)
    opening: Line | None = None
    """The line that states the premise."""
    doubt: str = ""
    """Why it may earn nothing, whatever its lines are."""
    fault: str = ""
    """Why it earns nothing."""

    @property
    def nodes(self) -> list[Node | None]:
        return [self.first, *(hop.to for hop in self.hops)]

    @property
    def tip(self) -> Node | None:
        return self.hops[-1].to if self.hops else self.first


class Working:
    """Only the rubric's givens and the student's definitions of new names are in force."""

    def __init__(self, question: Question, lines: Sequence[Line], aliases: Mapping[str, str]) -> None:
        self.question = question
        self.loose = [line for line in lines if line.position == "alone"]
        self.aliases = aliases
        """The student's letters that were found to stand for the rubric's."""
        self._inherited: Collection[Term] = ()
        self._definitions = tuple(line.definition for line in lines if line.definition is not None)
        self.gauge = gauge_for(question, self._definitions)
        self.givens = (*question.givens, *self._definitions)
        steps = [line for line in lines if line.position != "alone"]
        self.lines = with_sizes(steps, question.notation.names, self.givens)
        self.known = {*names_of(question), *question.notation.names}

    @cached_property
    def guises(self) -> list[Working]:
        """The same lines as an answer to each question that is as good."""
        return [self, *(self.on(guise) for guise in guises(self.question)[1:])]

    def on(self, question: Question) -> Working:
        other = self._copy()
        other.question, other.gauge = question, gauge_for(question, self._definitions)
        return other

    def _copy(self) -> Working:
        other = copy(self)
        vars(other).pop("guises", None)
        return other

    def apart_from(self, taken: Collection[Span], inherited: Collection[Term]) -> Working:
        """Without the lines that answer other questions, and with the wrong results carried from them."""
        rest = self._copy()
        rest.lines = [line for line in self.lines if line.span not in taken]
        rest._inherited = inherited
        return rest

    def hop(self, line: Line, to: Node | None, readings: Sequence[Statement]) -> Hop:
        if not readings:
            why = line.why or "the line before it is not understood"
            return Hop(line, to, None, Judgement(Verdict.UNCHECKED, why), "unknown")
        if line.definition is not None and readings is line.readings:
            return Hop(line, to, line.definition, Judgement(Verdict.ASSUMED, "a definition"), "sound")
        claim, judgement = judged([self._as_asked(each) for each in readings], self.givens)
        if judgement.verdict.is_wrong and (strange := self.strange_names(claim)):
            why = f"the question does not say what ${strange[0]}$ is, and neither does the answer"
            judgement = Judgement(Verdict.UNCHECKED, why)
        elif judgement.verdict is Verdict.REFUTED and line.doubt:
            judgement = Judgement(Verdict.UNCHECKED, line.doubt)
        state: State = "sound" if holds(judgement) else "slip" if judgement.verdict.is_wrong else "unknown"
        if (
            state == "slip"
            and to is not None
            and any(self.gauge.uses(to, wrong) for wrong in self._inherited)
        ):
            state = "inherited"
        return Hop(line, to, claim, judgement, state)

    def _as_asked(self, claim: Statement) -> Statement:
        """The question says in which names a constant of proportionality is constant."""
        varying = self.question.varying
        return (
            Proportional(claim.left, claim.right, varying)
            if varying and isinstance(claim, Proportional)
            else claim
        )

    def holds(self, claim: Statement) -> bool:
        return is_true(claim, self.givens)

    def as_written(self, line: Line) -> Hop:
        return self.hop(line, line.right, line.readings)

    def strange_names(self, node: Node) -> list[Node]:
        names = (name for name in self.gauge.names(node) if name not in self.known)
        return sorted((name for name in names if not isinstance(name, Index | Count)), key=str)


def after_misfit(hop: Hop, above: Node | None) -> Hop:
    """No step can be judged from a line whose shapes do not fit, unless it only repeats the fault."""
    if hop.state != "slip" or above is None or hop.judgement.misfit is None or above.misfit is None:
        return hop
    if hop.to is not None and hop.to.misfit is not None and hop.to.misfit.parts == above.misfit.parts:
        return replace(hop, state="carried")
    return unjudged(hop, "it follows a line whose shapes do not fit")


def unjudged(hop: Hop, why: str) -> Hop:
    return replace(hop, judgement=Judgement(Verdict.UNCHECKED, why), state="unknown")
