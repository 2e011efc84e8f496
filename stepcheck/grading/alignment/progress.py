"""How far a route has come: which of its lines are the milestones and the goal, and which show other work."""

from dataclasses import dataclass, replace
from functools import cached_property

from stepcheck.grading.alignment.route import Hop, Route
from stepcheck.grading.alignment.working import Working
from stepcheck.grading.links import repaired
from stepcheck.grading.similarity.forms import Form
from stepcheck.grading.similarity.matcher import AKIN, BUT_FOR_A_SLIP, FAINT, NEAR, SAME, START
from stepcheck.grading.similarity.padding import WorkShown, trimmed, work_in_form
from stepcheck.grading.similarity.resemblance import name_count
from stepcheck.grading.similarity.work_shown import has_part_of_solution, is_early, work_shown
from stepcheck.reading import WrittenLine
from stepcheck.terms import Implies, Node, Statement, Term, equal


@dataclass(frozen=True)
class CandidateLine:
    form: Node
    after: int
    """How many hops lead to it."""
    line: WrittenLine | None
    hop: Hop | None = None
    """None for the start, and for what is worked out on the side."""
    stands_in: bool = False
    """Whether it is the student's own line in place of a milestone."""

    @property
    def is_after_slip(self) -> bool:
        return self.hop is not None and self.hop.track == "after a slip"

    @property
    def is_slip(self) -> bool:
        return self.hop is not None and self.hop.is_wrong and self.hop.state != "echo"


