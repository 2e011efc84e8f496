"""The route through an answer whose question leads from a premise to a conclusion.

Each of the student's statements is judged from the one before, and from the premise or the last slip.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from stepcheck import terms as t
from stepcheck.grading.alignment.route import Hop, Route, after_misfit, unjudged
from stepcheck.grading.alignment.working import Working
from stepcheck.grading.doubts import Decision, Doubt
from stepcheck.grading.links import is_zero, linked, sign_of
from stepcheck.grading.similarity.matcher import AKIN, BUT_FOR_A_SLIP, IDENTICAL, NEAR, START, Match
from stepcheck.reading import WrittenLine

_BACKWARDS = "It works back from the result, which counts only if every step reverses"
_SUPPOSING = ("assumed", "supposed")


@dataclass(frozen=True)
class _WrittenStatement:
    line: WrittenLine
    readings: tuple[t.Statement, ...]
    follows: bool
    """Whether an arrow or a chain ties it to the statement before."""


def argument_route(working: Working) -> Route:
    """The premise is the question's, so it need not be written again."""
    matcher, said = working.matcher, list(_statements(working))
    work = [each for each in said if each.readings and _is_like_a_stage(each.readings[0], working)]
    restated = []
    while work and matcher.is_goal(work[0].readings[0]):
        goal, *work = work
        rest = said[said.index(goal) + 1 :]
        places = [matcher.place(each.readings[0]) for each in work if not matcher.is_goal(each.readings[0])]
        if not places:
            break
        returns = matcher.is_goal(work[-1].readings[0]) and goal.line.stance not in _SUPPOSING
        is_restated = (returns or matcher.is_start(work[0].readings[0])) and not rest[0].follows
        if (
            goal.line.stance != "announced"
            and not is_restated
            and (rest[0].follows or places[0] > places[-1])
        ):
            return _backwards([goal, *rest], working)
        said = rest
        restated.append(goal.line)
    route = _forwards(said, working)
    if any(line.stance in _SUPPOSING for line in restated) and not route.restated:
        route.flaw = "It starts from the result, and not from what is given."
    route.restated += restated
    return route


def _statements(working: Working) -> Iterator[_WrittenStatement]:
    """The answer's statements. From a = b = c come a = b and a = c, or b = c if a = b is an identity."""
    subject: t.Term | None = None
    sign = "="
    for line in working.lines:
        own = sign_of(line.readings[0]) if line.readings else None
        if line.position == "alone":
            yield from _result_in_words(line, working)
        elif line.position != "continues":
            is_identity = own == "=" and (
                line.definition is not None or any(map(working.holds, line.readings))
            )
            subject, sign = None if is_identity or own is None else line.left, own or "="
            if line.definition is None:
                yield _WrittenStatement(line, line.readings, line.follows_arrow)
        elif line.readings and not t.free_names(line.readings[0]) and not working.as_written(line).is_wrong:
            continue  # It only works out a number.
        elif subject is None or own is None or line.right is None or is_zero(line.right):
            yield _WrittenStatement(line, line.readings, subject is not None)
        else:
            sign = sign if own == "=" else own
            yield _WrittenStatement(line, (linked(subject, sign, line.right, line.readings[0]),), True)


def _result_in_words(line: WrittenLine, working: Working) -> Iterator[_WrittenStatement]:
    """The statement made by words such as "so the estimator is (X'X)⁻¹X'y"."""
    goal = working.question.goal
    if line.left is None or not isinstance(goal, t.Relation | t.Proportional):
        return
    is_value = line.stance == "result" and (line.left.misfit or line.left.shape == goal.right.shape)
    is_alike = working.matcher.between(line.left, goal.right) >= BUT_FOR_A_SLIP
    if isinstance(goal.left, t.Var) and (is_value or is_alike):
        yield _WrittenStatement(line, (linked(goal.left, sign_of(goal) or "=", line.left, goal),), False)


def _is_like_a_stage(statement: t.Statement, working: Working, least: Match = NEAR) -> bool:
    return working.matcher.best(statement) >= least


def _forwards(said: Sequence[_WrittenStatement], working: Working) -> Route:
    start = working.question.start
    assert isinstance(start, t.Statement)
    route, bases = Route(start), [start]
    is_on_route = is_finished = False
    for each in said:
        is_tied = is_on_route and each.follows
        if is_finished and each.line.stance in (*_SUPPOSING, "explained"):
            break  # What comes next is about a special case.
        if not each.readings:
            hop = working.hop(each.line, None, ()) if is_tied else None
        elif not route.hops and _is_premise(each.readings[0], route, working):
            route.first, is_on_route = each.readings[0], True
            route.restated.append(each.line)
            continue
        elif is_finished and not is_tied and not _gives_the_unknown(each, working):
            hop = None
        else:
            hop = _consequence(each, route, bases, working, is_tied or is_finished)
        is_on_route = hop is not None
        if hop is None:
            continue
        if hop.state in ("slip", "inherited") and isinstance(hop.to, t.Statement):
            bases.append(hop.to)
        elif hop.state == "echo":
            bases.pop()
        if hop.state != "unknown":
            hop = replace(hop, track="after a slip" if bases[1:] else "right")
        route.hops.append(hop)
        is_finished |= working.matcher.is_goal(route.last_node)
    return route


