"""Putting one reading of a claim to the judge, with more of the facts if few do not suffice."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from stepcheck.reading.elaborate.constraints import Constraints, NotRead
from stepcheck.reading.elaborate.shape_inference import Rule
from stepcheck.reading.steps import randomness
from stepcheck.reading.steps.environment import Assumption, Environment, Role
from stepcheck.reading.steps.implied import (
    heights,
    is_about_a_function,
    namings,
    random_scalars,
    undeclared_domain,
)
from stepcheck.reading.steps.instantiation import Naming, as_scalars, instantiate
from stepcheck.reading.steps.judging import glanced, verdict_on
from stepcheck.reading.steps.misreading import hidden_dependence, row_vector, shrunk_to_a_scalar
from stepcheck.reading.steps.relevant_assumptions import Bearing
from stepcheck.reading.steps.sides import is_balanced
from stepcheck.reading.steps.trials import UNSTATED, Claim, Trial, not_read
from stepcheck.results.judgement import Judgement, Verdict


def attempt_reading(
    environment: Environment, claim: Claim, sheet: Constraints, shapes_only: bool, quick: bool = False
) -> Trial:
    bearing = Bearing(
        environment,
        sheet,
        provisional=claim.uses_provisional,
        without_run=claim.without_run,
        shallow=shapes_only,
    )
    if not claim.is_local:
        bearing.gather(claim.cites)
    if claim.supposed:
        bearing.suppose(claim.supposed)
    sheets = (sheet, *(fact.sheet for fact in bearing.standing if fact.role is Role.DEFINITION))
    bearing.narrow(without_inequalities=claim.is_equation and not any(each.turns_on_signs for each in sheets))
    tiers = [bearing.standing]
    if claim.uses_conditions and not shapes_only:
        for conditions in filter(None, (bearing.near, bearing.far)):
            tiers.append(bearing.widened(tiers[-1], conditions))
    attempt = partial(under, environment, claim, sheet, bearing)
    if quick and not shapes_only:
        return attempt(tiers[-1], quick=True)
    best = attempt(tiers[0], shapes_only=shapes_only, quick=len(tiers) > 1)
    if shapes_only or best.problem is None or best.verdict in (Verdict.PROVED, Verdict.ILL_FORMED):
        return best
    if len(tiers) > 1:
        best = _with_conditions(environment, attempt, tiers, best)
    return best if best.verdict is Verdict.PROVED else _with_inferences(environment, attempt, best)


def _with_conditions(
    environment: Environment, attempt: Callable[..., Trial], tiers: list[list[Assumption]], first: Trial
) -> Trial:
    """The fewest conditions under which it is proved, or else the verdict under those that bear on it."""
    assert first.problem is not None and first.bearing is not None
    glances = [first]
    for facts in tiers[1:]:
        glances.append(attempt(facts, quick=True))
        if glances[-1].verdict is Verdict.PROVED:
            return glances[-1]
    # Conditions on other names too may explain a name that comes from nowhere, but seldom an identity.
    deciding = len(tiers) - 1 - bool(first.bearing.far and is_balanced(environment, first.problem))
    for place, facts in enumerate(tiers):
        if glances[place].verdict is not Verdict.REFUTED and glances[place].problem is not None:
            trial = attempt(facts)
            if trial.verdict is Verdict.PROVED or (
                trial.verdict is not Verdict.REFUTED and place <= deciding
            ):
                return trial
    return attempt(tiers[deciding if glances[deciding].problem else 0])


def _with_inferences(environment: Environment, attempt: Callable[..., Trial], best: Trial) -> Trial:
    """The same claim with what its use of names implies."""
    problem = best.problem
    if problem is None or best.claim is None:
        return best
    head = best.claim.head
    if options := heights(problem):
        trials: list[Trial] = [attempt(problem.facts, forced=rules) for rules in options]
        # A step is wrong only if it fails whichever size its bare I has.
        best = min(trials, key=lambda each: (each.verdict is not Verdict.PROVED, each.verdict.is_wrong))
        if best.verdict is Verdict.PROVED:
            return best
    needs_values = is_about_a_function(head) and bool(undeclared_domain(environment, problem))
    for size in namings(environment, problem, best.verdict is Verdict.REFUTED):
        trial: Trial = attempt(problem.facts, size=size, in_domain=needs_values, quick=True)
        if trial.verdict is Verdict.UNCHECKED:
            trial = attempt(problem.facts, size=size, in_domain=needs_values)
        if trial.verdict is Verdict.PROVED:
            return trial
    if best.verdict is Verdict.REFUTED and (scalars := random_scalars(environment, problem)):
        trial = attempt(problem.facts, forced=as_scalars(scalars), quick=True)
        if trial.verdict is Verdict.PROVED:
            return trial
    if needs_values and best.verdict is not Verdict.REFUTED:
        trial = attempt(problem.facts, in_domain=True)
        return trial if trial.verdict is not Verdict.UNCHECKED else best
    return best


def under(
    environment: Environment,
    claim: Claim,
    sheet: Constraints,
    bearing: Bearing,
    facts: Sequence[Assumption],
    *,
    shapes_only: bool = False,
    quick: bool = False,
    forced: Sequence[Rule] = (),
    size: Naming | None = None,
    in_domain: bool = False,
) -> Trial:
    """One reading under one set of facts. See `pose` for `forced` and `size`."""
    try:
        problem = instantiate(environment, sheet, facts, forced, size)
        trial = Trial(Judgement(Verdict.UNCHECKED), claim, problem, bearing)
        if misfit := problem.claim.misfit:
            return replace(trial, judgement=Judgement(Verdict.ILL_FORMED, misfit.problem, misfit=misfit))
        if shapes_only:
            return trial
        randomness.complete(environment, problem)
    except NotRead as error:
        return replace(not_read(error, claim), bearing=bearing)
    if shrunk := shrunk_to_a_scalar(environment, problem):
        why = f"its shapes fit only if ${shrunk}$ is a scalar, which it is not elsewhere"
        return replace(trial.as_unchecked(why), is_unfit=True)
    if row := row_vector(environment, problem):
        return replace(
            trial.as_unchecked(f"its shapes fit only if ${row}$ is a row; declare it"), is_unfit=True
        )
    if any(each.name.outline in environment.lexicon.usage.complex for each in problem.symbols.values()):
        return trial.as_unchecked("complex numbers are not understood")
    if sheet.varied and (hidden := hidden_dependence(environment, problem)):
        return trial.as_unchecked(hidden)
    if in_domain:
        problem.givens.update(dict.fromkeys(undeclared_domain(environment, problem)))
    trial.judgement, trial.notes = verdict_on(problem, claim.head, quick=quick)
    # The trials draw such variables independently, which supports nothing.
    unsaid = randomness.unsaid_independence(problem) if trial.verdict is Verdict.SUPPORTED else None
    if unsaid is not None and glanced(problem.claim, (*problem.givens, unsaid)).verdict is Verdict.PROVED:
        return replace(trial.as_unchecked(UNSTATED), missing=(str(unsaid),))
    return trial
