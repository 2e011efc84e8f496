"""From a student's working on one question to an `Answer`: its best score, with the doubts about it.

A mark that is short of complete is final only if every line of mathematics, and the words, are accounted for.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from stepcheck.grading.alignment.arguments import argument_route
from stepcheck.grading.alignment.chains import chain_route
from stepcheck.grading.alignment.conclusions import conclude
from stepcheck.grading.alignment.faults import faults, is_suspect
from stepcheck.grading.alignment.route import Route
from stepcheck.grading.alignment.side_work import asides
from stepcheck.grading.alignment.working import Working
from stepcheck.grading.doubts import Decision, Doubt, in_order
from stepcheck.grading.marks import at_line
from stepcheck.grading.scoring import Scored, score
from stepcheck.grading.similarity.matcher import NEAR
from stepcheck.grading.similarity.padding import trimmed
from stepcheck.grading.similarity.resemblance import name_count
from stepcheck.grading.submissions.parts import DocumentPart
from stepcheck.reading import WrittenLine
from stepcheck.span import Span
from stepcheck.terms import Term, definitions, free_names

_MOST_DOUBTS = 4
_MOST_SUSPECTS = 2


class LineUse(NamedTuple):
    """How much an answer relies on a line. Of two questions that could use it, the greater use wins."""

    is_on_route: bool = False
    sound_links: int = 0
    """How many links of its chain, up to this one, are sound steps of the route."""


@dataclass(frozen=True)
class Answer:
    part: DocumentPart
    working: Working
    scored: Scored

    @cached_property
    def used_lines(self) -> dict[Span, LineUse]:
        """Its use of each line that it is marked on."""
        route = self.scored.route
        uses = {line.span: LineUse() for line in route.lines}
        hops = {hop.line: hop for hop in route.hops if hop.track != "off" and hop.state != "gap"}
        sound, above, is_used = 0, None, False
        for line in self.working.lines:
            sound *= line.position == "continues" or line.left == above
            if hop := hops.get(line):
                sound += hop.track == "right" and not hop.is_wrong
                uses[line.span] = LineUse(True, sound)
            elif line.position == "continues" and is_used:
                uses.setdefault(line.span, LineUse())
            above, is_used = line.right, line.span in uses
        return uses

    @property
    def is_full(self) -> bool:
        return self.scored.lowest == self.working.question.marks

    @property
    def is_only_stated(self) -> bool:
        return not self.scored.lowest and self.working.matcher.is_goal(self.scored.route.last_node)

    @property
    def is_on_topic(self) -> bool:
        """Whether its lines are surely about this question."""
        return bool(self.scored.lowest) or self.is_only_stated

    @property
    def rank(self) -> tuple[object, ...]:
        return self.scored.lowest, self.scored.highest, len(self.scored.route.hops)


def route_through(working: Working) -> Route:
    route = chain_route(working) if isinstance(working.question.start, Term) else argument_route(working)
    if route.hops or not working.question.needs_start:
        route.asides = asides(route, working)
        conclude(route, working)
        route.faults += faults(route, working)
    return route


def answer(part: DocumentPart, working: Working, is_shared: bool = False) -> Answer:
    """The best marks over the equivalent questions. `is_shared` says that `part` answers others too."""
    attempts: list[Answer] = []
    for equivalent in working.equivalents:
        attempts.append(Answer(part, equivalent, score(route_through(equivalent), equivalent)))
        if attempts[-1].scored.is_complete:
            break
    found = best_of(attempts)
    if found.scored.is_complete and found.scored.lowest:
        return found if is_shared else _with_suspects(found)
    return in_doubt(found, [*_doubts_about_lines(found, is_shared), *part.unread()])


def _with_suspects(found: Answer) -> Answer:
    """Send a complete answer to review if several uncharged lines fail. One may be a condition."""
    scored, working = found.scored, found.working
    settled = {*scored.route.restated, *(hop.line for hop in scored.route.hops if hop.state != "unknown")}
    suspects = [
        line
        for line in working.lines
        if line not in settled and line.stance == "claimed" and is_suspect(line, scored.route, working)
    ]
    if len(suspects) <= _MOST_SUSPECTS:
        return found
    doubts = [Doubt(Decision.MISREAD, f"The line {at_line(line.span)} does not hold.") for line in suspects]
    lowest = max(scored.lowest / 2, scored.lowest - len(suspects) * working.question.slip_cost)
    return replace(found, scored=replace(scored, lowest=lowest, doubts=doubts[:_MOST_DOUBTS]))


def best_of(attempts: list[Answer]) -> Answer:
    """The best attempt. Its highest mark is raised to that of any other that may be worth more."""
    best = max(attempts, key=lambda attempt: attempt.rank)
    other = max(attempts, key=lambda attempt: attempt.scored.highest).scored
    if other.highest <= best.scored.highest:
        return best
    doubts = in_order([*best.scored.doubts, *other.doubts])
    return replace(best, scored=replace(best.scored, highest=other.highest, doubts=doubts))


def in_doubt(found: Answer, doubts: list[Doubt]) -> Answer:
    """The answer with these doubts added, and its highest mark raised to full marks."""
    if not doubts or found.is_full:
        return found
    doubts = in_order([*found.scored.doubts, *doubts])[:_MOST_DOUBTS]
    stages = [
        replace(s, outcome="undecided") if s.outcome == "not reached" else s for s in found.scored.stages
    ]
    summary = found.scored.summary if found.scored.route.hops else "No working that can be marked was found."
    scored = replace(found.scored, highest=found.working.question.marks, doubts=doubts)
    return replace(found, scored=replace(scored, stages=stages, summary=summary))


def _doubts_about_lines(found: Answer, is_shared: bool) -> Iterator[Doubt]:
    route, working = found.scored.route, found.working
    unknown = {
        hop.line: hop.judgement.why for hop in route.hops if hop.track == "off" and hop.state == "unknown"
    }
    marked = {*route.lines, *(hop.line for hop in route.faults)}
    placed = {*route.tracked_lines, *route.restated}
    for line in working.lines:
        if line in unknown or (line not in marked and line.why):
            why = unknown.get(line, line.why)
            yield Doubt(Decision.UNREAD, f"The mathematics {at_line(line.span)} is unchecked: {why}.")
        elif line not in marked and _may_be_work(line, working, is_shared):
            yield Doubt(Decision.OTHER_WORK, f"The working {at_line(line.span)} is on no route to the goal.")
    if not found.scored.lowest and not is_shared and found.part.transcript.argues_in_words:
        yield Doubt(Decision.WORDS, "The answer argues in words, which are not marked.")
    for line in [line for line in working.lines if line in placed][-1:]:
        if "argument" in line.remarks and not route.flaw:
            yield Doubt(Decision.WORDS, f"The answer goes on in words after the step {at_line(line.span)}.")


def _may_be_work(line: WrittenLine, working: Working, is_shared: bool) -> bool:
    """Whether a line off the route may be work: it is not supposed, trivial, or true and irrelevant."""
    matcher = working.matcher
    sides = [side for side in (line.left, line.right) if side is not None]
    if not sides:
        return True
    has_undefined = any(map(working.undefined_names, sides))
    if (
        is_shared
        and (has_undefined or line.position == "alone")
        and all(matcher.best(side) < NEAR for side in sides)
    ):
        return False
    if line.position == "alone":
        return not (matcher.is_start(line.left) or matcher.is_goal(line.left))
    is_plain = any(name_count(matcher.exact(side)) < 2 for side in sides) and line.position == "opens"
    if line.stance == "assumed" or (line.stance == "supposed" and (is_plain or line.definition is not None)):
        return False
    if line.definition is not None:
        return name_count(matcher.key(line.definition.value)) > 2
    if working.is_trivial(line) or len({trimmed(matcher.key(side)) for side in sides}) < len(sides):
        return False
    if not any(map(matcher.names, sides)):
        return False
    if has_undefined or line.position != "opens" or not any(map(working.holds, line.readings)):
        return True
    stages = [matcher.form_at(at) for at in matcher.places]
    defined = definitions(working.givens)
    return any(
        matcher.best(side) >= NEAR
        or any(name in defined for name in free_names(side))
        or (name_count(matcher.key(side)) > 2 and any(matcher.is_part(side, stage) for stage in stages))
        for side in sides
    )
