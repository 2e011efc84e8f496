"""A theorem's statement: a goal, never a premise. It is checked last, with the definitions of its proof."""

from __future__ import annotations

from dataclasses import replace

from stepcheck.reading.steps import claims
from stepcheck.reading.steps.environment import Role
from stepcheck.reading.steps.links import Link
from stepcheck.reading.steps.openings import looks_like_an_identity
from stepcheck.reading.steps.sides import is_pinned
from stepcheck.reading.steps.state import NO_IDENTITY, State
from stepcheck.reading.steps.suspicion import weigh
from stepcheck.reading.steps.trials import Trial
from stepcheck.results.judgement import Verdict


def is_stipulation(state: State, link: Link) -> bool:
    """Whether the statement gives a value or a law to a name that has none."""
    subject = state.taker.subject(link, link.left) if link.previous is None else None
    if subject is None or not subject.is_general:
        return False
    old = state.environment.get(subject.symbol.key, Role.DEFINITION)
    if state.taker.has_value(subject.symbol) and (
        old is None or state.environment.is_fresh(old) or link.sign == r"\sim"
    ):
        return False
    if link.sign == r"\sim":
        return state.environment.get(subject.symbol.key, Role.LAW) is None
    return state.taker.definable(link, link.left, link.right) is not None


def decide_goal(state: State, link: Link, was_stipulated: bool) -> Trial | None:
    """None if the statement only gave a name its value or its law."""
    environment = state.environment
    if was_stipulated and not _has_a_value_of_its_own(state, link):
        return None
    claim = replace(claims.claim_of(link), uses_conditions=False)
    trial = state.tried(claim, link)
    if trial.verdict is not Verdict.PROVED and trial.bearing:
        stated = [fact for fact in trial.bearing.near + trial.bearing.far if fact.in_theorem]
        trial = state.tried(replace(claim, supposed=stated), link) if stated else trial
    if trial.problem is None or trial.verdict is not Verdict.REFUTED or is_pinned(environment, trial.problem):
        return weigh(environment, trial)
    if bearing := trial.bearing:
        others = [fact for fact in bearing.doubtful if fact.span != link.relation.span]
        bearing.doubtful[:] = [*bearing.near, *bearing.far, *others]
    if link.previous or was_stipulated or looks_like_an_identity(environment, link, trial.problem):
        return weigh(environment, trial, unless_a_slip=NO_IDENTITY)
    return trial.as_unchecked("it does not follow from the givens that were found")


def _has_a_value_of_its_own(state: State, link: Link) -> bool:
    """Whether the proof has defined the name otherwise than by repeating the statement."""
    subject = state.taker.subject(link, link.left)
    own = state.environment.get(subject.symbol.key, Role.DEFINITION) if subject else None
    if own is None or own.span == link.relation.span:
        return False
    return state.definitions.get((link.left, link.right), link) is link
