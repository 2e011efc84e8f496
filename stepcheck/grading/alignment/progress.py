"""How far a route has come: which of its lines are the milestones and the goal, and whether it shows work."""

from dataclasses import dataclass, replace
from functools import cached_property

from stepcheck.grading.alignment.working import Route, Working
from stepcheck.grading.links import repaired
from stepcheck.grading.similarity.effort import effort, is_early
from stepcheck.grading.similarity.forms import Form
from stepcheck.grading.similarity.matcher import AKIN, BUT_FOR_A_SLIP, FAINT, NEAR, SAME, Gauge
from stepcheck.grading.similarity.padding import Effort, effort_of_form, trimmed
from stepcheck.grading.similarity.resemblance import names_in
from stepcheck.reading import Line
from stepcheck.terms import Implies, Node, Statement, Term, equal


@dataclass(frozen=True)
class Sighting:
    form: Node
    after: int
    """How many hops lead to it."""
    line: Line | None
    stands_in: bool = False
    """Whether it is the student's own line in place of a milestone."""


class Progress:
    def __init__(self, route: Route, working: Working) -> None:
        self._route, self._working, self._gauge = route, working, working.gauge
        lines = [None, *(hop.line for hop in route.hops)]
        self._on_route = [
            Sighting(node, after, lines[after]) for after, node in enumerate(route.nodes) if node is not None
        ]
        self.end = self._goal()
        """The line that is the goal, or what a slip has made of it."""
        self.reached = self._milestones()
        """By the stage's place."""
        if self.end is not None:
            self.reached[self._gauge.goal] = self.end

    @cached_property
    def effort(self) -> Effort:
        """Whether anything stands between the start and the goal."""
        gauge, ends = self._gauge, (self._on_route[0], self.end)
        for place, seen in self.reached.items():
            if seen not in ends and gauge.likeness(seen.form, place) > gauge.likeness_to_ends(seen.form):
                return "work"
        between = [seen for seen in self._on_route if seen not in ends]
        efforts = set[Effort]()
        # Wrong lines last, since it takes a search to say what they should have been.
        for seen in sorted(between, key=lambda seen: self._route.hops[seen.after - 1].is_wrong):
            if "work" not in efforts:
                efforts.add(self._effort_of(seen))
        efforts |= {"unclear" for node in self._route.nodes if node is None}
        efforts |= {effort(aside.form, gauge) for aside in self._route.asides if aside.after == 0}
        return "work" if "work" in efforts else "unclear" if "unclear" in efforts else "padding"

    @property
    def lines_of_work(self) -> int:
        """How many different lines, between the start and the goal, are work."""
        last = len(self._route.hops) if self.end is None else self.end.after - 1
        sound = (seen for seen in self._on_route[1:] if not self._route.hops[seen.after - 1].is_wrong)
        lines = [seen for seen in sound if seen.after <= last and effort(seen.form, self._gauge) == "work"]
        milestones = (seen for seen in self.reached.values() if seen is not self.end and seen.after)
        forms = [seen.form for seen in (*lines, *milestones)] + [aside.form for aside in self._route.asides]
        # Lines that all lie near the goal may follow a leap to it.
        is_begun = any(is_early(form, self._gauge) for form in forms)
        return len({trimmed(self._gauge.key(form)) for form in forms}) if is_begun else 0

    @property
    def goes_on(self) -> bool:
        """Whether there is work after the last line that is a milestone. A last slip leads nowhere."""
        hops, gauge = self._route.hops, self._gauge
        known = {
            seen.after: seen.form
            for place, seen in self.reached.items()
            if gauge.likeness(seen.form, place) >= BUT_FOR_A_SLIP or self.is_after_slip(seen)
        }
        last = max(known, default=0)
        again = gauge.key(known.get(last, self._route.first))
        rest = hops[last : len(hops) - (hops[-1].state == "slip" and gauge.goal > 0)] if hops else []
        if any(aside.after == len(hops) and gauge.is_goal(aside.form) for aside in self._route.asides):
            return True
        return any(hop.to is None or gauge.key(hop.to) != again for hop in rest)

    def is_after_slip(self, seen: Sighting) -> bool:
        states = [hop.state for hop in self._route.hops[: seen.after]]
        return states.count("slip") + states.count("inherited") > states.count("echo")

    def _effort_of(self, seen: Sighting) -> Effort:
        gauge, hop = self._gauge, self._route.hops[seen.after - 1]
        if not hop.is_wrong:
            found = effort(seen.form, gauge)
            return "unclear" if found == "work" and not self._leads_on(seen) else found
        if names_in(gauge.key(seen.form)) < 2:
            return "padding"
        # A line with a small slip in it is as much work as it would be without.
        if (meant := self._meant(seen, small_only=True)) is not None:
            return effort(meant, gauge)
        if gauge.likeness(seen.form, gauge.goal) >= BUT_FOR_A_SLIP:
            return "padding"
        is_all_wrong = all(each.is_wrong for each in self._route.hops)
        return (
            "padding"
            if is_all_wrong and gauge.likeness(seen.form, gauge.place(seen.form)) < AKIN
            else "unclear"
        )

    def _meant(self, seen: Sighting, small_only: bool) -> Node | None:
        """The line with its slip put right. To add whatever is missing would put any line right."""
        hop = self._route.hops[seen.after - 1]
        if hop.state != "slip" or hop.claim is None:
            return None
        mended = repaired(hop.claim, self._working.givens, small_only)
        if mended is None or mended.kind in ("term", "hypothesis"):
            return None
        return next((side for side in mended.statement.children[:2] if side not in hop.claim.children), None)

    def _leads_on(self, seen: Sighting) -> bool:
        """Whether it comes before the goal, and the next statement is drawn from it."""
        hops = self._route.hops
        goals = (
            each.form for each in self._on_route if each.after < seen.after and self._gauge.is_goal(each.form)
        )
        if any(effort(form, self._gauge) == "padding" for form in goals if form is not self._route.first):
            return False
        claims = (hop.claim for hop in hops[seen.after : seen.after + 1])
        return all(claim.premise == seen.form for claim in claims if isinstance(claim, Implies))

    def _goal(self) -> Sighting | None:
        gauge, lines = self._gauge, self._on_route[1:]
        is_goal = gauge.is_goal if lines[1:] else gauge.is_last_word
        if exact := [seen for seen in lines if is_goal(seen.form)]:
            return max(reversed(exact), key=lambda seen: gauge.likeness(seen.form, gauge.goal))
        if not lines or lines[-1].after < len(self._route.hops):
            return None
        last = lines[-1]
        likeness = gauge.likeness(last.form, gauge.goal)
        if self.is_after_slip(last):
            is_nearest = likeness == gauge.likeness(last.form, gauge.place(last.form))
            is_alike = likeness >= BUT_FOR_A_SLIP or (likeness >= NEAR and is_nearest)
            return last if is_alike or gauge.is_goal(self._meant(last, small_only=False)) else None
        if gauge.question.may_skip and isinstance(last.form, Term):
            # The answer in another form, if it is as simple and is not a milestone on the way.
            is_milestone = gauge.likeness(last.form, gauge.place(last.form)) >= SAME
            is_equal = self._working.holds(_equation(last.form, gauge))
            return last if is_equal and gauge.is_no_longer_than_goal(last.form) and not is_milestone else None
        return None

    def _milestones(self) -> dict[int, Sighting]:
        """The likest pairs first. No line stands for two milestones."""
        sightings = [*self._on_route, *self._on_the_side()]
        pairs = [
            (place, seen)
            for place in range(self._gauge.goal)
            for seen in sightings
            if self._fits(seen, place)
        ]
        pairs.sort(key=lambda pair: (-self._gauge.likeness(pair[1].form, pair[0]), pair[1].line is None))
        found: dict[int, Sighting] = {}
        for place, seen in pairs:
            is_free = all(seen.form != other.form for other in found.values())
            if place not in found and (is_free or self._gauge.likeness(seen.form, place) == SAME):
                found[place] = seen
        return self._with_stand_ins(found)

    def _with_stand_ins(self, found: dict[int, Sighting]) -> dict[int, Sighting]:
        """A line of work may be a milestone by its place alone.

        That is so if a large slip has spoilt it, or if a complete route has at least half of the milestones.
        """
        gauge = self._gauge
        last = len(self._route.hops) if self.end is None else self.end.after
        keeps_close = self.end is not None and 2 * len(found) >= gauge.goal
        for place in (place for place in range(gauge.goal) if place not in found):
            low = max((seen.after for at, seen in found.items() if at < place), default=0)
            high = min((seen.after for at, seen in found.items() if at > place), default=last)
            taken = {gauge.key(seen.form) for seen in found.values()}
            for seen in (seen for seen in self._on_route if low < seen.after < high):
                is_spoilt = self.is_after_slip(seen)
                if is_spoilt:
                    may_stand = gauge.likeness(seen.form, place) >= FAINT
                else:
                    may_stand = keeps_close and self._is_new(seen, taken)
                if may_stand and effort(seen.form, gauge) == "work":
                    found[place] = replace(seen, stands_in=not is_spoilt)
                    break
        return found

    def _is_new(self, seen: Sighting, taken: set[Form]) -> bool:
        """Whether it is more than a padded copy of a milestone that is counted already."""
        key = self._gauge.key(seen.form)
        return all(effort_of_form(key, other, other, other) == "work" for other in taken)

    def _on_the_side(self) -> list[Sighting]:
        found = [Sighting(aside.form, aside.after, aside.line) for aside in self._route.asides]
        # A milestone that is a true statement can be shown anywhere.
        places = [at for at in range(self._gauge.goal) if isinstance(self._gauge.form_at(at), Statement)]
        for line in self._working.lines:
            for reading in line.readings[:1]:
                is_milestone = any(self._gauge.likeness(reading, place) >= SAME for place in places)
                if is_milestone and self._working.holds(reading):
                    found.append(Sighting(reading, 0, line))
        return found

    def _fits(self, seen: Sighting, place: int) -> bool:
        gauge = self._gauge
        likeness = gauge.likeness(seen.form, place)
        if likeness < max(NEAR, gauge.likeness_to_ends(seen.form)):
            return False
        if likeness >= SAME:
            return True
        if seen is self._on_route[0] or seen is self.end or effort(seen.form, gauge) == "padding":
            return False
        return likeness == gauge.likeness(seen.form, gauge.place(seen.form))


def _equation(term: Term, gauge: Gauge) -> Statement:
    goal = gauge.question.goal
    assert isinstance(goal, Term)
    return equal(term, goal)