class Progress:
    def __init__(self, route: Route, working: Working) -> None:
        self._route, self._working, self._matcher = route, working, working.matcher
        self._start = CandidateLine(route.first, 0, None)
        self._on_route = [
            CandidateLine(hop.to, after, hop.line, hop)
            for after, hop in enumerate(route.hops, 1)
            if hop.to is not None and hop.track != "off"
        ]
        self._aside = [
            CandidateLine(aside.form, aside.after, aside.line)
            for aside in route.asides
            if _is_shown(aside.line, working)
        ]
        self.end = self._goal()
        """The line that is the goal, or what a slip has made of it."""
        if isinstance(route.first, Statement) and self.end is not None and self.end.line in working.lines:
            # To put the result back into the premise does not derive it.
            earlier = working.lines[: working.lines.index(self.end.line)]
            self._aside = [seen for seen in self._aside if seen.line in earlier]
        self.reached = self._milestones()
        """The line that reaches each stage, by the stage's place."""
        is_all_reached = self.end is not None and len(self.reached) == self._matcher.goal
        self.other_work = [] if is_all_reached else self._other_work()
        """The lines of work that stand for no milestone."""
        self._stand_in()
        if self.end is not None:
            self.reached[self._matcher.goal] = self.end

    @cached_property
    def work_shown(self) -> WorkShown:
        """Whether anything stands between the start and the goal."""
        matcher, ends = self._matcher, (self._start, self.end)
        for place, seen in self.reached.items():
            is_nearer = matcher.likeness(seen.form, place) > matcher.likeness_to_ends(seen.form)
            if seen not in ends and (seen.stands_in or is_nearer):
                return "work"
        kinds = {work_shown(seen.form, matcher) for seen in self._aside if seen.after == 0}
        if self.end is not None and not self.end.is_after_slip and not matcher.is_goal(self.end.form):
            kinds.add("unclear")
        # Wrong lines last, since it takes a search to say what they should have been.
        for seen in sorted(self._on_route, key=lambda seen: seen.is_slip):
            if "work" not in kinds and seen is not self.end:
                kinds.add(self._work_in(seen))
        return "work" if "work" in kinds else "unclear" if "unclear" in kinds else "padding"

    @property
    def goes_on(self) -> bool:
        """Whether there is work after the last line that is a milestone. A last slip leads nowhere."""
        matcher = self._matcher
        known = {
            seen.after: seen.form
            for place, seen in self.reached.items()
            if matcher.likeness(seen.form, place) >= BUT_FOR_A_SLIP or seen.is_after_slip
        }
        last = max(known, default=0)
        again = matcher.key(known.get(last, self._route.first))
        rest = [seen for seen in self._on_route if seen.after > last]
        if rest and rest[-1].is_slip and matcher.goal > 0:
            rest.pop()
        is_rewritten = any(
            seen.after == len(self._route.hops) and matcher.is_goal(seen.form) for seen in self._aside
        )
        return is_rewritten or any(matcher.key(seen.form) != again for seen in rest)

    @property
    def is_plainly_unfinished(self) -> bool:
        """Whether its last line still has something to cancel or work out that the goal has not."""
        sightings = (*self._on_route[-1:], *self._aside)
        is_right = any(isinstance(s.form, Term) and not s.is_after_slip for s in self._on_route[-1:])
        return is_right and not any(self._matcher.is_simplified(seen.form) for seen in sightings)

    def _work_in(self, seen: CandidateLine) -> WorkShown:
        matcher = self._matcher
        if self._writes_out_start(seen):
            return "work" if matcher.question.may_skip and matcher.goal <= 1 else "unclear"
        if seen.hop is None or not seen.hop.is_wrong:
            found = work_shown(seen.form, matcher)
            return "unclear" if found == "work" and seen.hop and not self._leads_on(seen) else found
        if name_count(matcher.key(seen.form)) < 2:
            return "padding"
        # A line with a small slip in it is as much work as it would be without.
        if (meant := self._meant(seen.hop, small_only=True)) is not None:
            return work_shown(meant, matcher)
        if matcher.likeness(seen.form, matcher.goal) >= BUT_FOR_A_SLIP:
            return "padding"
        is_all_wrong = all(each.is_wrong for each in self._route.hops)
        return "padding" if is_all_wrong and matcher.best(seen.form) < AKIN else "unclear"

    def _writes_out_start(self, seen: CandidateLine) -> bool:
        """Whether it puts the rubric's definitions into the start, and does not merely copy one."""
        matcher, hops = self._matcher, self._route.hops
        if seen.hop is None or matcher.likeness(seen.form, START) != SAME or matcher.is_goal(seen.form):
            return False
        is_written_out = name_count(matcher.exact(seen.form)) > name_count(
            matcher.exact(matcher.question.start)
        )
        goes_on = any(hop.line.position == "continues" for hop in hops[seen.after : seen.after + 1])
        return is_written_out and goes_on

    def _meant(self, hop: Hop | None, small_only: bool) -> Node | None:
        """The line with its slip put right. To add whatever is missing would put any line right."""
        if hop is None or hop.state != "slip" or hop.claim is None:
            return None
        mended = repaired(hop.claim, self._working.givens, small_only)
        if mended is None or mended.kind in ("term", "hypothesis"):
            return None
        return next((side for side in mended.statement.children[:2] if side not in hop.claim.children), None)

    def _leads_on(self, seen: CandidateLine) -> bool:
        """Whether it comes before the goal, and the next statement is drawn from it."""
        goals = (e.form for e in self._on_route if e.after < seen.after and self._matcher.is_goal(e.form))
        if any(work_shown(form, self._matcher) == "padding" for form in goals):
            return False
        claims = (hop.claim for hop in self._route.hops[seen.after : seen.after + 1] if hop.state != "gap")
        return all(claim.premise == seen.form for claim in claims if isinstance(claim, Implies))

    def _goal(self) -> CandidateLine | None:
        matcher, lines = self._matcher, self._on_route
        is_goal = matcher.is_goal if lines[1:] else matcher.is_goal_itself
        if exact := [seen for seen in lines if is_goal(seen.form)]:
            return max(reversed(exact), key=lambda seen: matcher.likeness(seen.form, matcher.goal))
        if lines and (last := lines[-1]).is_after_slip:
            likeness = matcher.likeness(last.form, matcher.goal)
            is_alike = likeness >= BUT_FOR_A_SLIP or (
                likeness >= NEAR and likeness == matcher.best(last.form)
            )
            if is_alike or matcher.is_goal(self._meant(last.hop, small_only=False)):
                return last
        right = (seen for seen in reversed(lines) if not seen.is_after_slip)
        return next((seen for seen in right if matcher.is_as_good_as_goal(seen.form)), None)

    def _milestones(self) -> dict[int, CandidateLine]:
        """The likest pairs first. No line stands for two milestones."""
        matcher = self._matcher
        sightings = [self._start, *self._on_route, *self._aside, *self._identities()]
        pairs = [(at, seen) for at in range(matcher.goal) for seen in sightings if self._fits(seen, at)]
        pairs.sort(
            key=lambda pair: (matcher.likeness(pair[1].form, pair[0]), pair[1].line is not None), reverse=True
        )
        found: dict[int, CandidateLine] = {}
        for place, seen in pairs:
            is_free = all(seen.form != other.form for other in found.values())
            if place not in found and (is_free or matcher.likeness(seen.form, place) == SAME):
                found[place] = seen
        return found

    def _identities(self) -> list[CandidateLine]:
        """The links, anywhere in the answer, that state a milestone which is true by itself."""
        matcher, found, head = self._matcher, [], None
        places = [at for at in range(matcher.goal) if isinstance(matcher.form_at(at), Statement)]
        for line in self._working.lines if places else ():
            head = head if line.position == "continues" else line.left
            across = [equal(head, line.right)] if head and line.right and line.sign == "=" else []
            for statement in dict.fromkeys((*line.readings[:1], *across)):
                is_milestone = any(matcher.likeness(statement, place) >= SAME for place in places)
                if is_milestone and line.stance != "assumed" and self._working.holds(statement):
                    found.append(CandidateLine(statement, 0, line))
        return found

    def _fits(self, seen: CandidateLine, place: int) -> bool:
        matcher = self._matcher
        likeness = matcher.likeness(seen.form, place)
        if likeness < max(NEAR, matcher.likeness_to_ends(seen.form)):
            return False
        if likeness >= SAME:
            return True
        if seen is self._start or seen is self.end or work_shown(seen.form, matcher) == "padding":
            return False
        is_from_goal = isinstance(seen.form, Statement) and has_part_of_solution(seen.form, matcher)
        return likeness == matcher.best(seen.form) and (seen.is_after_slip or not is_from_goal)

    def _other_work(self) -> list[CandidateLine]:
        """The lines of work that stand for no milestone, leaving out padded copies of others."""
        matcher, spare = self._matcher, list[CandidateLine]()
        taken = [seen for seen in (*self.reached.values(), self.end) if seen is not None]
        ends = [seen.after for seen in self._on_route if seen is self.end or matcher.is_goal(seen.form)]
        last = max(ends, default=len(self._route.hops))
        for seen in (*self._on_route, *self._aside):
            others = [each for each in (*taken, *spare) if each is not self.end]
            if (
                seen in taken
                or seen.after > last
                or (seen.hop is None and seen.line in (e.line for e in others))
            ):
                continue
            if seen.is_slip and matcher.best(seen.form) < FAINT:
                continue
            is_work = (work_shown(seen.form, matcher) if seen.is_slip else self._work_in(seen)) == "work"
            # After a slip, no milestone has its own form any more.
            is_new = (_is_new(matcher.key(seen.form), matcher.key(each.form)) for each in others)
            if is_work and (
                all(is_new) or (seen.is_after_slip and seen.form not in [e.form for e in others])
            ):
                spare.append(seen)
        return spare

    def _stand_in(self) -> None:
        """A line of the student's own stands for a missing milestone, if the route gets past that milestone.

        Lines that all lie near the goal may follow a leap to it, so they do not stand for the first.
        """
        matcher = self._matcher
        furthest = matcher.goal if self.end else max(self.reached, default=0)
        for place in (place for place in range(furthest) if place not in self.reached):
            low = max((seen.after for at, seen in self.reached.items() if at < place), default=0)
            for seen in sorted(self.other_work, key=lambda seen: seen.after < low):
                if seen.is_slip and matcher.likeness(seen.form, place) < FAINT:
                    continue
                if self.reached or is_early(seen.form, matcher) or (seen.hop is None and seen.after == 0):
                    self.reached[place] = replace(seen, stands_in=not seen.is_after_slip)
                    self.other_work.remove(seen)
                    break


def _is_shown(line: WrittenLine, working: Working) -> bool:
    """A false supposition shows nothing. A true one is charged as a fault."""
    return line.stance != "assumed" or not working.as_written(line).is_wrong


def _is_new(key: Form, other: Form) -> bool:
    return trimmed(key) != trimmed(other) and work_in_form(key, other, other, other) == "work"
