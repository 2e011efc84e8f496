"""A last step that is not written as a link: it is said in words, or given as the values asked for."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, cast

from stepcheck import terms as t
from stepcheck.grading.alignment.route import Hop, Route
from stepcheck.grading.alignment.working import Working
from stepcheck.grading.doubts import Decision, Doubt
from stepcheck.grading.links import is_zero, linked
from stepcheck.grading.similarity.matcher import AKIN, NEAR
from stepcheck.grading.similarity.simplicity import regrouped
from stepcheck.reading import WrittenLine

_SAID = {">": "non-negative", "<": "non-positive"}


def conclude(route: Route, working: Working) -> None:
    """Adds the goal to the route where the answer reaches it so, and wrong values to the route's faults."""
    values = [
        *_values_found(route, working),
        *_coefficients(route, working),
        *_final_expressions(route, working),
    ]
    route.faults += [value.hop for value in values if value.hop.state == "slip"]
    route.restated += [value.hop.line for value in values if value.hop.state == "sound"]
    if _is_contradicted(route, working):
        route.doubt = Doubt(Decision.SIGNS, "The words at the end conclude the opposite of the goal.")
    roles = {value.role for value in values}
    is_answered = roles.issuperset(working.question.find or ("slope", "intercept"))
    line = values[-1].hop.line if is_answered else _in_words(route, working)
    if line is not None and not any(map(working.matcher.is_goal, route.nodes)):
        track = next((hop.track for hop in route.hops[::-1] if hop.track != "off"), None)
        hop = working.hop(line, working.question.goal, [_claim(route.first, working)])
        if track != "after a slip":
            route.hops.append(replace(hop, state="gap", track="right"))


def _is_contradicted(route: Route, working: Working) -> bool:
    said, asked = _last_words(route, working), _SAID.get(working.question.sign[0])
    has_sign = asked is not None and is_zero(working.question.goal) and not said.isdisjoint(_SAID.values())
    return "denial" in said or (has_sign and asked not in said)


def _claim(start: t.Node, working: Working) -> t.Statement:
    goal = working.question.goal
    if isinstance(start, t.Term) and isinstance(goal, t.Term):
        return linked(start, working.question.sign, goal)
    return t.Implies(cast(t.Statement, start), cast(t.Statement, goal))


def _in_words(route: Route, working: Working) -> WrittenLine | None:
    """The line after which the words draw the conclusion, if only that is left to do."""
    question, matcher = working.question, working.matcher
    for aside in route.asides:
        is_result = matcher.is_goal(aside.form) or matcher.is_as_good_as_goal(aside.form)
        if aside.after == len(route.hops) > 0 and is_result and working.holds(aside.line.readings[0]):
            return aside.line
    placed = [hop for hop in route.hops if hop.track == "right" and hop.to is not None]
    if not placed:
        return None
    remarks = _last_words(route, working)
    is_last_milestone = matcher.goal > 0 and matcher.likeness(route.last_node, matcher.goal - 1) >= NEAR
    if is_zero(question.goal) and question.sign[0] in "<>":
        is_at_it = is_last_milestone and matcher.place(route.last_node) == matcher.goal - 1
        is_evident = is_at_it or _has_square(route.last_node)
        is_said = _SAID[question.sign[0]] in remarks
        return placed[-1].line if is_evident and is_said and not matcher.is_start(route.last_node) else None
    if isinstance(question.goal, t.Proportional):
        is_said = "proportional" in remarks and is_last_milestone
        return placed[-1].line if is_said or _is_multiple(route.last_node, working) else None
    return None


def _last_words(route: Route, working: Working) -> set[str]:
    """What is said from the route's last line on."""
    placed = route.tracked_lines
    last = max((at for at, line in enumerate(working.lines) if line in placed), default=len(working.lines))
    return {remark for line in working.lines[last:] for remark in line.remarks}


def _has_square(node: t.Node) -> bool:
    return any(isinstance(part, t.Pow) and part.exponent == t.as_term(2) for part in t.walk(node))


def _is_multiple(statement: t.Node, working: Working) -> bool:
    """Whether it is u = cv, where the goal is u ∝ v."""
    goal, key = working.question.goal, working.matcher.key
    if not isinstance(statement, t.Relation) or statement.left != goal.children[0]:
        return False
    factors = (
        working.matcher.written_out(statement.right).children if isinstance(statement.right, t.Mul) else ()
    )
    rest = tuple(each for each in factors if isinstance(each, t.Term) and not each.is_scalar)
    return bool(rest) and key(t.Mul(rest)) == key(goal.children[1])


class _StatedValue(NamedTuple):
    role: object
    """The name that was asked for, or "slope" or "intercept"."""
    hop: Hop


