"""A term in its simplest form, for a person to read. No verdict rests on it."""

from __future__ import annotations

from collections.abc import Sequence

from stepcheck.proof import attempt, completion, forms, normal, spelling
from stepcheck.proof.context import Context
from stepcheck.proof.prover import Prover
from stepcheck.proof.stops import Budget, Contradiction, GiveUp
from stepcheck.terms import (
    Index,
    Series,
    Statement,
    Term,
    Var,
    definitions,
    equal,
    fresh,
    relevant,
    size_of,
    substitute,
    walk,
)

_WORK = 20_000


def simplify(term: Term, givens: Sequence[Statement]) -> Term | None:
    """The shorter of two results: with the author's defined names kept, and with them put in."""
    givens = relevant(equal(term, term), givens)
    defined = definitions(givens)
    undefined = [given for given in givens if given not in defined.values()]
    options = [undefined, list(givens)] if defined else [list(givens)]
    found = [result for option in options if (result := _simplified(term, option)) is not None]
    return min(found, key=size_of, default=None)


def _simplified(term: Term, givens: Sequence[Statement]) -> Term | None:
    def work(ctx: Context) -> Term:
        normal.of(ctx, plain)
        completion.complete(ctx)
        form = normal.matrix(ctx, plain)
        for name in definitions(givens):
            if isinstance(name, Var) and name.shape == term.shape:
                multiple = forms.multiple(
                    ctx, form, normal.matrix(ctx, prover.unfolder.computed(prover.unfolder.unfolded(name)))
                )
                if multiple is not None and multiple.number is not None:
                    return spelling.of_form(ctx, forms.scale(normal.of(ctx, name), multiple), term.shape)
        return spelling.of_form(ctx, form, term.shape)

    try:
        prover = Prover(givens, Budget(_WORK))
        plain = prover.unfolder.computed(prover.unfolder.unfolded(term))
        result = _with_plain_indices(attempt.in_context(prover.known, plain, prover.budget, work), "ijkl")
    except (GiveUp, Contradiction, RecursionError):
        return None
    return None if any(getattr(part, "name", "").startswith("#") for part in walk(result)) else result


def _with_plain_indices(node: Term, letters: str) -> Term:
    if isinstance(node, Series) and letters:
        index = Index(letters[0])
        index = fresh(index, node) if index in list(walk(node)) else index
        node = node.func(substitute(node.body, {node.index: index}), index, node.first, node.last)
        letters = letters[1:]
    return node.map(lambda child: _with_plain_indices(child, letters))
