"""A `Working` holds a student's lines on one question, and judges links between them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from functools import cached_property

from stepcheck import terms as t
from stepcheck.grading.alignment.open_names import with_sizes, witnesses
from stepcheck.grading.alignment.route import Hop, State
from stepcheck.grading.links import PROPORTIONAL, holds, is_true, judged, linked, rounded_readings
from stepcheck.grading.rubrics.equivalent_questions import equivalent_questions
from stepcheck.grading.rubrics.open_constants import open_link
from stepcheck.grading.rubrics.question import Question
from stepcheck.grading.similarity.matcher import is_row_for, matcher_for, names_of
from stepcheck.grading.similarity.up_to_constants import agree
from stepcheck.judge import Effort
from stepcheck.reading import WrittenLine
from stepcheck.results.judgement import Judgement, Verdict
from stepcheck.span import Span


class Working:
    """A student's lines on one question, judged under the rubric's givens and their own definitions."""

    def __init__(self, question: Question, lines: Sequence[WrittenLine], aliases: Mapping[str, str]) -> None:
        self.question = question
        self.aliases = aliases
        """The student's letters that were found to stand for the rubric's."""
        self.known = {*names_of(question), *question.notation.names}
        self._inherited: Collection[t.Term] = ()
        own = [line.definition for line in lines if line.definition is not None]
        self.definitions = (*own, *witnesses(lines, {*self.known, *(each.name for each in own)}))
        self.matcher = matcher_for(question, self.definitions)
        self.givens = (*question.givens, *self.definitions)
        self.lines = with_sizes(lines, question.notation.names, self.givens)

    @cached_property
    def equivalents(self) -> list[Working]:
        """The same lines as an answer to each question that is as good."""
        return [self, *map(self.on, equivalent_questions(self.question))]

    def on(self, question: Question) -> Working:
        """The same lines as an answer to another question."""
        other = self._copy()
        other.question, other.matcher = question, matcher_for(question, self.definitions)
        return other

    def _copy(self) -> Working:
        other = copy(self)
        vars(other).pop("equivalents", None)
        return other

    def apart_from(self, taken: Collection[Span], inherited: Collection[t.Term]) -> Working:
        """A copy without the lines that answer other questions, and with their wrong results."""
        rest = self._copy()
        rest.lines = [line for line in self.lines if line.span not in taken]
        rest._inherited = inherited
        return rest

    def hop(
        self,
        line: WrittenLine,
        to: t.Node | None,
        readings: Sequence[t.Statement],
        effort: Effort = Effort.FULL,
    ) -> Hop:
        if not readings:
            why = line.why or "the line before it is not understood"
            return Hop(line, to, None, Judgement(Verdict.UNCHECKED, why), "unknown")
        if line.definition is not None and readings is line.readings:
            return Hop(line, to, line.definition, Judgement(Verdict.ASSUMED, "a definition"), "sound")
        claim, judgement = judged(
            [*map(self._as_asked, readings), *rounded_readings(readings[0])], self.givens, effort
        )
        if judgement.verdict.is_wrong and (undefined := self.undefined_names(claim)):
            why = f"the question does not say what ${undefined[0]}$ is, and neither does the answer"
            judgement = Judgement(Verdict.UNCHECKED, why)
        elif judgement.verdict is Verdict.REFUTED and line.doubt:
            judgement = Judgement(Verdict.UNCHECKED, line.doubt)
        elif judgement.verdict is Verdict.REFUTED and line.is_optimised and self.question.up_to is None:
            judgement = Judgement(
                Verdict.UNCHECKED, "it compares where functions are greatest, not their values"
            )
        state: State = "sound" if holds(judgement) else "slip" if judgement.verdict.is_wrong else "unknown"
        if state == "slip" and to is not None and any(self.matcher.uses(to, w) for w in self._inherited):
            state = "inherited"
        return Hop(line, to, claim, judgement, state)

    def _as_asked(self, claim: t.Statement) -> t.Statement:
        """The question says in which names a constant of proportionality is constant."""
        varying = self.question.varying
        is_open = varying and isinstance(claim, t.Proportional)
        return t.Proportional(claim.children[0], claim.children[1], varying) if is_open else claim

    def holds(self, claim: t.Statement) -> bool:
        return is_true(claim, self.givens)

    def agree(self, first: t.Term, second: t.Term) -> bool:
        """Whether they have one value, apart from what the question leaves open."""
        matcher, up_to = self.matcher, self.question.up_to
        second = second.T if is_row_for(second, first) else second
        if first.misfit or second.misfit or first.shape != second.shape:
            return first == second
        if matcher.key(first) == matcher.key(second):
            return True
        if up_to is not None:
            ours, theirs = self._essential(first), self._essential(second)
            is_constant = any(matcher.names(each).isdisjoint(up_to.varying) for each in (ours, theirs))
            return not is_constant and agree(ours, theirs, up_to, self.givens)
        if self.question.sign == PROPORTIONAL:
            return self.holds(t.Proportional(first, second, self.question.varying))
        return self.holds(t.equal(first, second))

    def agreement(self, line: WrittenLine, first: t.Term, second: t.Term) -> Hop:
        """The link between two terms that `agree`."""
        if (up_to := self.question.up_to) is None or self.holds(t.equal(first, second)):
            sign = PROPORTIONAL if self.question.sign == PROPORTIONAL else "="
            return self.hop(line, second, [linked(first, sign, second)], Effort.TRUTH)
        claim, judgement = open_link(self._essential(first), self._essential(second), up_to, self.givens)
        return Hop(line, second, claim, judgement, "sound")

    def _essential(self, term: t.Term) -> t.Term:
        essential = self.matcher.essential(self.matcher.unfolded(term))
        assert isinstance(essential, t.Term)
        return essential

    def as_written(self, line: WrittenLine) -> Hop:
        return self.hop(line, line.right, line.readings)

    def undefined_names(self, node: t.Node) -> list[t.Node]:
        """The written names that neither the question nor the answer defines."""
        written = set(t.walk(self.matcher.unfolded(node)))
        names = (name for name in self.matcher.names(node) if name not in self.known)
        unknown = (
            n for n in names if not isinstance(n, t.Index) and (n in written or not isinstance(n, t.Count))
        )
        return sorted(unknown, key=str)

    def is_trivial(self, line: WrittenLine) -> bool:
        """Whether it only defines a name, repeats a given, or has one form on both sides."""
        if line.definition is not None:
            return True
        if line.left is None or line.right is None or not line.readings:
            return False
        key, statement = self.matcher.key, line.readings[0]
        givens = (t.unquantified(given) for given in self.question.givens)
        return key(line.left) == key(line.right) or any(
            key(statement) == key(given) for given in givens if not isinstance(given, t.Define)
        )