def _values_found(route: Route, working: Working) -> Iterator[_StatedValue]:
    """Values other than the rubric's are right too if, together, they make the goal equal to the start."""
    question = working.question
    stated = {
        name: line
        for line in working.lines
        for name in question.find
        if line.left is not None and line.right is not None and line.position != "continues"
        if name in (line.left, *line.left.children[:1] * isinstance(line.left, t.Apply))
    }
    own = {name: line.right for name, line in stated.items() if isinstance(name, t.Var) and line.right}
    is_shaped = all(value.shape == name.shape for name, value in own.items() if isinstance(name, t.Var))
    goal = t.substitute(question.goal, own) if own and is_shaped else None
    do_as_well = (
        isinstance(goal, t.Term) and isinstance(route.first, t.Term) and working.agree(route.first, goal)
    )
    for name, line in stated.items():
        hop = working.as_written(line)
        if hop.state != "unknown":
            yield _StatedValue(name, replace(hop, state="sound") if do_as_well and name in own else hop)


class _Coefficient(NamedTuple):
    role: str
    ours: t.Term
    theirs: t.Term


def _coefficients(route: Route, working: Working) -> Iterator[_StatedValue]:
    """The names that a student defines and no link uses, where they are like a slope or an intercept."""
    matcher = working.matcher
    used = {name for node in route.known_nodes for name in t.free_names(node)}
    used = {name for each in used for name in t.underlying_names(each, t.definitions(working.definitions))}
    for line in working.lines:
        if line.definition is None or not isinstance(name := line.definition.name, t.Var) or name in used:
            continue
        value = matcher.unfolded(name)
        assert isinstance(value, t.Term)
        tries = [
            _Coefficient(role, ours, theirs)
            for role, ours, x in _linear_parts(working)
            for theirs in _times(value, x)
        ]
        right = (c for c in tries if any(working.holds(t.equal(s, c.ours)) for s in (c.theirs, -c.theirs)))
        alike = (c for c in tries if matcher.between(regrouped(c.theirs), c.ours) >= NEAR)
        if found := next(right, None):
            yield _StatedValue(found.role, working.as_written(line))
        elif found := next(alike, None):
            yield _StatedValue(found.role, working.hop(line, name, [t.equal(found.theirs, found.ours)]))


def _linear_parts(working: Working) -> list[tuple[str, t.Term, t.Var | None]]:
    """For a sum in the goal that is linear in x: the terms with x, and those without."""
    goal = regrouped(working.matcher.unfolded(working.question.goal))
    whole = next((part for part in t.walk(goal) if isinstance(part, t.Add) and len(part.terms) > 2), None)
    names = [name for name in t.free_names(goal) if isinstance(name, t.Var) and name.name in ("x", "X")]
    if whole is None or not names or not whole.is_scalar:
        return []
    moving = tuple(each for each in whole.terms if names[0] in t.free_names(each))
    fixed = tuple(each for each in whole.terms if each not in moving)
    return [("slope", t.Add(moving), names[0]), ("intercept", t.Add(fixed), None)] if moving and fixed else []


def _times(value: t.Term, x: t.Var | None) -> list[t.Term]:
    products = [value] if x is None else [value.T * x, value * x]
    return [each for each in products if each.misfit is None and each.is_scalar]


def _final_expressions(route: Route, working: Working) -> Iterator[_StatedValue]:
    """Expressions after the goal that are given as the result: "the answer is ...", "w'x + b, with ..."."""
    start, matcher = route.first, working.matcher
    ends = [hop.line for hop in route.hops if hop.track == "right" and matcher.is_goal(hop.to)]
    if not ends or ends[0] not in working.lines or not isinstance(start, t.Term):
        return
    goal = matcher.essential(working.question.goal)
    assert isinstance(goal, t.Term)
    own = {definition.name for definition in working.definitions}
    wholes = [part for part in t.walk(matcher.unfolded(working.question.goal)) if isinstance(part, t.Add)]
    for line in working.lines[working.lines.index(ends[0]) :]:
        if line.left is None or line in route.lines:
            continue
        if line.definition is not None and line is working.lines[-1] and _is_discriminant(line, working):
            yield _StatedValue(None, working.hop(line, line.right, [t.equal(goal, line.definition.value)]))
        if line.position != "alone":
            continue
        is_template = len(own.intersection(t.free_names(line.left))) > 1
        is_final = (is_template or line.stance == "result") and line.left.shape == start.shape
        if is_final and not any(working.agree(w, side) for w in wholes for side in (line.left, -line.left)):
            yield _StatedValue(None, working.hop(line, line.left, [t.equal(start, line.left)]))


def _is_discriminant(line: WrittenLine, working: Working) -> bool:
    """Whether it is put forward as the function to maximise."""
    up_to, matcher = working.question.up_to, working.matcher
    if up_to is None or line.stance != "claimed" or line.right is None:
        return False
    is_alike = matcher.likeness(line.right, matcher.goal) >= AKIN
    return is_alike and matcher.names(line.right).issuperset(up_to.varying)