def _gives_the_unknown(said: _WrittenStatement, working: Working) -> bool:
    """Whether it is a final answer: the goal's unknown, in terms of the question's other names."""
    goal, statement, matcher = working.question.goal, said.readings[0], working.matcher
    if not (sign_of(statement) == sign_of(goal) == "=" and isinstance(unknown := goal.children[0], t.Var)):
        return False
    names = matcher.names(statement.children[1])
    return statement.children[0] == unknown and names <= working.known - {unknown}


def _is_premise(statement: t.Statement, route: Route, working: Working) -> bool:
    matcher = working.matcher
    if route.restated:
        return matcher.likeness(statement, START) == IDENTICAL
    return matcher.is_start(statement) and matcher.place(statement) == START


def _consequence(
    said: _WrittenStatement, route: Route, bases: list[t.Statement], working: Working, is_tied: bool
) -> Hop | None:
    """`bases` are the premise and each slip since. None for a statement that is no part of the argument."""
    statement = said.readings[0]
    is_stage = _is_like_a_stage(statement, working)
    if not (is_tied or is_stage) and working.undefined_names(statement):
        return None
    # What is true anyway follows from anything, so it is a step only towards a goal that is true anyway.
    if any(map(working.holds, said.readings)) and not (is_stage and _is_goal_true(working)):
        return None
    if said.line.stance == "assumed" or (
        said.readings is said.line.readings and working.is_trivial(said.line)
    ):
        return None
    premises = dict.fromkeys(each for each in (route.last_node, bases[-1]) if isinstance(each, t.Statement))
    claims = [t.Implies(premise, reading) for premise in premises for reading in said.readings]
    hop = working.hop(said.line, statement, claims)
    if hop.state == "sound":
        return hop
    # A row under a line of the route is drawn from it, if it has much of that line's build.
    if said.line.is_stacked and (route.hops or route.restated):
        is_tied |= working.matcher.between(statement, route.last_node) >= AKIN
    if not (is_tied or is_stage or _is_like_a_stage(statement, working, AKIN)):
        return None
    if hop.state == "slip" and not is_tied and (not is_stage or _is_meant_as_identity(statement, working)):
        return unjudged(hop, "it does not follow, but it may be a condition that was not meant to")
    if route.hops and route.hops[-1].state == "slip" and working.holds(t.Implies(bases[-2], statement)):
        return replace(hop, state="echo")
    return after_misfit(hop, bases[-1])


def _is_meant_as_identity(statement: t.Statement, working: Working) -> bool:
    """Whether the stage that it is like holds without the premise, though the goal does not."""
    stage = working.matcher.form_at(working.matcher.place(statement))
    is_identity = isinstance(stage, t.Statement) and working.holds(stage)
    return is_identity and not _is_goal_true(working)


def _is_goal_true(working: Working) -> bool:
    goal = working.question.goal
    return isinstance(goal, t.Statement) and working.holds(goal)


def _backwards(said: Sequence[_WrittenStatement], working: Working) -> Route:
    """`said` opens with the goal."""
    matcher = working.matcher
    starts = (at for at, each in enumerate(said) if each.readings and matcher.is_start(each.readings[0]))
    end = next(starts, None)
    taken = list(said if end is None else said[: end + 1])
    is_circle = False
    while len(taken) > 1 and taken[-1].readings and matcher.is_goal(taken[-1].readings[0]):
        is_circle = bool(taken.pop())
    forwards = (
        replace(each, line=replace(each.line, stance="claimed"), follows=True) for each in taken[::-1]
    )
    route = _forwards(list(forwards), working)
    last = next((each.readings[0] for each in reversed(taken) if each.readings), route.first)
    is_short = end is None and matcher.place(last) != START
    if is_short and is_circle:
        route.flaw = "It assumes the result, and does not arrive at the start."
    elif any(hop.is_wrong for hop in route.hops):
        route.doubt = Doubt(Decision.CIRCULAR, f"{_BACKWARDS}, and one does not.")
    elif is_short or not all(each.line.position in ("iff", "implied by") for each in taken[1:]):
        route.doubt = Doubt(Decision.CIRCULAR, f"{_BACKWARDS}. The answer does not say that they do.")
    return route
