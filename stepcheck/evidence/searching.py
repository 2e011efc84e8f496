"""The ways to use the evaluator, and what the trials of a claim add up to."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from flint import ctx

from stepcheck import terms as t
from stepcheck.evidence import counterexample
from stepcheck.evidence.arithmetic.numbers import PRECISION, Truth
from stepcheck.evidence.failures import NoValue, Undefined
from stepcheck.evidence.outcome import Evidence
from stepcheck.evidence.plan import ENOUGH_TO_SUPPORT, GLANCE, THOROUGH, TrialSearch
from stepcheck.evidence.problem import cases, problems
from stepcheck.evidence.rounding import is_rounded
from stepcheck.evidence.shrink import smallest
from stepcheck.evidence.trial import Trial, find
from stepcheck.evidence.truth import every, holds
from stepcheck.terms import Statement

_WORK_PER_SIEVE = 150_000
_ROUNDED = Evidence(None, True, 1, "it is right as rounded, to the digits printed")


def search(claim: Statement, facts: Sequence[Statement], thorough: bool = True) -> Evidence:
    """Look for a counterexample. A search that is not thorough is the cross-check of a proved claim."""
    with ctx.workprec(PRECISION):
        hunts: list[TrialSearch] = []
        for problem in problems(claim, facts):
            hunt = TrialSearch(problem)
            effort = THOROUGH if thorough else hunt.cross_check(any(other.witnesses for other in hunts))
            if (refuting := next(hunt.counterexamples(effort), None)) is not None:
                if is_rounded(refuting.scope):
                    return _ROUNDED
                return Evidence(counterexample.counterexample(smallest(hunt, refuting)), True, 0, "")
            hunts.append(hunt)
        return _summary(hunts, thorough)


def glance(claim: Statement, facts: Sequence[Statement]) -> Evidence | None:
    """What a few trials show. None if one of them refutes the claim, which is certain."""
    with ctx.workprec(PRECISION):
        hunts = []
        for problem in problems(claim, facts):
            hunts.append(TrialSearch(problem))
            if (refuting := next(hunts[-1].counterexamples(GLANCE), None)) is not None:
                return _ROUNDED if is_rounded(refuting.scope) else None
        return _summary(hunts, thorough=False)


def refutes(claim: Statement, facts: Sequence[Statement]) -> bool:
    """Whether a few trials find a counterexample. True is certain; False says little."""
    return glance(claim, facts) is None


def sieve(claim: Statement, facts: Sequence[Statement]) -> Callable[[Statement], bool] | None:
    """A quick test of whether a variant of a false claim fails at values that refute the claim itself.

    It is for discarding candidates, not for accusing: a variant that has a value at none of them fails too,
    and so does every variant once the work is spent. None if a glance does not refute the claim.
    """
    posed = problems(claim, facts)
    found = chain(
        (trial for problem in posed for trial in TrialSearch(problem).least_counterexamples()),
        (trial for problem in posed for trial in TrialSearch(problem).counterexamples(GLANCE)),
    )
    kept: list[Trial] = []

    def trials() -> Iterator[Trial]:
        """Most variants fail on the first, so the others are drawn only when they are needed."""
        yield from kept
        for trial in found:
            trial.scope.world.budget.spent, trial.scope.world.budget.limit = 0, _WORK_PER_SIEVE
            kept.append(trial)
            yield trial

    def fails(variant: Statement) -> bool:
        has_held = False
        with ctx.workprec(PRECISION):
            for trial in () if variant.misfit else trials():
                if (truth := _truth_in(trial, variant)) is Truth.FALSE:
                    return True
                has_held |= truth is not None
        return not has_held

    with ctx.workprec(PRECISION):
        return fails if next(trials(), None) else None


def _truth_in(trial: Trial, variant: Statement) -> Truth | None:
    """None if the variant has no value there, as where a divisor happens to be zero."""
    scope, world = trial.scope, trial.scope.world
    counted = (name for name in t.free_names(variant) if isinstance(name, t.Count | t.Index))
    if not all(name in world.sizes or name in world.problem.definitions for name in counted):
        return None
    try:
        return every(
            find(scope, conclusion, {}).truth
            for premises, conclusion in cases(variant)
            if every(holds(scope, premise, {}) for premise in premises)
        )
    except NoValue as obstacle:
        return None if type(obstacle) is Undefined else Truth.FALSE


def _summary(hunts: list[TrialSearch], thorough: bool) -> Evidence:
    for hunt in hunts:
        if hunt.lopsided is not None:
            values = counterexample.assignments(counterexample.chosen(hunt.lopsided.scope)[:4])
            why = f"{hunt.lopsided}{' at ' if values else ''}{values}, though the other side has one"
            return Evidence(None, False, 0, f"{why}; add a given that rules this out")
    witnessed = any(hunt.witnesses for hunt in hunts)
    weakest = min(hunts, key=lambda hunt: len(hunt.held))
    held = [sizes for hunt in hunts for sizes in hunt.held]
    if not weakest.held and (thorough or not held):
        return Evidence(None, witnessed, 0, f"it could not be tried on numbers: {weakest.obstacle()}")
    if thorough and len(weakest.held) < ENOUGH_TO_SUPPORT:
        return Evidence(
            None, True, 0, f"it could be tried only {_times(len(weakest.held), 'time')}, and held"
        )
    if thorough and (stuck := weakest.stuck_at_one()) is not None:
        return Evidence(None, True, 0, f"it could be tried only with ${stuck.name} = 1$, and held")
    letters = dict.fromkeys(name for sizes in held for name in sizes if isinstance(name, t.Count))
    ranges = [_range(letter, [sizes[letter] for sizes in held if letter in sizes]) for letter in letters]
    why = f"it held on {_times(len(held), 'trial')}" + (f", with {', '.join(ranges)}" if ranges else "")
    return Evidence(None, True, len(held), why)


def _times(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _range(letter: t.Count, sizes: list[int]) -> str:
    low, high = min(sizes), max(sizes)
    return f"${letter.name}$ from {low} to {high}" if low < high else f"${letter.name} = {low}$"
