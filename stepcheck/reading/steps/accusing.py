"""A failed attempt goes in. It comes out accused if there are grounds and no caveat, or else unchecked."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from stepcheck import terms as t
from stepcheck.reading.elaborate import conventions
from stepcheck.reading.steps.attempts import UNSTATED, Attempt
from stepcheck.reading.steps.caveats import excuse_for
from stepcheck.reading.steps.environment import Role
from stepcheck.reading.steps.grounds import Grounds, by_a_sign, grounds, squares_a_vector
from stepcheck.reading.steps.judging import judged
from stepcheck.reading.steps.remainder import remainder
from stepcheck.reading.steps.sides import one_sided
from stepcheck.reading.steps.suspect import Suspect
from stepcheck.reading.steps.unsaid import unsaid_givens, usual_means
from stepcheck.results.judgement import Judgement, Verdict

_LONGEST_REMAINDER = 40
_MOST_ELSEWHERE = 3


def weigh(suspect: Suspect, at_least: Grounds = Grounds.NONE) -> Attempt:
    """`at_least` are grounds that were found outside the step."""
    attempt = suspect.attempt
    weighed = attempt
    if attempt.verdict.is_wrong and attempt.problem is not None:
        found = max(grounds(suspect), at_least)
        weighed = _unless_excused(suspect, found) if found else _without_grounds(suspect)
    if attempt.is_unfit and squares_a_vector(suspect):
        return replace(
            attempt, judgement=Judgement(Verdict.ILL_FORMED, "a vector is squared where $vv'$ is meant")
        )
    if weighed.verdict in (Verdict.UNCHECKED, Verdict.SUPPORTED):
        return next((each for each in _slips_elsewhere(suspect) if each.verdict.is_wrong), weighed)
    return weighed


def weigh_signs(suspect: Suspect) -> Attempt:
    """For a claim that nobody announced: if only a sign keeps it from a proof, it was meant all the same."""
    attempts = (suspect.attempt, *suspect.attempt.elsewhere[:_MOST_ELSEWHERE])
    failed = (replace(suspect, attempt=each) for each in attempts if each.verdict is Verdict.REFUTED)
    slips = (_unless_excused(each, by_a_sign(each)) for each in failed if each.has_a_wrong_sign)
    return next(slips, suspect.attempt.as_unchecked("it does not follow"))


def _slips_elsewhere(suspect: Suspect) -> Iterator[Attempt]:
    """A failure under other shapes or in another context counts only on grounds that single it out."""
    deciding = suspect.attempt
    for other in deciding.elsewhere[:_MOST_ELSEWHERE]:
        elsewhere = replace(suspect, attempt=other)
        if other.verdict is Verdict.ILL_FORMED:
            if elsewhere.edit:
                yield _unless_excused(
                    replace(elsewhere, attempt=replace(other, notes=deciding.notes)), Grounds.EDIT
                )
        elif elsewhere.has_a_wrong_sign:
            yield _unless_excused(elsewhere, by_a_sign(elsewhere))
        elif (
            deciding.verdict is Verdict.UNCHECKED
            and _differs_idly(deciding, elsewhere)
            and (found := grounds(elsewhere))
        ):
            yield _unless_excused(elsewhere, found)


def _differs_idly(deciding: Attempt, narrower: Suspect) -> bool:
    """Whether what the evaluator could not meet says nothing of the names in which the sides differ."""
    if deciding.problem is None or deciding.relevant is not narrower.relevant or deciding.judgement.trials:
        return False
    ours, theirs = set(narrower.problem.facts), set(deciding.problem.facts)
    return ours < theirs and all(
        narrower.differing.isdisjoint(fact.constraints.symbols) for fact in theirs - ours
    )


def _unless_excused(suspect: Suspect, found: Grounds) -> Attempt:
    attempt, problem = suspect.attempt, suspect.problem
    if excuse := excuse_for(suspect, found):
        return attempt.as_unchecked(*excuse)
    if attempt.verdict is Verdict.ILL_FORMED or attempt.judgement.counterexample:
        return attempt
    # A glance does not keep its counterexample.
    judgement = judged(problem.claim, tuple(problem.givens))
    return replace(attempt, judgement=judgement) if judgement.verdict.is_wrong else _without_grounds(suspect)


def _without_grounds(suspect: Suspect) -> Attempt:
    """Say what is left to show."""
    attempt, problem, environment = suspect.attempt, suspect.problem, suspect.environment
    if attempt.verdict is Verdict.ILL_FORMED:
        return attempt.as_unchecked(f"{attempt.judgement.why}, but not all of its shapes are stated")
    odd = one_sided(environment, problem)
    is_usual = usual_means(environment, problem) or any(each.key in conventions.SIZES for each in odd)
    if is_usual and (missing := unsaid_givens(environment, attempt)):
        return attempt.as_unchecked(UNSTATED, missing)
    if (left := remainder(problem.claim)) is not None and t.size_of(left) <= _LONGEST_REMAINDER:
        return attempt.as_unchecked(f"it follows if ${left}$")
    for name in odd:
        far = environment.get(name.key, Role.DEFINITION)
        if far is not None and not environment.is_near(far):
            return attempt.as_unchecked(
                f"line {far.span.line}, which defines ${name.shown}$, may no longer apply"
            )
    if odd:
        return attempt.as_unchecked(
            f"${odd[0].shown}$ is on one side only, and no definition of it was found that applies here"
        )
    return attempt.as_unchecked("it does not follow from the givens that were found, and may rest on others")
