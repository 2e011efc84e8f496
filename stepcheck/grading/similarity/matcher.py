"""Holding a student's line against the start, the milestones and the goal of one question."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from stepcheck import terms as t
from stepcheck.grading.rubrics.question import Question
from stepcheck.grading.similarity.forms import Form, Forms, Summand, summands_of, without_content
from stepcheck.grading.similarity.resemblance import names_in, resemblance, skeleton
from stepcheck.grading.similarity.unfolding import Unfolding

# How alike two lines are. From SAME upwards they have one value.
IDENTICAL, SIDE_BY_SIDE, REARRANGED, SAME = 5.0, 4.5, 4.0, 3.0
BUT_FOR_A_SLIP, NEAR, AKIN, FAINT = 2.0, 0.7, 0.55, 0.35
_REMEMBERED = 512
START = -1
"""The place of the start, before the stages."""


class Gauge:
    """A student's own definitions are always written out. The rubric's are where that shows a likeness."""

    def __init__(self, question: Question, definitions: Sequence[t.Define] = ()) -> None:
        self.question = question
        self.goal = len(question.stages) - 1
        """The place of the goal among the stages."""
        self._exact, self._loose, self._rubric = _tools(question.givens)
        self.written_out = Unfolding(definitions)
        """A line without the student's own abbreviations."""
        self._forms = lru_cache(_REMEMBERED)(self._forms_of)
        self.likeness = lru_cache(_REMEMBERED)(self._likeness)

    def unfolded(self, node: t.Node) -> t.Node:
        """A line without any abbreviation."""
        return self._rubric(self.written_out(node))

    def key(self, node: t.Node) -> Form:
        """Equal for two lines that differ only in what a marker would overlook."""
        return self._forms(node)[2]

    def exact(self, node: t.Node) -> Form:
        return self._forms(node)[0]

    def unscaled(self, term: t.Term) -> Summand:
        """Its key without its numerical factor, and that factor."""
        unfolded = self.unfolded(term)
        assert isinstance(unfolded, t.Term)
        return without_content(self._loose.summands(unfolded))

    def is_start(self, node: t.Node | None) -> bool:
        return node is not None and self.likeness(node, START) >= SAME

    def is_goal(self, node: t.Node | None) -> bool:
        if node is None or self.likeness(node, self.goal) < SAME:
            return False
        likeness = self.likeness(node, self.goal)
        # The rubric may ask for a last rearrangement, though never for a mere abbreviation.
        rivals = range(START, self.goal if likeness > SAME else 0)
        return all(likeness >= self.likeness(node, place) for place in rivals)

    def is_last_word(self, node: t.Node | None) -> bool:
        """Whether it is the goal, and not a milestone that the goal only abbreviates or writes out."""
        if node is None or not self.is_goal(node):
            return False
        return self.likeness(node, self.goal) == self.likeness(node, self.place(node))

    def place(self, node: t.Node) -> int:
        """The stage that the line is most like, or the start."""
        return max(range(START, self.goal + 1), key=lambda place: self.likeness(node, place))

    def form_at(self, place: int) -> t.Node:
        return self.question.start if place == START else self.question.stages[place].form

    @cached_property
    def slight(self) -> list[int]:
        """The milestones that only rearrange the start or the goal."""
        return [at for at in range(self.goal) if self.likeness_to_ends(self.form_at(at)) >= SAME]

    def likeness_to_ends(self, node: t.Node) -> float:
        return max(self.likeness(node, START), self.likeness(node, self.goal))

    def pairs_of_one_build(self, node: t.Node, place: int) -> Iterator[tuple[Form, Form]]:
        """The forms of the line and of a stage that differ only in their names and signs."""
        ours = [form for form in self._forms(self.form_at(place))[1:] if names_in(form) > 1]
        if not ours:
            return
        for theirs in dict.fromkeys((self._loose.of(node), *self._forms(node)[1:])):
            build = skeleton(skeleton(theirs), nameless=True)
            yield from ((theirs, form) for form in ours if skeleton(skeleton(form), nameless=True) == build)

    def is_no_longer_than_goal(self, node: t.Node) -> bool:
        return names_in(self.key(node)) <= names_in(self.key(self.question.goal))

    def is_large_part_of_start(self, term: t.Term) -> bool:
        start, part = skeleton(self.key(self.question.start)), skeleton(self.key(term))
        return names_in(part) >= max(3, names_in(start) / 4) and part in start.walk()

    def has_start_inside(self, node: t.Node) -> bool:
        start = self.key(self.question.start)
        line = self.key(node)
        return start in line.walk() or {s.form for s in summands_of(start)} < {
            s.form for s in summands_of(line)
        }

    def uses(self, node: t.Node, result: t.Term) -> bool:
        """Whether the line has this term in it, or sets it to 0."""
        return self.key(result) in self.key(node).walk() or self.key(node) == self.key(t.equal(result, 0))

    def is_in_other_letters(self, node: t.Node) -> bool:
        """Whether it has the build of the start or of a milestone, whatever its names."""
        return any(
            names_in(ours) > 3 and resemblance(ours, theirs, nameless=True) > 0.8
            for place in range(START, self.goal)
            for ours, theirs in zip(self._forms(node)[1:], self._forms(self.form_at(place))[1:], strict=True)
        )

    def names(self, node: t.Node) -> set[t.Node]:
        """Those that are left when all definitions are written out."""
        return set(t.free_names(self.unfolded(node)))

    def _likeness(self, node: t.Node, place: int) -> float:
        target = self.form_at(place)
        if isinstance(target, t.Term) and isinstance(node, t.Relation | t.Proportional):
            return max(self.between(side, target) for side in (node.left, node.right))
        return self.between(node, target)

    def between(self, node: t.Node, target: t.Node) -> float:
        if isinstance(node, t.Term) != isinstance(target, t.Term):
            return 0
        ours, theirs = self._forms(node), self._forms(target)
        for grade, first, second in zip((IDENTICAL, REARRANGED, SAME), ours, theirs, strict=True):
            if first == second:
                is_sided = grade == REARRANGED and self._sides(node) == self._sides(target) != []
                return SIDE_BY_SIDE if is_sided else grade
        folded, unfolded = resemblance(ours[1], theirs[1]), resemblance(ours[2], theirs[2])
        return BUT_FOR_A_SLIP + folded / 2 if 1 in (folded, unfolded) else max(folded, unfolded)

    def _sides(self, node: t.Node) -> list[Form]:
        """Of a relation, without their numerical factors."""
        sides = (node.left, node.right) if isinstance(node, t.Relation) else ()
        return sorted(self.unscaled(side).form for side in sides)

    def _forms_of(self, node: t.Node) -> tuple[Form, Form, Form]:
        written, start = self.written_out(node), self.question.start
        # Some write a gradient as a row.
        if isinstance(written, t.Term) and isinstance(start, t.Term) and _is_row_for(written, start):
            written = written.T
        return self._exact.of(written), self._loose.of(written), self._loose.of(self._rubric(written))


gauge_for = lru_cache(maxsize=128)(Gauge)


def _is_row_for(term: t.Term, column: t.Term) -> bool:
    return column.shape.cols is t.ONE and not column.is_scalar and term.shape == (t.ONE, column.shape.rows)


@lru_cache(maxsize=64)
def _tools(stated: tuple[t.Statement, ...]) -> tuple[Forms, Forms, Unfolding]:
    givens = t.conjuncts(stated)
    symmetric: list[t.Node] = []
    for given in givens:
        match given:
            case t.Relation(matrix, "succ" | "succeq", t.Zero()):
                symmetric.append(matrix)
            case t.Relation(t.Transpose(first), "=", second) | t.Relation(second, "=", t.Transpose(first)):
                symmetric += [first] * (first == second)
    return Forms(loose=False), Forms(loose=True, symmetric=symmetric), Unfolding(givens)


@lru_cache(maxsize=128)
def names_of(question: Question) -> dict[t.Node, None]:
    """The names that the question and its model answer use, and those that they are defined from."""
    defined = _tools(question.givens)[2].definitions
    lines = [question.start, *(link.statement for link in question.model if link.statement is not None)]
    return {name: None for line in lines for name in t.underlying_names(line, defined)}
