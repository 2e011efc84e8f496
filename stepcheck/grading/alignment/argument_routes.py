"""Routes from a premise to a conclusion: the student's statements, each judged from the one before."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from stepcheck.grading.alignment.working import Hop, Route, Working, after_misfit, unjudged
from stepcheck.grading.links import is_zero, linked, sign_of
from stepcheck.grading.similarity.matcher import AKIN, IDENTICAL, NEAR, START
from stepcheck.reading import Line
from stepcheck.terms import Implies, Statement, Term

_BACKWARDS = "It works back from the result, which counts only if every step reverses"


@dataclass(frozen=True)
class _Said:
    line: Line
    readings: tuple[Statement, ...]
    follows: bool
    """Whether an arrow or a chain ties it to the statement before."""


def argument_routes(working: Working) -> list[Route]:
    """The premise is the question's, so it need not be written again."""
    gauge, said = working.gauge, list(_statements(working))
    work = [each for each in said if each.readings and _is_like_a_stage(each.readings[0], working)]
    is_supposed = False
    while work and gauge.is_goal(work[0].readings[0]):
        goal, *work = work
        rest = said[said.index(goal) + 1 :]
        places = [gauge.place(each.readings[0]) for each in work if not gauge.is_goal(each.readings[0])]
        if not places:
            break
        is_restated = any(gauge.is_start(each.readings[0]) for each in work[:1]) and not rest[0].follows
        if (
            goal.line.stance != "announced"
            and not is_restated
            and (rest[0].follows or places[0] > places[-1])
        ):
            return [_backwards([goal, *rest], working)]
        said, is_supposed = rest, is_supposed or goal.line.stance != "announced"
    route = _forwards(said, working)
    if is_supposed and route.opening is None:
        route.fault = "It starts from the result, and not from what is given."
    return [route] if route.hops else []


def _statements(working: Working) -> Iterator[_Said]:
    """In a = b = c the second statement is a = c, unless the first is only an identity or c is 0."""
    subject: Term | None = None
    sign = "="
    for line in working.lines:
        own = sign_of(line.readings[0]) if line.readings else None
        if line.position != "continues":
            is_identity = own == "=" and (
                line.definition is not None or any(map(working.holds, line.readings))
            )
            subject, sign = None if is_identity or own is None else line.left, own or "="
            if line.definition is None:
                yield _Said(line, line.readings, line.follows_arrow)
        elif subject is None or own is None or line.right is None or is_zero(line.right):
            yield _Said(line, line.readings, subject is not None)
        else:
            sign = sign if own == "=" else own
            yield _Said(line, (linked(subject, sign, line.right, line.readings[0]),), True)


def _is_like_a_stage(statement: Statement, working: Working, least: float = NEAR) -> bool:
    return working.gauge.likeness(statement, working.gauge.place(statement)) >= least


def _forwards(said: Sequence[_Said], working: Working) -> Route:
    start = working.question.start
    assert isinstance(start, Statement)
    route, bases = Route(start), [start]
    is_on_route = False
    for each in said:
        is_tied = is_on_route and each.follows
        if not each.readings:
            hop = working.hop(each.line, None, ()) if is_tied else None
        elif not route.hops and _is_premise(each.readings[0], route, working):
            route.first, route.opening, is_on_route = each.readings[0], route.opening or each.line, True
            continue
        elif working.gauge.is_goal(route.tip) and not is_tied:
            break
        else:
            hop = _consequence(each, route, bases, working, is_tied)
        is_on_route = hop is not None
        if hop is not None:
            route.hops.append(hop)
            if hop.state in ("slip", "inherited") and isinstance(hop.to, Statement):
                bases.append(hop.to)
            elif hop.state == "echo":
                bases.pop()
    return route


def _is_premise(statement: Statement, route: Route, working: Working) -> bool:
    gauge = working.gauge
    if route.opening is not None:
        return gauge.likeness(statement, START) == IDENTICAL
    return gauge.is_start(statement) and gauge.place(statement) == START


def _consequence(
    said: _Said, route: Route, bases: list[Statement], working: Working, is_tied: bool
) -> Hop | None:
    """`bases` are the premise and each slip since. None for a statement that is no part of the argument."""
    statement = said.readings[0]
    is_stage = _is_like_a_stage(statement, working)
    if not (is_tied or is_stage) and working.strange_names(statement):
        return None
    # What is true anyway follows from anything, so it is a step only towards a goal that is true anyway.
    if any(map(working.holds, said.readings)) and not (is_stage and _is_goal_true(working)):
        return None
    premises = dict.fromkeys(each for each in (route.tip, bases[-1]) if isinstance(each, Statement))
    claims = [Implies(premise, reading) for premise in premises for reading in said.readings]
    hop = working.hop(said.line, statement, claims)
    if hop.state == "sound":
        return hop
    # A row under a line of the route is drawn from it, if it has much of that line's build.
    if said.line.is_stacked and route.tip is not None and (route.hops or route.opening):
        is_tied |= working.gauge.between(statement, route.tip) >= AKIN
    if not (is_tied or is_stage or _is_like_a_stage(statement, working, AKIN)):
        return None
    if hop.state == "slip" and not (is_tied or is_stage):
        return unjudged(hop, "it does not follow, but it may be a condition that was not meant to")
    if route.hops and route.hops[-1].state == "slip" and working.holds(Implies(bases[-2], statement)):
        return replace(hop, state="echo")
    return after_misfit(hop, bases[-1])


def _is_goal_true(working: Working) -> bool:
    goal = working.question.goal
    return isinstance(goal, Statement) and working.holds(goal)


def _backwards(said: Sequence[_Said], working: Working) -> Route:
    """`said` opens with the goal."""
    gauge = working.gauge
    end = next(
        (at for at, each in enumerate(said) if each.readings and gauge.is_start(each.readings[0])), None
    )
    taken = list(said if end is None else said[: end + 1])
    while len(taken) > 1 and taken[-1].readings and gauge.is_goal(taken[-1].readings[0]):
        taken.pop()
    route = _forwards([replace(each, follows=True) for each in reversed(taken)], working)
    last = next((each.readings[0] for each in reversed(taken) if each.readings), route.first)
    if any(hop.is_wrong for hop in route.hops):
        route.fault = f"{_BACKWARDS}, and one does not."
    elif end is None and gauge.place(last) != START:
        route.fault = "It assumes the result, and does not arrive at the start."
    elif not all(each.line.position in ("iff", "implied by") for each in taken[1:]):
        route.doubt = f"{_BACKWARDS}. The answer does not say that they do."
    return route
