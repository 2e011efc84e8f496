"""A link that is said to be a standard formula goes in. Out comes its refutation, if it is one slip off."""

from __future__ import annotations

from dataclasses import replace

from stepcheck import terms as t
from stepcheck.judge import Effort
from stepcheck.reading.elaborate.names import factors_of, is_bracket, operator_of, split
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.standard.library import formulas_for
from stepcheck.reading.standard.likeness import skeletons
from stepcheck.reading.steps import claims
from stepcheck.reading.steps.attempts import Attempt
from stepcheck.reading.steps.history import History
from stepcheck.reading.steps.instantiation import Problem
from stepcheck.reading.steps.judging import glanced, judged
from stepcheck.reading.steps.links import EQUALS, Link
from stepcheck.reading.steps.verify import verify
from stepcheck.repair import is_one_edit_from
from stepcheck.results.judgement import Verdict


def misquotation(history: History, link: Link) -> Attempt | None:
    head = link.thread.head
    if head is None or not _is_one_quantity(head) or any(each.sign not in EQUALS for each in link.earlier):
        return None
    possible = [each for each in formulas_for(head) if link.sign in (*EQUALS, each.relation)]
    named = [each for each in possible if history.introductions.names(link.formula, each)]
    if not named:
        return None
    written, equation = skeletons(link.right), replace(link, relation=replace(link.relation, sign="="))

    def against(form: tree.Expr) -> Attempt:
        claim = replace(claims.between(equation, form, link.right), is_local=True)
        return verify(history.environment, claim, Effort.GLANCE)

    failures: list[tuple[str, Attempt]] = []
    for formula in named:
        for form in formula.written_like(head, written):
            if _may_agree(attempt := against(form)):
                return None
            failures += [(formula.name, each) for each in (attempt, *attempt.elsewhere)]
    found = next((each for each in failures if _is_one_slip_off(each[1])), None)
    others = (form for each in possible if each not in named for form in each.written_like(head, written))
    if found is None or any(_may_agree(against(form)) for form in others):
        return None
    name, slip = found
    assert slip.problem is not None
    # A glance does not keep its counterexample.
    judgement = judged(slip.problem.claim, _usual_givens(slip.problem))
    judgement = replace(judgement, why=judgement.why or f"it differs from {name}")
    note = f"{name} is ${slip.problem.left}$, which is taken as the left side"
    return replace(slip, judgement=judgement, notes=[note]) if judgement.verdict.is_wrong else None


def _usual_givens(problem: Problem) -> tuple[t.Statement, ...]:
    """Its scalars lie between 0 and 1, where a spread, a rate and a probability all make sense."""
    fixed = (name for name in t.free_names(problem.claim) if name not in t.random_names(problem.givens))
    scalars = [name for name in fixed if isinstance(name, t.Var) and name.is_scalar]
    return (*problem.givens, *(bound for name in scalars for bound in (name > 0, name < 1)))


def _may_agree(attempt: Attempt) -> bool:
    if attempt.holds or attempt.judgement.trials or attempt.other_reading:
        return True
    problem = attempt.problem
    if problem is None or attempt.verdict is not Verdict.REFUTED:
        return False
    return bool(glanced(problem.claim, _usual_givens(problem)).trials)


def _is_one_slip_off(attempt: Attempt) -> bool:
    problem = attempt.problem
    return (
        attempt.verdict.is_wrong
        and problem is not None
        and is_one_edit_from(problem.claim, _usual_givens(problem))
    )


def _is_one_quantity(side: tree.Expr) -> bool:
    """A name or a call, and not a multiple of one."""
    first, *rest = factors_of(side)
    is_spelt_out = all(isinstance(each, tree.Name) for each in rest[:-1])
    is_named = bool(split(first) or operator_of(first)) and is_spelt_out
    return is_named and (not rest or is_bracket(rest[-1]) or isinstance(rest[-1], tree.Name))
