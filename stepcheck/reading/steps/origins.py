"""Where an equation may have come from. Each origin makes a claim: that the equation follows from it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from stepcheck.reading.elaborate.conventions import OBJECTIVES
from stepcheck.reading.elaborate.names import bare, factors_of, lone, split
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.prose.context import Cue, Remark
from stepcheck.reading.steps import claims
from stepcheck.reading.steps.environment import quantities
from stepcheck.reading.steps.history import History, is_drawn
from stepcheck.reading.steps.links import EQUALS, Link, Objective, Thread
from stepcheck.reading.steps.patterns import (
    is_derivative,
    is_literal,
    is_moment,
    is_worked_out,
    is_zero,
    objective_of,
    without_estimate_marks,
)
from stepcheck.reading.steps.relevant_assumptions import Claim
from stepcheck.reading.steps.statements import ZERO, names_in
from stepcheck.results.judgement import Verdict

_PARAGRAPHS_BACK = 6
_STATEMENTS_BACK = 3
_MOST_BESIDE = 2
_MOST_CITED = 3
_ONE_ROOT = "read as one solution of the equation before it"


class Antecedent(NamedTuple):
    claim: Claim
    is_announced: bool  # the layout or the words say that the equation comes from here


def origins(history: History, link: Link) -> Iterator[Antecedent]:
    """For the link that opens a chain, the likeliest first."""
    for find in (_row_above, _cited_lines, _stationary_point, _earlier_chain, _operation):
        yield from find(history, link)


def _row_above(history: History, link: Link) -> Iterator[Antecedent]:
    thread, environment = link.thread, history.environment
    premise = history.premise(thread.above) if thread.above and not link.is_goal else []
    is_turned_round = not (premise or link.is_goal) and _turns_a_definition_round(history, link)
    premise = thread.above.links[-1:] if thread.above and is_turned_round else premise
    if not premise or is_worked_out(premise[-1]) or not _can_be_built_on(history, premise[-1], link):
        return
    if {r"\sim", r"\propto"} & {each.sign for each in (link, *premise)}:
        return  # a law or a proportion is no equation to rearrange
    if (
        link.sign in EQUALS
        and link.left
        and split(link.left)
        and all(each.sign in ("<", ">") for each in premise)
    ):
        return  # a range gives no name its value
    if _gives_a_moment(premise[-1]) and link.left and any(map(is_moment, tree.walk(link.left))):
        return  # it is in force, and says too little of other moments to be their origin
    names = claims.names_of(environment, link)
    premise = [*_beside(history, thread.above, link), *premise]
    if any(claims.is_among(environment, symbol, premise) for symbol in names.values()):
        claim = claims.implication(environment, "implies", premise, [link])
        if Remark.SOLUTION in link.remarks and Cue.PASSING in link.cues:
            claim = replace(claims.implication(environment, "implies", [link], premise), note=_ONE_ROOT)
        is_in_a_run = history.verdict(premise[-1]) is not Verdict.ASSUMED or not link.is_stipulated
        is_announced = (thread.is_stacked and is_in_a_run) or Cue.CONSEQUENCE in link.cues
        is_announced |= is_turned_round
        if is_announced or all(
            claims.is_among(environment, names[key], premise) for key in quantities(names.values())
        ):
            yield Antecedent(claim, is_announced)


def _gives_a_moment(link: Link) -> bool:
    return is_moment(link.thread.head) and not any(map(is_moment, tree.walk(link.right)))


def _turns_a_definition_round(history: History, link: Link) -> bool:
    """As x = μ + σz does after z = (x - μ)/σ: it gives one of that definition's names in the others."""
    above = link.thread.above.links if link.thread.above else []
    if len(above) != 1 or above[0] not in history.defining or link.is_stipulated or link.left is None:
        return False
    is_among = lone(link.left) and without_estimate_marks(link.left) in tree.walk(above[0].right)
    return (
        bool(is_among) and link.sign == "=" and any(part == above[0].left for part in tree.walk(link.right))
    )


def _cited_lines(history: History, link: Link) -> Iterator[Antecedent]:
    """As in "adding (1) and (2) leaves". A line alone that is restated does not follow from itself."""
    threads = link.thread.cited[-_MOST_CITED:] if link.sign in EQUALS and not link.is_goal else ()
    premise = [each for thread in threads for each in history.premise(thread)[-1:]]
    premise = [each for each in premise if each.sign in EQUALS and _can_be_built_on(history, each, link)]
    names = claims.names_of(history.environment, link) if premise and not link.is_stipulated else {}
    keys = quantities(names.values())
    if keys and all(claims.is_among(history.environment, names[key], premise) for key in keys):
        lines = " and ".join(str(each.relation.span.line) for each in premise)
        claim = claims.implication(history.environment, "implies", premise, [link])
        yield Antecedent(
            replace(claim, cites=(), note=f"read as following from line {lines}"), len(premise) > 1
        )


