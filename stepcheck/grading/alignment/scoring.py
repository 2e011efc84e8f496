"""From a route to marks: those of the stages that it reaches, less a fixed cost for each slip."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from stepcheck.grading.alignment.progress import Progress
from stepcheck.grading.alignment.working import Hop, Route, Working
from stepcheck.grading.marks import NO_MARKS, Outcome, StageMark, at_line
from stepcheck.grading.similarity.matcher import SAME
from stepcheck.terms import Proportional

MOST_SLIPS = 3
"""With more than these, it is likelier that the answer has been misread."""
_EARNING = ("reached", "followed through", "done another way", "passed over")


@dataclass
class Scored:
    route: Route
    lowest: Fraction
    highest: Fraction
    summary: str
    stages: list[StageMark]
    doubts: list[str] = field(default_factory=list)
    costs: dict[int, Fraction] = field(default_factory=dict)
    """What each slip costs, by the number of its hop."""
    is_complete: bool = False
    """Whether it shows work all the way to the goal, so that nothing written elsewhere can add to it."""


def nothing(route: Route, working: Working, summary: str) -> Scored:
    stages = [StageMark(stage.form, stage.marks, "not reached") for stage in working.question.stages]
    return Scored(route, NO_MARKS, NO_MARKS, summary, stages)


def score(route: Route, working: Working) -> Scored:
    if route.fault:
        return nothing(route, working, route.fault)
    progress = Progress(route, working)
    if progress.effort == "padding" and not (working.question.one_step and progress.end):
        summary = "The result is stated, but not derived." if progress.end else "No milestone is reached."
        return nothing(route, working, summary)
    return _Scorer(route, working, progress).scored()


class _Scorer:
    def __init__(self, route: Route, working: Working, progress: Progress) -> None:
        self._route, self._working, self._progress = route, working, progress
        self._question, self._goal = working.question, working.gauge.goal
        self._outcomes = self._stage_outcomes()
        last = max((seen.after for seen in progress.reached.values()), default=0)
        self._counted = route.hops if progress.end or "undecided" in self._outcomes else route.hops[:last]
        self._doubts: list[str] = []

    def scored(self) -> Scored:
        # A line that follows a missed milestone may have been reached by a leap.
        before = ["reached", *self._outcomes]
        sure = self._marks(
            place
            for place, outcome in enumerate(self._outcomes)
            if outcome in _EARNING and before[place] != "undecided"
        )
        possible = self._marks(p for p, outcome in enumerate(self._outcomes) if outcome != "not reached")
        costs = self._costs(possible)
        highest = possible - sum(costs.values())
        lowest = max(NO_MARKS, min(highest, self._lowest(sure - sum(costs.values()))))
        stages = [
            StageMark(stage.form, stage.marks, outcome, seen.line.span if seen and seen.line else None)
            for place, (stage, outcome) in enumerate(zip(self._question.stages, self._outcomes, strict=True))
            for seen in [self._progress.reached.get(place)]
        ]
        doubts = self._doubts if lowest < highest else []
        is_complete = self._progress.end is not None and "undecided" not in self._outcomes
        return Scored(
            self._route, lowest, highest, self._summary(len(costs)), stages, doubts, costs, is_complete
        )

    def _marks(self, places: Iterable[int]) -> Fraction:
        return sum((self._question.stages[place].marks for place in places), NO_MARKS)

    def _stage_outcomes(self) -> list[Outcome]:
        progress, gauge = self._progress, self._working.gauge
        furthest = max(progress.reached, default=-1)
        is_open = progress.goes_on or (
            furthest == self._goal - 1 and isinstance(self._question.goal, Proportional)
        )
        outcomes: list[Outcome] = []
        for place in range(self._goal + 1):
            if (seen := progress.reached.get(place)) is None:
                if place < furthest and place in gauge.slight and progress.effort == "work":
                    outcomes.append("passed over")
                else:
                    outcomes.append("undecided" if place < furthest or is_open else "not reached")
            elif progress.is_after_slip(seen) and gauge.likeness(seen.form, place) < SAME:
                outcomes.append("followed through")
            else:
                outcomes.append("done another way" if seen.stands_in else "reached")
        if self._question.one_step and progress.end:
            return ["passed over" if outcome == "undecided" else outcome for outcome in outcomes]
        return self._with_skips(outcomes) if self._question.may_skip else outcomes

    def _with_skips(self, outcomes: list[Outcome]) -> list[Outcome]:
        """Milestones may be passed over by a route that has a line of work for every two of them."""
        furthest = max(self._progress.reached, default=0)
        passed = [place for place in range(furthest) if outcomes[place] == "undecided"]
        reached = sum(place < self._goal for place in self._progress.reached)
        work = max(reached, self._progress.lines_of_work) if self._progress.end else reached
        if 2 * work < furthest:
            return outcomes
        return ["passed over" if place in passed else outcome for place, outcome in enumerate(outcomes)]

    def _costs(self, possible: Fraction) -> dict[int, Fraction]:
        """A slip takes nothing from what was earned before it."""
        slips = [number for number, hop in enumerate(self._counted) if hop.state == "slip"]
        if not slips:
            return {}
        room = possible - self._earned_by(slips[0], self._goal)
        costs = {}
        for number in slips:
            costs[number] = min(room, self._question.slip_cost)
            room -= costs[number]
        if self._slip_hid_the_goal():
            costs[slips[-1]] = NO_MARKS
        return costs

    def _slip_hid_the_goal(self) -> bool:
        """The goal's marks are then the slip's price, and it is not charged a second time."""
        stopped = self._outcomes[-2:] == ["followed through", "not reached"]
        return stopped and self._route.hops[-1].state == "sound"

    def _earned_by(self, hops: int, before_place: int) -> Fraction:
        reached = self._progress.reached
        return self._marks(
            place for place in reached if reached[place].after <= hops and place < before_place
        )

    def _lowest(self, lowest: Fraction) -> Fraction:
        """What is earned however each doubt is settled. It notes the doubts."""
        end = self._progress.end
        for before, (number, hop) in zip([None, *self._counted], enumerate(self._counted), strict=False):
            if end is not None and number >= end.after:
                break
            if hop.state == "unknown" and not _shares_unread_line(before, hop):
                self._doubts.append(f"The step {at_line(hop.line.span)} is unchecked: {hop.judgement.why}.")
                lowest -= self._question.slip_cost
            elif hop.state == "gap" and not self._question.may_skip and not self._is_restated(number):
                self._doubts.append(
                    f"Nothing ties the working {at_line(hop.line.span)} to what comes before."
                )
                lowest = min(lowest, self._earned_by(number, self._goal))
        lowest = self._with_missing_stages(lowest)
        slips = [number for number, hop in enumerate(self._counted) if hop.state == "slip"]
        if len(slips) > MOST_SLIPS:
            self._doubts.append(f"{len(slips)} steps fail. The notation may have been misread.")
            lowest = NO_MARKS
        elif slips and (lost := self._names_lost(slips[0])):
            hop = self._counted[slips[0]]
            self._doubts.append(
                f"The slip {at_line(hop.line.span)} drops ${lost}$, and may make the rest easier."
            )
            lowest = min(lowest, self._earned_by(slips[0], self._goal))
        if self._route.doubt:
            self._doubts.append(self._route.doubt)
            return NO_MARKS
        return lowest

    def _is_restated(self, gap: int) -> bool:
        """Whether the gap only writes the start in another way, with all of the milestones still to come."""
        first = self._progress.reached.get(0)
        return gap == 0 and self._goal > 0 and first is not None and first.after > 1

    def _with_missing_stages(self, lowest: Fraction) -> Fraction:
        undecided = [place for place, outcome in enumerate(self._outcomes) if outcome == "undecided"]
        if self._goal in undecided:
            self._doubts.append(
                "The working goes on in a form that the rubric does not have. Is it finished?"
            )
        furthest = max(self._progress.reached, default=0)
        if numbers := [str(place + 1) for place in undecided if place < furthest]:
            which = f"{'milestones' if len(numbers) > 1 else 'milestone'} {', '.join(numbers)}"
            self._doubts.append(f"The route does not pass through {which}. Does it show enough work?")
        if self._progress.effort == "unclear" and not self._question.one_step:
            if not self._doubts:
                self._doubts.append("It is not clear that the lines in between are work.")
            return NO_MARKS
        return NO_MARKS if len(numbers) == self._goal > 0 else lowest

    def _names_lost(self, slip: int) -> object | None:
        """A name of the goal that no line has after the slip, if more than the slip's own line is left."""
        later = [hop.to for hop in self._counted[slip:] if hop.to is not None]
        gauge = self._working.gauge
        if len(later) < 2 or self._progress.end is None:
            return None
        left = {name for node in later for name in gauge.names(node)}
        return min(gauge.names(self._question.goal) - left, key=str, default=None)

    def _summary(self, slips: int) -> str:
        counts = {1: "one slip", 2: "two slips", 3: "three slips"}
        with_slips = f", with {counts.get(slips, f'{slips} slips')}" if slips else ""
        if self._progress.end is None:
            is_open = "undecided" in self._outcomes
            verb = "is not seen to reach" if is_open else "stops short of"
            return f"The working {verb} the result{with_slips}."
        if slips:
            return f"The working is complete{with_slips}."
        is_clean = "undecided" not in self._outcomes and not self._doubts
        return "The working is complete and correct." if is_clean else "The working reaches the result."


def _shares_unread_line(before: Hop | None, hop: Hop) -> bool:
    return before is not None and before.to is None and hop.claim is None
