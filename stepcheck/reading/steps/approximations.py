"""Links with ≈ or ≠, which are judged by way of the equation between their sides."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from stepcheck import terms as t
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.prose.context import Remark
from stepcheck.reading.steps import claims
from stepcheck.reading.steps.attempts import Attempt
from stepcheck.reading.steps.environment import Environment
from stepcheck.reading.steps.instantiation import Problem
from stepcheck.reading.steps.judging import judged
from stepcheck.reading.steps.links import Link
from stepcheck.reading.steps.verify import verify
from stepcheck.results.judgement import Verdict

_CLOSE, _WRONG = Fraction(1, 100), Fraction(1, 20)
"""Relative errors, beyond the last printed digit: up to the first it holds, and past the second it fails."""


def verify_approximation(environment: Environment, link: Link) -> Attempt:
    exact = _as_equation(environment, link)
    if exact.holds:
        return exact
    if exact.verdict is not Verdict.REFUTED or exact.problem is None or not _is_arithmetic(exact.problem):
        attempt = verify(environment, claims.claim_of(link))
        is_expanded = attempt.problem and (Remark.INEXACT in link.remarks or not _is_a_polynomial(link.left))
        is_expanded = is_expanded and not (Remark.FAR_FROM_ZERO in link.remarks and _is_about_zero(attempt))
        return attempt if is_expanded else attempt.as_unchecked("it is an approximation with no stated error")
    left, right = exact.problem.claim.children
    givens, unit = tuple(exact.problem.givens), _last_digit(right)

    def is_within(share: Fraction, slack: Fraction) -> bool:
        bound = t.Max(share * abs(left), t.as_term(slack * unit))
        return not judged(abs(left - right) <= bound, givens).verdict.is_wrong

    if is_within(_CLOSE, Fraction(1, 2)):
        why = "the two sides agree to the digits printed, or to 1%"
        return replace(
            exact, judgement=replace(exact.judgement, verdict=Verdict.SUPPORTED, why=why, trials=1)
        )
    is_a_rule = t.Integral in t.kinds_in(left) and t.literal(right) is None  # as that of the trapezoid
    return (
        exact.as_unchecked("it is only a rough approximation")
        if is_within(_WRONG, Fraction(99, 100)) or _is_an_order_of_magnitude(right) or is_a_rule
        else exact
    )


def _is_about_zero(attempt: Attempt) -> bool:
    parts = t.walk(attempt.problem.claim) if attempt.problem else ()
    return any(isinstance(part, t.At) and t.literal(part.value) == 0 for part in parts)


def _is_a_polynomial(side: tree.Expr | None) -> bool:
    """Whether n + 1 ≈ 1 holds depends on what is small, which only words can say."""
    parts = tree.walk(side) if side else ()
    return all(
        isinstance(part, tree.Name | tree.Number | tree.Sum | tree.Product | tree.Group) for part in parts
    )


def _is_an_order_of_magnitude(term: t.Term) -> bool:
    match term:
        case t.Mul((one, power)) if t.literal(one) == 1:
            return _is_an_order_of_magnitude(power)
    return isinstance(term, t.Pow) and t.literal(term.base) == 10


def _is_arithmetic(problem: Problem) -> bool:
    defined = t.definitions(problem.givens)
    return (
        problem.claim.left.is_scalar and t.underlying_names(problem.claim, defined).keys() <= defined.keys()
    )


def _last_digit(term: t.Term) -> Fraction:
    """The unit of the last digit that counts: 0.01 for 0.52, and 100 for 1500."""
    value = t.literal(term)
    number = next((part for part in t.walk(term) if isinstance(part, t.Number)), None)
    if value is None or number is None or abs(value) != number.value:
        return Fraction(0)
    digits = str(number.value)
    return Fraction(10) ** (-number.places if number.places else len(digits) - len(digits.rstrip("0") or "0"))


def verify_inequation(environment: Environment, link: Link) -> Attempt:
    """AB ≠ BA mostly says that the sides can differ. So it is wrong only if they never do."""
    attempt, equation = verify(environment, claims.claim_of(link)), _as_equation(environment, link)
    if attempt.holds or equation.verdict is Verdict.PROVED or attempt.verdict is Verdict.ILL_FORMED:
        return attempt
    if equation.verdict is Verdict.REFUTED:
        why = "read as saying that the two sides can differ, which they do"
        return replace(
            attempt, judgement=replace(equation.judgement, verdict=Verdict.SUPPORTED, why=why, trials=1)
        )
    return equation.as_unchecked("it is not known whether the two sides can differ")


def _as_equation(environment: Environment, link: Link) -> Attempt:
    equation = replace(link, relation=replace(link.relation, sign="="))
    return verify(environment, claims.claim_of(equation))
