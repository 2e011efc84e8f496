"""How like a student's line is to the start, to each milestone and to the goal of one question.

A `Matcher` takes a term or statement and a place, and gives a `Match`. It looks only at forms.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from stepcheck import terms as t
from stepcheck.grading.rubrics.question import Question
from stepcheck.grading.similarity.forms import Form, Forms, ScaledForm, summands_of, without_content
from stepcheck.grading.similarity.resemblance import name_count, resemblance, skeleton
from stepcheck.grading.similarity.simplicity import degrees, regrouped
from stepcheck.grading.similarity.up_to_constants import without_constants


class Difference(IntEnum):
    """What two lines differ by. From REGROUPED upwards they have one value."""

    STRUCTURE = 0
    SLIP = 1  # signs, numbers, transposes, inverses or the order of factors
    REGROUPED = 2  # where common factors stand, and whether logarithms are split
    ABBREVIATIONS = 3
    REARRANGED = 4  # where a sign, a number or a transpose stands, and the side that a term is on
    SCALED_SIDES = 5
    ORDER = 6  # only that of terms and of scalar factors


class Match(NamedTuple):
    """A better match compares as greater."""

    grade: Difference
    nearness: float = 1
    """The share of their pieces that the lines have in common."""


IDENTICAL, REARRANGED, SAME = (
    Match(Difference.ORDER),
    Match(Difference.REARRANGED),
    Match(Difference.ABBREVIATIONS),
)
REGROUPED, BUT_FOR_A_SLIP = Match(Difference.REGROUPED, 0), Match(Difference.SLIP, 0)
NEAR, AKIN, FAINT, UNLIKE = (Match(Difference.STRUCTURE, share) for share in (0.7, 0.55, 0.35, 0))
START = -1
"""The place of the start, before the stages."""
_REMEMBERED = 512
MAX_UNFOLDED_PARTS = 800


class _Views(NamedTuple):
    """The forms of one line, each overlooking more than the last."""

    exact: Form
    loose: Form
    unfolded: Form
    regrouped: Form


class Matcher:
    """A student's own definitions are always written out. The rubric's are where that shows a likeness."""

    def __init__(self, question: Question, definitions: Sequence[t.Define] = ()) -> None:
        self.question = question
        self.goal = len(question.stages) - 1
        """The place of the goal among the stages."""
        self.places = range(START, self.goal + 1)
        self._exact, self._loose, self._rubric = _forms_under(question.givens)
        self.written_out = t.Unfolding(definitions, MAX_UNFOLDED_PARTS)
        """A line without the student's own abbreviations."""
        self._views = lru_cache(_REMEMBERED)(self._views_of)
        self.likeness = lru_cache(_REMEMBERED)(self._likeness)

    def unfolded(self, node: t.Node) -> t.Node:
        """A line without any abbreviation."""
        return self._rubric(self.written_out(node))

    def key(self, node: t.Node) -> Form:
        """The form under which lines are equal if they differ only in what a marker would overlook."""
        return self._views(node).unfolded

    def exact(self, node: t.Node) -> Form:
        return self._views(node).exact

    def regrouped(self, node: t.Node) -> Form:
        return self._views(node).regrouped

    def unscaled(self, term: t.Term) -> ScaledForm:
        """Its key without its numerical factor, and that factor."""
        unfolded = self.unfolded(term)
        assert isinstance(unfolded, t.Term)
        return without_content(self._loose.summands(unfolded))

    def essential(self, node: t.Node) -> t.Node:
        """The line without the constants that the question leaves open."""
        if (up_to := self.question.up_to) is None or not isinstance(node, t.Term):
            return node
        return without_constants(node, up_to, lambda part: not self.names(part).isdisjoint(up_to.varying))

    def is_start(self, node: t.Node | None) -> bool:
        return node is not None and self.likeness(node, START) >= SAME

    def is_goal(self, node: t.Node | None) -> bool:
        """Whether it has the goal's own form."""
        if node is None or (likeness := self.likeness(node, self.goal)) < SAME:
            return False
        # The rubric may ask for a last rearrangement, though never for a mere abbreviation.
        rivals = range(START, self.goal if likeness > SAME else 0)
        return all(likeness >= self.likeness(node, place) for place in rivals)

    def is_goal_itself(self, node: t.Node | None) -> bool:
        """Whether it is the goal, and not a milestone that the goal only abbreviates or writes out."""
        if node is None or not self.is_goal(node):
            return False
        return self.likeness(node, self.goal) == self.likeness(node, self.place(node))

    def is_as_good_as_goal(self, node: t.Node) -> bool:
        """For a line that has the goal's value: whether it is as far from the start as the goal is."""
        earlier = range(START, self.goal)
        if any(self.likeness(node, place) >= SAME for place in earlier) or not self.is_simplified(node):
            return False
        own, goal = self.regrouped(node), self.regrouped(self.question.goal)
        if any(self.likeness(node, place) >= REGROUPED for place in earlier):
            return own == goal and self.question.may_skip and self._is_as_short_as_goal(node)
        if not any(self.is_simplified(self.form_at(place)) for place in earlier):
            return name_count(own) <= 2 * name_count(goal)
        # The last steps of the model answer only tidy up, so the line must be as tidy.
        return own == goal or (self.question.may_skip and self._is_as_short_as_goal(node))

    def _is_as_short_as_goal(self, node: t.Node) -> bool:
        return name_count(self.key(node)) <= name_count(self.key(self.question.goal))

    def is_simplified(self, node: t.Node) -> bool:
        """Whether nothing is left in it to cancel or work out that the goal does not have."""
        goal = self.question.goal
        if isinstance(goal, t.Term) != isinstance(node, t.Term):
            return False
        if isinstance(goal, t.Statement) and not self._is_solved_like_goal(node):
            return False
        return degrees(self.regrouped(node)) <= degrees(self.regrouped(goal))

    def _is_solved_like_goal(self, statement: t.Node) -> bool:
        unknown = self.question.goal.children[0]
        is_alike = type(statement) is type(self.question.goal) and isinstance(unknown, t.Var)
        return is_alike and [unknown] == [s for s in statement.children[:2] if unknown in self.names(s)]

    def place(self, node: t.Node) -> int:
        """The stage that the line is most like, or the start."""
        return max(self.places, key=lambda place: self.likeness(node, place))

    def best(self, node: t.Node) -> Match:
        return self.likeness(node, self.place(node))

    def form_at(self, place: int) -> t.Node:
        return self.question.start if place == START else self.question.stages[place].form

    @cached_property
    def minor_milestones(self) -> list[int]:
        """The milestones that only rearrange the start or the goal."""
        return [at for at in range(self.goal) if self.likeness_to_ends(self.form_at(at)) >= SAME]

    def likeness_to_ends(self, node: t.Node) -> Match:
        return max(self.likeness(node, START), self.likeness(node, self.goal))

    def isomorphic_forms(self, node: t.Node, place: int) -> Iterator[tuple[Form, Form]]:
        """The forms of the line and of a stage that differ only in their names and signs."""
        ours = [form for form in self._views(self.form_at(place))[1:3] if name_count(form) > 1]
        if not ours:
            return
        for theirs in dict.fromkeys((self._loose.of(node), *self._views(node)[1:3])):
            build = skeleton(skeleton(theirs), nameless=True)
            yield from ((theirs, form) for form in ours if skeleton(skeleton(form), nameless=True) == build)

    def uses(self, node: t.Node, result: t.Term) -> bool:
        """Whether the line has this term in it, or sets it to 0."""
        return self.key(result) in self.key(node).walk() or self.key(node) == self.key(t.equal(result, 0))

    def is_part(self, part: t.Term, whole: t.Node) -> bool:
        """Whether it stands inside the line, or is some of the terms of one of its sums."""
        terms = {each.form for each in summands_of(self.key(part))}
        inner = (each for form in self._views(whole)[2:] for each in form.walk())
        return bool(terms) and any(terms <= {each.form for each in summands_of(form)} for form in inner)

    def names(self, node: t.Node) -> set[t.Node]:
        """The names that are left when all definitions are written out."""
        return set(t.free_names(self.unfolded(node)))

    def _likeness(self, node: t.Node, place: int) -> Match:
        target = self.form_at(place)
        if isinstance(target, t.Term) and isinstance(node, t.Relation | t.Proportional):
            return max(self.between(side, target) for side in (node.left, node.right))
        return self.between(node, target)

    def between(self, node: t.Node, target: t.Node) -> Match:
        if isinstance(node, t.Term) != isinstance(target, t.Term):
            return UNLIKE
        ours, theirs = self._views(node), self._views(target)
        if ours.exact == theirs.exact:
            return IDENTICAL
        if ours.loose == theirs.loose:
            return (
                Match(Difference.SCALED_SIDES)
                if self._sides(node) == self._sides(target) != []
                else REARRANGED
            )
        if ours.unfolded == theirs.unfolded:
            return SAME
        folded, unfolded = resemblance(ours.loose, theirs.loose), resemblance(ours.unfolded, theirs.unfolded)
        if ours.regrouped == theirs.regrouped:
            return Match(Difference.REGROUPED, max(folded, unfolded))
        if 1 in (folded, unfolded):
            return Match(Difference.SLIP, folded)
        return Match(Difference.STRUCTURE, max(folded, unfolded))

    def _sides(self, node: t.Node) -> list[Form]:
        """The forms of a relation's sides, without their numerical factors."""
        sides = (node.left, node.right) if isinstance(node, t.Relation) else ()
        return sorted(self.unscaled(side).form for side in sides)

    def _views_of(self, node: t.Node) -> _Views:
        written, start = self.written_out(node), self.question.start
        # Some write a gradient as a row.
        if isinstance(written, t.Term) and isinstance(start, t.Term) and is_row_for(written, start):
            written = written.T
        written = self.essential(written)
        unfolded = self.essential(self._rubric(written))
        spread = unfolded if unfolded.misfit else self.essential(regrouped(unfolded))
        return _Views(self._exact.of(written), *map(self._loose.of, (written, unfolded, spread)))


matcher_for = lru_cache(maxsize=128)(Matcher)


def is_row_for(term: t.Term, column: t.Term) -> bool:
    return column.shape.cols is t.ONE and not column.is_scalar and term.shape == (t.ONE, column.shape.rows)


@lru_cache(maxsize=64)
def _forms_under(stated: tuple[t.Statement, ...]) -> tuple[Forms, Forms, t.Unfolding]:
    givens = t.conjuncts(stated)
    symmetric: list[t.Node] = []
    for given in givens:
        match given:
            case t.Relation(matrix, "succ" | "succeq", t.Zero()):
                symmetric.append(matrix)
            case t.Relation(t.Transpose(first), "=", second) | t.Relation(second, "=", t.Transpose(first)):
                symmetric += [first] * (first == second)
    return Forms(loose=False), Forms(loose=True, symmetric=symmetric), t.Unfolding(givens, MAX_UNFOLDED_PARTS)


@lru_cache(maxsize=128)
def names_of(question: Question) -> dict[t.Node, None]:
    """The names that the question and its model answer use, and those that they are defined from."""
    defined = _forms_under(question.givens)[2].definitions
    lines = [question.start, *question.claims]
    return {name: None for line in lines for name in t.underlying_names(line, defined)}
