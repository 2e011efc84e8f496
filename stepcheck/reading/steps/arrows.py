"""The verdict on an implication, and what stays in force after it."""

from __future__ import annotations

from dataclasses import replace

from stepcheck.reading.elaborate.constraints import NotRead
from stepcheck.reading.prose.context import Cue
from stepcheck.reading.steps import claims
from stepcheck.reading.steps.environment import Assumption, Role
from stepcheck.reading.steps.links import Arrow, Link
from stepcheck.reading.steps.patterns import sets_to_zero
from stepcheck.reading.steps.readings import examine
from stepcheck.reading.steps.state import CITED, DENIED, State
from stepcheck.reading.steps.suspicion import weigh
from stepcheck.reading.steps.trials import Trial
from stepcheck.results.judgement import Verdict


def decide_arrow(state: State, arrow: Arrow) -> Trial:
    environment, taker, first = state.environment, state.taker, arrow.conclusion[0]
    is_forward = arrow.connective.kind in ("implies", "therefore")
    is_aside = Cue.CITED in first.cues or first.is_goal or arrow.premise[0].is_case
    is_lasting = not is_aside and (first.formula.display or Cue.CONDITION in first.cues)
    threads = dict.fromkeys(link.thread for link in arrow.premise)
    premise = [link for thread in threads for link in state.premise(thread) if link in arrow.premise]
    if not is_forward:
        premise = premise or arrow.premise[-1:]
    supposed: list[Assumption] = []
    conclusion = list(arrow.conclusion)
    for link in [link for link in premise if is_forward and link.sign == r"\sim" and link.left]:
        supposed += taker.laws(link)
        premise.remove(link)
    subject = taker.definable(first, first.left, first.right) if is_forward else None
    is_free = subject is not None and subject.symbol.key not in environment.lexicon.declared
    is_new = (
        subject
        and (is_free or is_aside or len(conclusion) > 1)
        and not claims.is_among(environment, subject.symbol, arrow.premise)
    )
    if subject and is_new and first.left and (is_aside or not taker.has_value(subject.symbol)):
        if not is_aside and not environment.is_constrained(subject.symbol.key):
            trial = state.define(first, first.left, first.right)
            if len(conclusion) == 1 or trial.verdict.is_wrong:
                return _noted(state, arrow, trial)
            del conclusion[0]
        elif is_aside and len(conclusion) > 1:
            del conclusion[0]
    if premise:
        claim = claims.implication(environment, arrow.connective.kind, premise, conclusion)
    else:
        claim = claims.together(conclusion)
    claim = replace(claim, supposed=supposed)
    trial = state.tried(claim, conclusion[-1])
    if is_forward and len(premise) > 1 and not trial.holds and trial.verdict is not Verdict.ILL_FORMED:
        # In f'(x) = … = 0 ⇒ x = …, the last equation is the one that is solved.
        solved = examine(
            environment,
            replace(claims.implication(environment, "implies", premise[-1:], conclusion), supposed=supposed),
        )
        trial = solved if solved.holds and not premise[-1].is_alternative else trial
    if Cue.CITED in first.cues and not trial.holds:
        local = state.local(claim)
        return _noted(state, arrow, local if local.verdict is Verdict.PROVED else local.as_assumed(CITED))
    if trial.verdict is Verdict.REFUTED and Cue.DENIED in first.cues:
        trial = trial.as_assumed(DENIED)
    trial = _noted(state, arrow, weigh(environment, trial))
    if is_lasting and not any(link.is_alternative for link in (*arrow.premise, *arrow.conclusion)):
        _carry_on(state, arrow, trial)
    return trial


def _noted(state: State, arrow: Arrow, trial: Trial) -> Trial:
    for link in arrow.conclusion:
        state.note(link, trial)
    return trial


def _carry_on(state: State, arrow: Arrow, trial: Trial) -> None:
    """The start of a derivation is its condition, and what is soundly drawn from it may be used later."""
    taker = state.taker
    start: list[Link] = [link for link in arrow.premise if link not in state.trials]
    is_supposed = (
        Cue.CONDITION in arrow.premise[0].cues
        or arrow.premise[0].clause.row != arrow.conclusion[0].clause.row
    )
    is_supposed |= any(sets_to_zero(link) for link in start)
    for link in start:
        try:
            taker.condition(link, Role.CONDITION if is_supposed else Role.DOUBTFUL)
        except NotRead:
            continue
    for link in arrow.conclusion:
        if trial.verdict is Verdict.PROVED and (is_supposed or not start):
            state.keep(link, trial)
        elif (
            trial.verdict is Verdict.UNCHECKED
            and link.left
            and (subject := taker.definable(link, link.left, link.right))
            and not taker.has_value(subject.symbol)
        ):
            taker.define(link, link.left, link.right)
        elif not trial.verdict.is_wrong:
            taker.condition(link, Role.DOUBTFUL)
