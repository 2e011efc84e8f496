"""Equations stacked under others, and chains that are taken up again."""

from __future__ import annotations

from dataclasses import replace

from stepcheck.reading.steps import claims
from stepcheck.reading.steps.environment import quantities
from stepcheck.reading.steps.instantiation import Problem
from stepcheck.reading.steps.links import EQUALS, STIPULATING, Link
from stepcheck.reading.steps.readings import examine
from stepcheck.reading.steps.sides import is_balanced, is_pinned
from stepcheck.reading.steps.state import NO_IDENTITY, State
from stepcheck.reading.steps.statements import names_in
from stepcheck.reading.steps.suspicion import is_small_slip, weigh
from stepcheck.reading.steps.trials import Trial
from stepcheck.results.judgement import Verdict


def from_above(state: State, link: Link, trial: Trial) -> Trial | None:
    """A stacked row as a consequence of the row above. None if it is not to be read as one."""
    thread, environment = link.thread, state.environment
    premise = state.premise(thread.above) if thread.above and not link.is_goal else []
    if not premise or trial.problem is None or trial.verdict is Verdict.ILL_FORMED:
        return None
    last = premise[-1]
    above = state.trials.get(last)
    if above is None or (last.left, last.right) == (link.left, link.right):
        return None
    if last.clause.prefix is not None and not thread.is_stacked:
        return None
    is_closed = last.is_trailing or (last.is_case and link.paragraph > last.paragraph + last.formula.display)
    if is_closed and not thread.is_stacked:
        return None
    if last.in_arrow and last.formula is not link.formula and last not in state.kept:
        # What an arrow concludes is not asserted, unless its premise is.
        return None
    is_in_a_run = (
        thread.is_stacked and last.formula is link.formula and not is_balanced(environment, trial.problem)
    )
    is_sound = above.verdict in (Verdict.PROVED, Verdict.ASSUMED)
    if not is_sound and not (is_in_a_run and (last.thread.is_stacked or not above.verdict.is_wrong)):
        return None
    drawn = examine(environment, claims.implication(environment, "implies", premise, [link]))
    if drawn.holds:
        return drawn
    if not thread.is_stacked or drawn.verdict is not Verdict.REFUTED or drawn.problem is None:
        return None
    sides = (side for each in premise for side in (each.left, each.right) if side)
    earlier = {key for side in sides for key in names_in(environment, side)}
    subject = state.taker.definable(link, link.left, link.right)
    is_new = subject is not None and not claims.is_among(environment, subject.symbol, premise)
    if is_new or not earlier & trial.problem.sheet.symbols.keys():
        return None
    is_begun = last.thread.is_stacked and above.verdict is Verdict.PROVED
    is_settled = is_pinned(environment, drawn.problem) and not link.cues & STIPULATING
    if (
        is_begun
        or is_settled
        or subject is not None
        or _goes_on_after_a_slip(state, link, premise, drawn.problem)
    ):
        return weigh(environment, drawn)
    return None


def _goes_on_after_a_slip(state: State, link: Link, premise: list[Link], problem: Problem) -> bool:
    """A second row may be a second condition. It is not, if it nearly follows and a third row is derived."""
    below = link.thread.below
    if below is None or not below.is_stacked or not is_small_slip(state.environment, problem):
        return False
    return _follows(state, link, below.links[0]) or _follows(state, premise[-1], below.links[0])


def is_built_on(state: State, link: Link, trial: Trial) -> bool:
    """Whether the row below is derived from this one, which makes this one a condition."""
    below, environment, problem = link.thread.below, state.environment, trial.problem
    if below is None or not below.links or len(link.thread.links) > 1:
        return False
    row = below.links[0]
    if (row.left, row.right) == (link.left, link.right) and below.below and below.below.links:
        row = below.below.links[0]
    if (row.left, row.right) == (link.left, link.right):
        return False
    if row.in_arrow:
        return problem is None or not is_balanced(environment, problem) or _follows(state, link, row)
    alone = examine(environment, claims.claim_of(row)) if problem else None
    if problem is None or alone is None or alone.holds or alone.problem is None:
        return False
    ours, theirs = (
        quantities(environment.underlying(each.sheet.symbols).values()) for each in (problem, alone.problem)
    )
    is_open = not is_balanced(environment, problem) and not is_balanced(environment, alone.problem)
    is_alike = theirs <= ours and len(theirs) > 1 and row.formula is link.formula
    return (is_open and is_alike) or _follows(state, link, row)


def _follows(state: State, link: Link, row: Link) -> bool:
    return examine(state.environment, claims.implication(state.environment, "implies", [link], [row])).holds


def continued(state: State, link: Link) -> Trial | None:
    """A chain that is taken up again by repeating its head goes on from its last side."""
    last = state.reached.get(link.left) if link.left is not None and link.sign in EQUALS else None
    if (
        last is None
        or last.right == link.right
        or link.is_goal
        or (last in state.defining and not last.previous)
    ):
        return None
    trial = examine(
        state.environment, replace(claims.between(link, last.right, link.right), uses_provisional=True)
    )
    trial = weigh(state.environment, trial, unless_a_slip=NO_IDENTITY)
    if not (trial.holds or trial.verdict is Verdict.REFUTED):
        return None
    trial.notes.append(f"read as going on from the last side on line {last.right.span.line}")
    return trial
