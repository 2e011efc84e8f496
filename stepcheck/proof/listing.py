"""From a claim's side conditions to those that the givens leave open. No verdict rests on it."""

from __future__ import annotations

from collections.abc import Sequence

from stepcheck.proof.core import normal
from stepcheck.proof.core.budget import Budget, Contradiction, GiveUp
from stepcheck.proof.core.context import Context
from stepcheck.proof.rules import matrix_powers, sums
from stepcheck.proof.search import attempt, goals
from stepcheck.terms import And, Det, ForAll, ForEvery, Implies, Relation, Statement, Sum, substitute


def unsettled(needs: Sequence[Statement], known: Sequence[Statement], budget: Budget) -> list[Statement]:
    """The needs that do not plainly follow from what is known."""

    def left_over(ctx: Context) -> list[Statement]:
        return [need for need in needs if not _is_evident(ctx, need)]

    try:
        return attempt.in_context(known, And(tuple(needs)), budget, left_over) if needs else []
    except (GiveUp, Contradiction):
        return list(needs)


def _is_evident(ctx: Context, need: Statement) -> bool:
    match need:
        case Implies(Relation() as premise, conclusion):
            return _is_evident(ctx, conclusion) or goals.holds(ctx, goals.negation(premise))
        case ForAll(body, index, first, last):
            series = sums.with_dummy(ctx, Sum(first, index, first, last))
            return _is_evident(ctx, substitute(body, {index: series.index}))
        case ForEvery(body) | Implies(_, body):
            return _is_evident(ctx, body)
        case Relation(Det(matrix), "!="):
            return bool(matrix_powers.inverse_if_any(ctx, normal.matrix(ctx, matrix), matrix.shape.rows))
    return goals.holds(ctx, need)
