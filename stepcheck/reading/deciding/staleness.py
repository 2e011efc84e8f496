"""A long text gives its letters new values and shapes without saying so. Old ones accuse nobody."""

from __future__ import annotations

from stepcheck.reading.deciding.state import State
from stepcheck.reading.logic.facts import Fact, Ledger, Role
from stepcheck.reading.logic.links import EQUALS, Link
from stepcheck.reading.logic.statements import names_in
from stepcheck.reading.logic.trials import Trial
from stepcheck.reading.meaning.names import split
from stepcheck.reading.prose.context import Cue
from stepcheck.results.judgement import Verdict

_PARAGRAPHS_IN_MIND = 8
_DRAWING = frozenset({Cue.CONSEQUENCE, Cue.GIVEN_BY})


def unless_out_of_date(state: State, link: Link, trial: Trial) -> Trial:
    problem, ledger = trial.problem, state.ledger
    if problem is None or not trial.verdict.is_wrong:
        return trial
    if _may_name_something_new(state, link, trial):
        return trial.as_unchecked("its left side has had another shape, and may be a new name")
    names = ledger.underlying(problem.sheet.symbols)
    roles = (Role.DEFINITION,) if trial.verdict is Verdict.REFUTED else (Role.DEFINITION, Role.SHAPE)
    for fact in problem.facts:
        if (
            fact.role in roles
            and fact.subject in names
            and not fact.is_explicit
            and _is_out_of_mind(ledger, link, fact)
        ):
            name = fact.sheet.symbols[fact.subject].shown
            return trial.as_unchecked(f"it fails if ${name}$ is still what it was on line {fact.span.line}")
    return trial


def _may_name_something_new(state: State, link: Link, trial: Trial) -> bool:
    """An equation outside a proof whose sides do not fit, and whose left side is a name of the text's."""
    misfit, ledger = trial.judgement.misfit, state.ledger
    if misfit is None or trial.problem is None or misfit.node != trial.problem.claim or link.previous:
        return False
    if link.left is None or ledger.in_proof or not (split(link.left) or state.taker.subject(link, link.left)):
        return False
    return link.sign in EQUALS and not names_in(ledger, link.left).keys() & ledger.lexicon.declared.keys()


def _is_out_of_mind(ledger: Ledger, link: Link, fact: Fact) -> bool:
    age = link.paragraph - fact.paragraph
    is_a_number = fact.role is Role.DEFINITION and len(fact.sheet.symbols) == 1
    if link.previous is None and not link.formula.display:
        return age > 1 or (is_a_number and (age > 0 or not link.cues & _DRAWING))
    is_exposed = link.previous is None or is_a_number
    return is_exposed and age > _PARAGRAPHS_IN_MIND and not (ledger.in_proof and ledger.is_fresh(fact))
