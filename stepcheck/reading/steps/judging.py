"""The verdict on one posed problem: the judge's, with what the notation leaves open tried as well."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

from stepcheck import terms
from stepcheck.judge import Effort, judge
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.steps.instantiation import Problem
from stepcheck.reading.steps.up_to_constants import (
    arguments_of,
    has_constant,
    is_within_rounding,
    proportional_readings,
    up_to_a_constant,
)
from stepcheck.repair import find_wrong_sign
from stepcheck.results.judgement import Judgement, Verdict
from stepcheck.terms import Statement

_OF_CHANCE = (terms.Expectation, terms.Variance, terms.Covariance, terms.Probability, terms.Distributed)

_ROUNDED = "it is right if its decimals are rounded"

judged = lru_cache(maxsize=512)(judge)
glanced = partial(judged, effort=Effort.GLANCE)


def verdict_on(problem: Problem, head: tree.Expr | None, effort: Effort) -> tuple[Judgement, list[str]]:
    """The judgement, and notes on how the claim was read. `problem.claim` becomes that reading."""
    givens, lean = tuple(problem.givens), _without_idle_definitions(problem)
    stray = _stray_function(problem)
    weigh = glanced if effort is Effort.GLANCE or stray else judged
    for reading, note in list(proportional_readings(problem, head)):
        problem.claim = reading
        judgement = glanced(problem.claim, lean) if len(lean) < len(givens) else None
        if judgement is None or judgement.verdict is not Verdict.PROVED:
            judgement = weigh(problem.claim, givens)
        if judgement.verdict in (Verdict.PROVED, Verdict.SUPPORTED):
            return judgement, [note] * bool(note)
    assert judgement is not None
    if stray:
        return Judgement(Verdict.UNCHECKED, f"${stray}$ is on one side only, and nothing says what it is"), []
    if judgement.verdict is Verdict.REFUTED and is_within_rounding(problem):
        return replace(judgement, verdict=Verdict.SUPPORTED, why=_ROUNDED, counterexample=None, trials=1), []
    if (
        has_constant(problem)
        and judgement.verdict is Verdict.REFUTED
        and find_wrong_sign(problem.claim, givens)
    ):
        return judgement, []  # the constant is the same on both sides, and would only hide the slip
    slopes = [(claim, weigh(claim, givens), note) for claim, note in up_to_a_constant(problem, head)]
    for _, found, remark in slopes:
        if found.verdict is Verdict.PROVED:
            return found, [remark]
    if slopes and arguments_of(problem, head) and all(each[1].verdict is Verdict.REFUTED for each in slopes):
        problem.claim, judgement, note = slopes[0]
        problem.is_about_slopes = True
    return judgement, [note] * bool(note)


def _stray_function(problem: Problem) -> terms.Node | None:
    """An unknown function on one side, of which no given speaks. No search could settle such a step."""
    defined = terms.definitions(problem.givens)
    if not isinstance(problem.claim, terms.Relation):
        return None
    left, right = (terms.underlying_names(side, defined) for side in problem.claim.children)
    unknown = [
        name
        for name in (*left, *right)
        if isinstance(name, terms.Opaque) and (name in left) != (name in right)
    ]
    hypotheses = (given for given in problem.givens if unknown and not isinstance(given, terms.Define))
    spoken_of = {name for given in hypotheses for name in terms.underlying_names(given, defined)}
    return next((name for name in unknown if name not in spoken_of), None)


def _without_idle_definitions(problem: Problem) -> tuple[Statement, ...]:
    """Unfolded definitions can bury a step that holds whatever the names on both of its sides stand for."""
    defined = terms.definitions(problem.givens)
    if not defined or len(problem.claim.children) < 2:
        return tuple(problem.givens)
    left, right = (set(terms.free_names(side)) for side in problem.claim.children[:2])
    moving = set(_moving_names(problem))

    def is_idle(given: Statement) -> bool:
        fact = problem.givens[given]
        if not isinstance(given, terms.Define) or fact is None or isinstance(given.name, terms.Count):
            return False
        is_shared = (
            given.name in left and given.name in right and not isinstance(problem.claim, terms.Proportional)
        )
        return (fact.is_model or is_shared) and moving.isdisjoint(
            terms.underlying_names(given.value, defined)
        )

    return tuple(given for given in problem.givens if not is_idle(given))


def _moving_names(problem: Problem) -> Iterator[terms.Node]:
    """The names that a derivative, an integral or a mean looks for inside a definition."""
    for statement in (problem.claim, *problem.givens):
        for part in terms.walk(statement):
            if isinstance(part, terms.Gradient | terms.Integral | terms.At | terms.ForEvery):
                yield from (n for n in terms.free_names(part.variable) if not isinstance(n, terms.Count))
            elif isinstance(part, _OF_CHANCE) and not (part is statement and statement is not problem.claim):
                yield from terms.random_names(problem.givens)
