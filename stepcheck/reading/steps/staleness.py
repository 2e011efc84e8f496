"""A long text gives its letters new values and shapes without saying so. Old ones accuse nobody."""

from __future__ import annotations

from stepcheck.reading.elaborate.names import split
from stepcheck.reading.prose.context import Cue
from stepcheck.reading.steps.environment import Assumption, Environment, Role
from stepcheck.reading.steps.links import EQUALS, Link
from stepcheck.reading.steps.state import State
from stepcheck.reading.steps.statements import names_in
from stepcheck.reading.steps.trials import Trial
from stepcheck.results.judgement import Verdict

_PARAGRAPHS_IN_MIND = 8
_DRAWING = frozenset({Cue.CONSEQUENCE, Cue.GIVEN_BY})


def unless_out_of_date(state: State, link: Link, trial: Trial) -> Trial:
    problem, environment = trial.problem, state.environment
    if problem is None or not trial.verdict.is_wrong:
        return trial
    if _may_name_something_new(state, link, trial):
        return trial.as_unchecked("its left side has had another shape, and may be a new name")
    names = environment.underlying(problem.sheet.symbols)
    roles = (Role.DEFINITION,) if trial.verdict is Verdict.REFUTED else (Role.DEFINITION, Role.SHAPE)
    for fact in problem.facts:
        if (
            fact.role in roles
            and fact.subject in names
            and not fact.is_explicit
            and _is_out_of_mind(environment, link, fact)
        ):
            name = fact.sheet.symbols[fact.subject].shown
            return trial.as_unchecked(f"it fails if ${name}$ is still what it was on line {fact.span.line}")
    return trial


def _may_name_something_new(state: State, link: Link, trial: Trial) -> bool:
    """An equation outside a proof whose sides do not fit, and whose left side is a name of the text's."""
    misfit, environment = trial.judgement.misfit, state.environment
    if misfit is None or trial.problem is None or misfit.node != trial.problem.claim or link.previous:
        return False
    if (
        link.left is None
        or environment.in_proof
        or not (split(link.left) or state.taker.subject(link, link.left))
    ):
        return False
    return (
        link.sign in EQUALS
        and not names_in(environment, link.left).keys() & environment.lexicon.declared.keys()
    )


def _is_out_of_mind(environment: Environment, link: Link, fact: Assumption) -> bool:
    age = link.paragraph - fact.paragraph
    is_a_number = fact.role is Role.DEFINITION and len(fact.sheet.symbols) == 1
    if link.previous is None and not link.formula.display:
        return age > 1 or (is_a_number and (age > 0 or not link.cues & _DRAWING))
    is_exposed = link.previous is None or is_a_number
    return (
        is_exposed and age > _PARAGRAPHS_IN_MIND and not (environment.in_proof and environment.is_fresh(fact))
    )
