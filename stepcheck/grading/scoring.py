"""From a route to marks: those of the stages that it reaches, less a fixed cost for each slip."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from stepcheck.grading.alignment.progress import Progress
from stepcheck.grading.alignment.route import Hop, Route
from stepcheck.grading.alignment.working import Working
from stepcheck.grading.doubts import Decision, Doubt
from stepcheck.grading.marks import NO_MARKS, Outcome, StageMark, at_line
from stepcheck.grading.similarity.matcher import SAME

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
    doubts: list[Doubt] = field(default_factory=list)
    costs: dict[Hop, Fraction] = field(default_factory=dict)
    is_complete: bool = False
    """Whether it shows work all the way to the goal, so that nothing written elsewhere can add to it."""


def score(route: Route, working: Working) -> Scored:
    summary = route.flaw or "No working on this was found."
    if not route.flaw and (route.hops or route.asides):
        progress = Progress(route, working)
        if progress.work_shown != "padding" or (working.question.one_step and progress.end):
            return _Scorer(route, working, progress).scored()
        summary = "The result is stated, but not derived." if progress.end else "No milestone is reached."
    return Scored(
        route, NO_MARKS, NO_MARKS, summary, _stages(working, ["not reached"] * len(working.question.stages))
    )


def _stages(working: Working, outcomes: list[Outcome], progress: Progress | None = None) -> list[StageMark]:
    question, reached = working.question, progress.reached if progress else {}
    lines = {place: seen.line.span for place, seen in reached.items() if seen.line is not None}
    return [
        StageMark(stage.form, stage.marks, outcome, lines.get(place), question.label(place))
        for place, (stage, outcome) in enumerate(zip(question.stages, outcomes, strict=True))
    ]


class _Scorer:
    def __init__(self, route: Route, working: Working, progress: Progress) -> None:
        self._route, self._working, self._progress = route, working, progress
        self._question, self._goal = working.question, working.matcher.goal
        self._furthest = max(progress.reached, default=-1)
        self._outcomes = self._stage_outcomes()
        last = max((seen.after for seen in progress.reached.values()), default=0)
        counted = route.hops if progress.end or "undecided" in self._outcomes else route.hops[:last]
        self._slips = {number: hop for number, hop in enumerate(counted) if hop.state == "slip"}

    def scored(self) -> Scored:
        possible = self._marks(p for p, outcome in enumerate(self._outcomes) if outcome != "not reached")
        costs = self._costs(possible)
        highest = (possible if self._route.doubt is None else self._question.marks) - sum(costs.values())
        doubts = list(self._doubts())
        limits = [limit for _, limit in doubts if limit is not None]
        lowest = max(NO_MARKS, min([highest, self._certain() - sum(costs.values()), *limits]))
        is_complete = self._progress.end is not None and "undecided" not in self._outcomes
        return Scored(
            self._route,
            lowest,
            self._question.marks if len(self._slips) > MOST_SLIPS else highest,
            self._summary(len(costs), is_clean=lowest == highest),
            _stages(self._working, self._outcomes, self._progress),
            [doubt for doubt, _ in doubts if lowest < highest or len(self._slips) > MOST_SLIPS],
            costs,
            is_complete,
        )

    def _marks(self, places: Iterable[int]) -> Fraction:
        return sum((self._question.stages[place].marks for place in places), NO_MARKS)

    def _certain(self) -> Fraction:
        """The marks that are surely earned. The goal's are not, while a milestone may have been leapt."""
        earned = [place for place, outcome in enumerate(self._outcomes) if outcome in _EARNING]
        if "undecided" not in self._outcomes:
            return self._marks(earned)
        certain = self._marks(place for place in earned if place < self._goal)
        begun = self._marks([self._outcomes.index("undecided")]) / 2
        has_more = any(not seen.is_slip for seen in self._progress.other_work)
        return certain + has_more * min(begun, self._question.marks / 4)

    def _stage_outcomes(self) -> list[Outcome]:
        progress = self._progress
        outcomes = [self._outcome(place) for place in range(self._goal + 1)]
        milestones = sum(place < self._goal for place in progress.reached)
        work = len(progress.other_work) + milestones
        has_enough = self._question.may_skip and 2 * work >= self._furthest and milestones > 0
        if has_enough or (self._question.one_step and progress.end):
            passed = [at for at in range(self._furthest) if outcomes[at] == "undecided"]
            outcomes = ["passed over" if at in passed else outcome for at, outcome in enumerate(outcomes)]
        if self._question.find and progress.end and self._missing_values():
            outcomes[-1] = "undecided"
        return outcomes

    def _outcome(self, place: int) -> Outcome:
        progress, matcher = self._progress, self._working.matcher
        if (seen := progress.reached.get(place)) is not None:
            if seen.is_after_slip and matcher.likeness(seen.form, place) < SAME:
                return "followed through"
            return "done another way" if seen.stands_in else "reached"
        if place < self._furthest:
            return (
                "passed over"
                if place in matcher.minor_milestones and progress.work_shown == "work"
                else "undecided"
            )
        is_short = place == self._goal > 0 and progress.is_plainly_unfinished
        goes_on = progress.goes_on or any(not seen.is_slip for seen in progress.other_work)
        return "undecided" if goes_on and not is_short else "not reached"

    def _missing_values(self) -> list[object]:
        lines = (*self._route.restated, *(hop.line for hop in self._route.faults))
        stated = {
            part for line in lines if line.left is not None for part in (line.left, *line.left.children)
        }
        return [name for name in self._question.find if name not in stated]

    def _costs(self, possible: Fraction) -> dict[Hop, Fraction]:
        """A slip takes nothing from what was earned before it. All the faults beside the route are one."""
        room = possible - self._earned_by(min(self._slips, default=0))
        costs = {}
        for hop in (*self._slips.values(), *self._route.faults[:1]):
            costs[hop] = min(room, self._question.slip_cost)
            room -= costs[hop]
        # Where a slip has hidden the goal, the goal's marks are its price.
        is_hidden = self._outcomes[-2:] == ["followed through", "not reached"]
        if self._slips and is_hidden and self._route.hops[-1].state == "sound":
            costs[self._slips[max(self._slips)]] = NO_MARKS
        return costs

    def _earned_by(self, hops: int) -> Fraction:
        reached = self._progress.reached.items()
        return self._marks(place for place, seen in reached if seen.after <= hops and place < self._goal)

    def _doubts(self) -> Iterator[tuple[Doubt, Fraction | None]]:
        """Each doubt, with the cap that it puts on the lowest mark, if any."""
        progress, first = self._progress, min(self._slips, default=0)
        if doubt := self._route.doubt:
            yield doubt, self._certain() / 2 if doubt.decision is not Decision.CIRCULAR else NO_MARKS
        if len(self._slips) > MOST_SLIPS:
            yield Doubt(Decision.MISREAD, f"{len(self._slips)} steps fail."), None
        elif self._slips and (lost := self._name_lost(first)):
            detail = f"The slip {at_line(self._slips[first].line.span)} drops ${lost}$."
            yield Doubt(Decision.EASIER, detail), self._earned_by(first)
        if progress.end and (missing := self._missing_values()):
            yield Doubt(Decision.FINISHED, f"No value is seen to be stated for ${missing[0]}$."), None
        elif self._outcomes[-1] == "undecided":
            detail = "The working goes on in a form that the rubric does not have."
            yield Doubt(Decision.FINISHED, detail), None
        undecided = [place for place in range(self._goal) if self._outcomes[place] == "undecided"]
        if numbers := [str(place + 1) for place in undecided]:
            which = f"{'milestones' if len(numbers) > 1 else 'milestone'} {', '.join(numbers)}"
            yield Doubt(Decision.ENOUGH, f"The route does not pass through {which}."), None
        if progress.work_shown == "unclear" and not self._question.one_step:
            yield Doubt(Decision.ENOUGH, "It is not clear that the lines in between are work."), NO_MARKS

    def _name_lost(self, slip: int) -> object | None:
        """A name of the goal that no line has after the slip, if more than the slip's own line is left."""
        later = [node for node in self._route.nodes[slip + 1 :] if node is not None]
        matcher = self._working.matcher
        if len(later) < 2 or self._progress.end is None:
            return None
        left = {name for node in later for name in matcher.names(node)}
        return min(matcher.names(matcher.essential(self._question.goal)) - left, key=str, default=None)

    def _summary(self, slips: int, is_clean: bool) -> str:
        counts = {1: "one slip", 2: "two slips", 3: "three slips"}
        with_slips = f", with {counts.get(slips, f'{slips} slips')}" if slips else ""
        if self._progress.end is None:
            verb = "is not seen to reach" if "undecided" in self._outcomes else "stops short of"
            return f"The working {verb} the result{with_slips}."
        if slips:
            return f"The working is complete{with_slips}."
        return "The working is complete and correct." if is_clean else "The working reaches the result."
