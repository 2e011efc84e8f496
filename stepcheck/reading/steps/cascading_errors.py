"""A wrong line that the next one repairs breaks two links, and is itself a sign of a slip."""

from __future__ import annotations

from dataclasses import replace

from stepcheck import terms
from stepcheck.reading.steps import claims
from stepcheck.reading.steps.environment import Environment
from stepcheck.reading.steps.links import EQUALS, Link
from stepcheck.reading.steps.readings import examine
from stepcheck.reading.steps.trials import Trial
from stepcheck.results.judgement import Verdict


def find_echo(environment: Environment, link: Link, before: Trial, trial: Trial) -> None:
    """Mark `trial` as an echo of the link before it, if it is one."""
    previous, both = link.previous, (before, trial)
    if previous is None or previous.left is None or before.problem is None:
        return
    if not all(each.verdict.is_wrong or each.needs_a_sign_of_a_slip for each in both):
        return
    misfit = trial.judgement.misfit
    if misfit and misfit.node in terms.walk(before.problem.claim):
        trial.echoes = before.echoes or previous.relation.span
        return
    if link.sign not in EQUALS or previous.sign not in EQUALS or before.echoes is not None:
        return
    across = examine(environment, claims.between(link, previous.left, link.right))
    if not across.holds or across.problem is None:
        return
    # A name that only the middle line has may stand for just the value on either side of it.
    has_a_new_name = not before.problem.sheet.symbols.keys() <= across.problem.sheet.symbols.keys()
    if has_a_new_name and not all(each.verdict.is_wrong for each in both):
        return
    for each in both:
        if not each.verdict.is_wrong:
            each.judgement = replace(each.judgement, verdict=Verdict.REFUTED, why="")
    trial.echoes = previous.relation.span
    environment.withdraw_at(previous.relation.span, link.relation.span)
