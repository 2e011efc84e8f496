"""The best that one piece of writing does on one question, and what else in it a person should see."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from stepcheck.grading.alignment.argument_routes import argument_routes
from stepcheck.grading.alignment.chain_routes import chain_routes
from stepcheck.grading.alignment.scoring import Scored, nothing, score
from stepcheck.grading.alignment.working import Route, Working
from stepcheck.grading.marks import at_line
from stepcheck.grading.similarity.effort import effort
from stepcheck.grading.similarity.matcher import AKIN, NEAR, SAME, START
from stepcheck.grading.similarity.resemblance import names_in
from stepcheck.grading.submissions.parts import Part
from stepcheck.reading import Line
from stepcheck.span import Span
from stepcheck.terms import Node, Term, equal

_MOST_DOUBTS = 4


@dataclass(frozen=True)
class Answer:
    part: Part
    working: Working
    scored: Scored

    @property
    def spans(self) -> set[Span]:
        """The lines that it is marked on."""
        route = self.scored.route
        written = (hop.line for hop in route.hops if hop.state != "gap")
        lines = (route.opening, *written, *(aside.line for aside in route.asides))
        return {line.span for line in lines if line is not None}

    @property
    def is_full(self) -> bool:
        return self.scored.lowest == self.working.question.marks

    @property
    def is_only_stated(self) -> bool:
        return not self.scored.lowest and self.working.gauge.is_goal(self.scored.route.tip)

    @property
    def has_a_claim(self) -> bool:
        """Whether its lines are surely about this question."""
        return bool(self.scored.lowest) or self.is_only_stated

    @property
    def rank(self) -> tuple[object, ...]:
        return self.scored.lowest, self.scored.highest, len(self.scored.route.hops)


def answer(part: Part, working: Working) -> Answer:
    attempts: list[Answer] = []
    for guise in working.guises:
        routes = chain_routes(guise) if isinstance(guise.question.start, Term) else argument_routes(guise)
        attempts += [Answer(part, guise, score(route, guise)) for route in routes]
        if any(attempt.is_full for attempt in attempts):
            break
    blank = nothing(Route(working.question.start), working, "No working on this was found.")
    found = max(attempts, key=lambda attempt: attempt.rank, default=Answer(part, working, blank))
    for attempt in attempts:
        found = widened(found, attempt.scored)
    if found.scored.is_complete or found.scored.route.fault:
        return found
    seen = found.spans.union(hop.line.span for attempt in attempts for hop in attempt.scored.route.hops)
    strays = [line for line in working.lines if line.span not in seen]
    return in_doubt(
        found,
        [*_doubts_from(strays, working), *_arrows(found, strays), *_loose_lines(working), *part.unread()],
    )


def widened(best: Answer, other: Scored) -> Answer:
    """With the chance that another attempt at the question is worth more."""
    if other.highest <= best.scored.highest:
        return best
    doubts = [*best.scored.doubts, "There is more than one attempt.", *other.doubts]
    return replace(best, scored=replace(best.scored, highest=other.highest, doubts=doubts))


def in_doubt(found: Answer, doubts: list[str]) -> Answer:
    """With the chance of full marks."""
    if not doubts or found.is_full:
        return found
    doubts = list(dict.fromkeys([*found.scored.doubts, *doubts]))[:_MOST_DOUBTS]
    stages = [
        replace(s, outcome="undecided") if s.outcome == "not reached" else s for s in found.scored.stages
    ]
    summary = found.scored.summary if found.scored.route.hops else "No working that can be marked was found."
    scored = replace(found.scored, highest=found.working.question.marks, doubts=doubts)
    return replace(found, scored=replace(scored, stages=stages, summary=summary))


def _arrows(found: Answer, strays: list[Line]) -> Iterator[str]:
    """A result that is only stated may be tied by an arrow to an argument of another kind."""
    gauge = found.working.gauge
    if not found.is_only_stated or not isinstance(gauge.question.goal, Term):
        return

    def is_work(line: Line) -> bool:
        sides = [side for side in (line.left, line.right) if side is not None]
        return len(set(map(gauge.key, sides))) > 1 and any(effort(side, gauge) == "work" for side in sides)

    for above, line in pairwise(found.working.lines):
        for stated, other in ((above, line), (line, above)):
            if line.follows_arrow and stated.span in found.spans and other in strays and is_work(other):
                yield f"The result is tied to the statement {at_line(other.span)}. Does that derive it?"


def _loose_lines(working: Working) -> Iterator[str]:
    for line in working.loose:
        if line.left is None or _may_be_working(line.left, working):
            yield f"The formula {at_line(line.span)} has no relation sign, so it is not a step."


def _may_be_working(term: Term, working: Working) -> bool:
    gauge, start = working.gauge, working.question.start
    if gauge.is_start(term) or gauge.is_goal(term):
        return False
    is_alike = gauge.likeness(term, gauge.place(term)) >= AKIN
    return is_alike or (isinstance(start, Term) and working.holds(equal(start, term)))


def _doubts_from(strays: list[Line], working: Working) -> Iterator[str]:
    """Lines on no route earn nothing, but those that cannot be read or that bear on the question might."""
    bearing = None
    for line in strays:
        if not line.readings and line.definition is None:
            yield f"The mathematics {at_line(line.span)} is not understood: {line.why}."
        elif bearing is None and line.readings and _bears_on_question(line, working):
            bearing = line
            yield f"The working {at_line(line.span)} bears on the question, but is not tied to its start."


def _bears_on_question(line: Line, working: Working) -> bool:
    gauge = working.gauge
    if line.left is None or line.right is None:
        return False
    if gauge.key(line.left) == gauge.key(line.right) or gauge.is_start(line.readings[0]):
        return False
    nodes: list[Node] = [line.readings[0], line.left, line.right]
    if isinstance(working.question.start, Term) and any(gauge.has_start_inside(side) for side in nodes[1:]):
        return any(_is_like_a_milestone(node, working) for node in nodes)
    if gauge.is_large_part_of_start(line.left):
        return True
    gauges = [guise.gauge for guise in working.guises if not guise.question.needs_start]
    is_strange = bool(working.strange_names(line.readings[0]))
    # What has a letter that is not understood may be anything that it is at all like.
    if is_strange and any(
        gauge.likeness(side, gauge.place(side)) >= AKIN and names_in(gauge.key(side)) > 3
        for side in nodes[1:]
    ):
        return True
    return any(
        _is_like_a_milestone(node, working)
        or NEAR <= gauge.likeness(node, START) < SAME
        or (is_strange and any(each.is_in_other_letters(node) for each in gauges))
        for node in nodes
    )


def _is_like_a_milestone(node: Node, working: Working) -> bool:
    gauge = working.gauge
    place = gauge.place(node)
    return START < place < gauge.goal and gauge.likeness(node, place) >= NEAR and not gauge.is_goal(node)