def _beside(history: History, thread: Thread | None, link: Link) -> list[Link]:
    """The equations that are listed with the row above, as the others of a system."""
    found: list[Link] = []
    while thread and (thread := thread.beside) and len(found) < _MOST_BESIDE:
        last = history.premise(thread)[-1:]
        found += [each for each in last if each.sign in EQUALS and _can_be_built_on(history, each, link)]
    return [each for each in found if Cue.PASSING not in each.cues and not is_worked_out(each)]


def _can_be_built_on(history: History, above: Link, link: Link) -> bool:
    attempt = history.attempts.get(above)
    if attempt is None or above.is_goal or (above.left, above.right) == (link.left, link.right):
        return False
    if Cue.DENIED in above.cues or Cue.MENTIONED in above.cues:
        return False
    # What rests on a false identity is false too, and is not excused by following from it.
    if not is_drawn(attempt) and (attempt.verdict.is_wrong or history.is_suspect(above)):
        return False
    is_closed = above.is_trailing or (
        above.is_case and link.paragraph > above.paragraph + above.formula.display
    )
    # What an arrow concludes is not asserted, unless its premise is.
    if above.in_arrow and above.formula is not link.formula and above not in history.asserted:
        return False
    return link.thread.is_stacked or not (is_closed or above.clause.prefix is not None)


def _stationary_point(history: History, link: Link) -> Iterator[Antecedent]:
    """The equation may solve a first-order condition: one that is written, or that of the objective."""
    if link.sign not in EQUALS or link.left is None or is_derivative(link.left):
        return
    if objective_of(link.right, link.paragraph):
        return  # an arg min names the solution, and does not work it out
    name = split(link.left)
    is_estimate = name is not None and without_estimate_marks(link.left) != link.left
    is_solution = Remark.SOLUTION in link.remarks and not link.is_stipulated
    is_solution &= is_estimate or (name is not None and not is_literal(link.right))
    is_said, is_free = Remark.STATIONARY in link.remarks or is_solution, Remark.BOUNDED not in link.remarks
    is_next = link.is_derived and any(link.statement - each.statement <= 2 for each in history.stationary)
    is_a_slope = is_zero(link.right) and any(link.statement - each.statement <= 2 for each in history.slopes)
    if not (is_said or is_estimate or is_next or is_a_slope):
        return
    environment = history.environment
    names = claims.names_of(environment, link).values()

    def follows_from(premise: Sequence[Link], note: str, applies: bool = True) -> Iterator[Antecedent]:
        if premise and any(claims.is_among(environment, symbol, premise) for symbol in names):
            claim = claims.implication(environment, "implies", premise, [link])
            yield Antecedent(replace(claim, note=note, uses_goals=False), (is_said or is_next) and applies)

    written = [each for each in history.stationary if _is_recent(each.paragraph, link)]
    for premise in dict.fromkeys([tuple(written[-1:]), tuple(written), *((each,) for each in written)]):
        yield from follows_from(premise, "read as solving the first-order conditions above")
    for slope in reversed([each for each in history.slopes if _is_recent(each.paragraph, link)][-2:]):
        note = f"read as solving for where the derivative on line {slope.relation.span.line} is zero"
        yield from follows_from([_set_to_zero(slope, slope.right)], note, is_free)
    for objective in reversed([each for each in history.objectives if _is_recent(each.paragraph, link)]):
        if unknown := _unknown(history, objective, link):
            objective = _in_logarithms(objective, unknown)
            note = f"read as a stationary point of the objective on line {objective.formula.span.line}"
            yield from follows_from([_set_to_zero(link, _gradient(objective, unknown))], note, is_free)
            yield from _local_optimum(history, link, objective, unknown)
            return


def _in_logarithms(objective: Objective, unknown: tree.Expr) -> Objective:
    """A likelihood such as θˣ(1 - θ)ⁿ has flat points where it is 0, which its logarithm lacks."""
    factors = factors_of(objective.formula)
    bases = (
        each.base
        for each in factors
        if isinstance(each, tree.Scripted) and each.sup and not is_literal(each.sup)
    )
    if len(factors) == 1 or not any(unknown in tree.walk(base) for base in bases):
        return objective
    return replace(objective, formula=_applied(tree.Operator("log", span=unknown.span), objective))


def _local_optimum(
    history: History, link: Link, objective: Objective, unknown: tree.Expr
) -> Iterator[Antecedent]:
    """One of several stationary points is right if the objective curves there as the words say."""
    kinds = link.remarks & {Remark.MINIMUM, Remark.MAXIMUM}
    if len(kinds) == 1 and link.left and split(link.left):
        slope, sign = _gradient(objective, unknown), ">" if Remark.MINIMUM in kinds else "<"
        bend = _set_to_zero(link, _gradient(replace(objective, formula=slope), unknown))
        tests = [_set_to_zero(link, slope), replace(bend, relation=replace(link.relation, sign=sign))]
        note = f"read as a local {next(iter(kinds)).name.lower()} of the objective on line {slope.span.line}"
        claim = claims.implication(history.environment, "implied by", tests, [link])
        yield Antecedent(replace(claim, note=note), False)


