"""The inner links of a chain, which are identities under what is in force unless they name or suppose."""

from __future__ import annotations

from stepcheck.reading.elaborate.elaboration import Subject
from stepcheck.reading.elaborate.symbols import Sort
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.prose.context import Cue
from stepcheck.reading.steps import claims
from stepcheck.reading.steps.links import EQUALS, STIPULATING, Link
from stepcheck.reading.steps.patterns import sets_to_zero
from stepcheck.reading.steps.sides import is_balanced
from stepcheck.reading.steps.state import DENIED, State
from stepcheck.reading.steps.statements import names_in
from stepcheck.reading.steps.suspicion import weigh
from stepcheck.reading.steps.trials import Trial
from stepcheck.reading.steps.up_to_constants import is_within_rounding
from stepcheck.results.judgement import Verdict


def decide_inner(state: State, link: Link) -> Trial:
    if link.left is not None and state.names_a_new_value(link):
        return state.define(link, link.right, link.left)
    is_second = link.previous in state.defining and link.previous is link.thread.links[0]
    subject = state.taker.definable(link, link.left, link.right) if is_second else None
    if subject and link.left and not state.is_tied(link, subject):
        return state.define(link, link.left, link.right)
    trial = state.tried(claims.claim_of(link), link)
    completes = _completes_a_definition(state, link)
    if not trial.holds and trial.verdict is not Verdict.ILL_FORMED:
        if _is_supposed(state, link, trial):
            trial = state.suppose(link, trial)
        elif Cue.DENIED in link.cues:
            trial = trial.as_assumed(DENIED)
        elif _carries_rounded_numbers(state, link, trial):
            trial = trial.as_unchecked("it is right if the numbers on its left are rounded too")
        else:
            trial = state.doubt(link, weigh(state.environment, trial))
    if link.thread.head is not None and (completes or _advances(state, link, trial)):
        state.taker.define(link, link.thread.head, link.right)
    return trial


def _is_supposed(state: State, link: Link, trial: Trial) -> bool:
    is_named = "say" in link.clause.after and link.right is link.clause.chain.sides[-1]
    if link.relation.note == "!" or is_named or sets_to_zero(link):
        return True
    problem = trial.problem
    if problem is None or link.previous is None or is_balanced(state.environment, problem):
        return False
    before = state.trials.get(link.previous) if link.previous not in state.defining else None
    if link.cues & STIPULATING and before is not None and before.verdict is Verdict.ASSUMED:
        return True
    return link is link.thread.links[-1] and bool(link.cues & {Cue.CONDITION, Cue.DEFINITION})


def _carries_rounded_numbers(state: State, link: Link, trial: Trial) -> bool:
    before = state.trials.get(link.previous) if link.previous else None
    is_inexact = before is not None and before.verdict in (Verdict.SUPPORTED, Verdict.UNCHECKED)
    return is_inexact and trial.problem is not None and is_within_rounding(trial.problem.claim)


def _defined_by_the_chain(state: State, link: Link) -> Subject | None:
    if link.thread.links[0] not in state.defining or link.sign not in EQUALS:
        return None
    subject = state.taker.definable(link, link.thread.head, link.right)
    return subject if subject and all(each.sign in EQUALS for each in link.earlier) else None


def _completes_a_definition(state: State, link: Link) -> bool:
    """In RSS(β) = ε'ε = (y - Xβ)'(y - Xβ), only the last side shows the function."""
    subject = _defined_by_the_chain(state, link)
    if subject is None or subject.symbol.key in state.environment.lexicon.defined:
        return False
    return not subject.parameters or bool(
        names_in(state.environment, link.right).keys() & set(subject.parameters)
    )


def _advances(state: State, link: Link, trial: Trial) -> bool:
    """A defined name takes the chain's last form, if that is free of a mean or of an unknown function.

    It does so even if the link is not established, since the author goes on from that form.
    """
    if link is not link.thread.links[-1] or trial.problem is None:
        return False
    subject = _defined_by_the_chain(state, link)
    if subject is None or any(map(state.is_wrong, link.earlier)) or trial.verdict.is_wrong:
        return False
    is_sound = all(state.trials[each].verdict is Verdict.PROVED for each in link.earlier[1:])
    if is_sound and trial.verdict is Verdict.PROVED:
        return subject.symbol.sort is Sort.FUNCTION and bool(trial.problem.sheet.measures)
    return _is_known(state, link.right, link) and not _is_known(state, link.thread.links[0].right, link)


def _is_known(state: State, side: tree.Expr, link: Link) -> bool:
    environment = state.environment
    names = environment.underlying(names_in(environment, side, link.ranges)).values()
    told = environment.lexicon.defined | environment.lexicon.declared.keys()
    return all(each.sort is not Sort.FUNCTION or each.key in told for each in names)
