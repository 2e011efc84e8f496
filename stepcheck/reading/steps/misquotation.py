"""A link that is said to be a standard formula goes in. Out comes its refutation, if it is one slip off."""

from __future__ import annotations

from dataclasses import replace

from stepcheck.judge import Effort
from stepcheck.reading.elaborate.names import factors_of, is_bracket, operator_of, split
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.standard.library import formulas_for
from stepcheck.reading.standard.likeness import skeletons
from stepcheck.reading.steps import claims
from stepcheck.reading.steps.attempts import Attempt
from stepcheck.reading.steps.history import History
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
    written, attempts = skeletons(link.right), list[tuple[str, Attempt]]()

    equation = replace(link, relation=replace(link.relation, sign="="))

    def against(form: tree.Expr, effort: Effort = Effort.GLANCE) -> Attempt:
        return verify(
            history.environment, replace(claims.between(equation, form, link.right), is_local=True), effort
        )

    for formula in named:
        for form in formula.written_like(head, written):
            attempt = against(form)
            if attempt.holds or attempt.judgement.trials or attempt.other_reading:
                return None
            attempts += [
                (formula.name, each) for each in (attempt, *attempt.elsewhere) if each.verdict.is_wrong
            ]
    slips = (
        (name, each)
        for name, each in attempts
        if each.problem and is_one_edit_from(each.problem.claim, each.problem.givens)
    )
    name, slip = next(slips, ("", None))
    others = (form for each in possible if each not in named for form in each.written_like(head, written))
    if slip is None or slip.claim is None or any(against(form).holds for form in others):
        return None
    if slip.verdict is Verdict.REFUTED:
        slip = against(slip.claim.sides[0], Effort.FULL)
    return (
        replace(slip, notes=[f"read as {name}, whose usual form is on the left"])
        if slip.verdict.is_wrong
        else None
    )


def _is_one_quantity(side: tree.Expr) -> bool:
    """A name or a call, and not a multiple of one."""
    first, *rest = factors_of(side)
    is_spelt_out = all(isinstance(each, tree.Name) for each in rest[:-1])
    is_named = bool(split(first) or operator_of(first)) and is_spelt_out
    return is_named and (not rest or is_bracket(rest[-1]) or isinstance(rest[-1], tree.Name))