def _is_recent(paragraph: int, link: Link) -> bool:
    return link.paragraph - paragraph <= _PARAGRAPHS_BACK


def _set_to_zero(like: Link, slope: tree.Expr) -> Link:
    return replace(like, left=slope, right=ZERO, previous=None)


def _unknown(history: History, objective: Objective, link: Link) -> tree.Expr | None:
    """The variable that the link solves for, or else the objective's only one."""
    assert link.left is not None
    unknown = without_estimate_marks(link.left) if split(link.left) else None
    if unknown is None and len(objective.variables) == 1:
        unknown = objective.variables[0]
    ours = names_in(history.environment, unknown).keys() if unknown else set()
    return unknown if ours and ours <= names_in(history.environment, objective.formula).keys() else None


def _earlier_chain(history: History, link: Link) -> Iterator[Antecedent]:
    """A chain that is taken up again by repeating its head goes on from its last side."""
    if link.left is None or link.sign not in EQUALS:
        return
    heads = [link.left, without_estimate_marks(link.left)] if link.is_goal else [link.left]
    last = next(filter(None, map(history.reached.get, heads)), None)
    if last is None or (last in history.defining and not last.previous and not link.is_goal):
        return
    attempts = [history.attempts[each] for each in (*last.earlier, last) if each in history.attempts]
    used = (fact for each in attempts if each.holds and each.problem for fact in each.problem.facts)
    if not link.is_goal and (
        last.is_case or last.is_trailing or not all(map(history.environment.is_in_force, used))
    ):
        return
    is_established = all(
        history.verdict(each) in (Verdict.PROVED, Verdict.ASSUMED) for each in (*last.earlier, last)
    )
    if is_established or (last.right != link.right and not link.is_goal):
        note = f"read as going on from the last side on line {last.right.span.line}"
        claim = replace(claims.between(link, last.right, link.right), uses_goals=True, note=note)
        # Further on, or under an "if", the same head may be worked out for another case.
        is_next = link.paragraph <= last.paragraph + 1 and link.statement <= last.statement + _STATEMENTS_BACK
        yield Antecedent(
            claim, link.is_goal or (link.is_derived and is_next and Cue.FLEETING not in link.cues)
        )


def _operation(history: History, link: Link) -> Iterator[Antecedent]:
    """After "taking logarithms" or "differentiating", a new name is that of the function above."""
    if link.left is None or link.sign not in EQUALS or is_derivative(link.left):
        return
    recent = [each for each in reversed(history.objectives) if each.name and _is_recent(each.paragraph, link)]
    ours, is_negated = _letter(link.left), Remark.NEGATED in link.remarks
    likelihood = next((each for each in recent if _letter(each.name) == "L"), None)
    is_said = is_negated or Remark.LOGARITHM in link.remarks
    is_a_logarithm = (is_said and ours and (not lone(link.left) or ours in OBJECTIVES)) or (
        ours in ("l", r"\ell") and link.is_derived
    )
    if likelihood and is_a_logarithm and link.left != likelihood.name:
        value = _applied(tree.Operator("log", span=likelihood.formula.span), likelihood)
        value = tree.Sum(("-",), (value,), span=value.span) if is_negated else value
        note = f"read as the logarithm of the likelihood on line {value.span.line}"
        claim = replace(claims.between(link, value, link.right), note=note)
        yield Antecedent(claim, is_said)
    elif Remark.DERIVATIVE in link.remarks and recent and len(recent[0].variables) == 1:
        function, *arguments = factors_of(link.left)
        is_alike = [getattr(each, "items", ()) for each in arguments] in ([], [recent[0].variables])
        if is_alike and lone(function) and ours not in map(_letter, (recent[0].name, *recent[0].variables)):
            value = _gradient(recent[0], recent[0].variables[0])
            note = f"read as the derivative of the function on line {value.span.line}"
            is_next = link.paragraph <= recent[0].paragraph + 1 and Remark.INEXACT not in link.remarks
            yield Antecedent(replace(claims.between(link, value, link.right), note=note), is_next)


def _applied(operator: tree.Expr, objective: Objective) -> tree.Expr:
    span = objective.formula.span
    return tree.Product((operator, tree.Group("(", (objective.formula,), span=span)), span=span)


def _gradient(objective: Objective, variable: tree.Expr) -> tree.Expr:
    span = objective.formula.span
    return _applied(tree.Scripted(tree.Operator("nabla", span=span), variable, span=span), objective)


def _letter(side: tree.Expr | None) -> str:
    return getattr(bare(factors_of(side)[0]), "text", "") if side else ""
