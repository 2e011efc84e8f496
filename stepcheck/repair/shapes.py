"""An ill-formed claim goes in; out come the claims with shapes that fit which its author may have meant."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice
from typing import cast

from stepcheck import terms as t
from stepcheck.repair.edits import OPERATORS, SLIPS
from stepcheck.repair.proposals import edited
from stepcheck.repair.sites import N
from stepcheck.results.document import Suggestion

_MOST_EDITS = 3
_MOST_PROPOSALS = 1500
_MOST_KEPT = 12
_RESHAPING = tuple(each for each in (*SLIPS, *OPERATORS) if each[0] not in ("name", "power"))


def unsquared(claim: t.Statement) -> Iterator[Suggestion]:
    """The claim with every square of a vector written out, in each of the ways in which that is meant."""
    for rewrite, meant in ((_outer, "vv'"), (_inner, "v'v"), (_of_the_product, "(u'v)^2")):
        if (new := _rewritten(claim, rewrite)) != claim:
            written = "u'v^2" if rewrite is _of_the_product else "v^2"
            yield Suggestion(f"a vector has no square: write ${meant}$ for ${written}$", new, "power")


def refitted(claim: t.Statement, edits: int = _MOST_EDITS) -> Iterator[Suggestion]:
    """One edit for each place at which the shapes do not fit."""
    count = len(_misfits(claim))
    if count > edits:
        return
    proposals = islice(edited(claim, _RESHAPING), _MOST_PROPOSALS)
    better = (each for each in proposals if _misfits(each.claim) < _misfits(claim))
    for each in islice(better, _MOST_KEPT if count > 1 else None):
        first = Suggestion(each.description, each.claim, each.kind)
        if each.claim.misfit:
            yield from (followed(first, rest) for rest in refitted(each.claim, edits - 1))
        else:
            yield first


def followed(first: Suggestion, second: Suggestion) -> Suggestion:
    return Suggestion(f"{first.description}; then {second.description}", second.statement, second.kind)


def _misfits(node: t.Node) -> set[t.Node]:
    """The innermost parts whose operands do not fit."""
    if not node.misfit:
        return set()
    return set[t.Node]().union(*map(_misfits, node.children)) or {node}


def _rewritten(node: N, rewrite: Callable[[t.Node], t.Node]) -> N:
    return cast(N, rewrite(node.map(lambda child: _rewritten(child, rewrite)))) if node.misfit else node


def _squared_vector(node: t.Node) -> t.Term | None:
    if isinstance(node, t.Pow) and node.exponent == t.as_term(2) and not node.base.misfit:
        return node.base if node.base.shape.cols is t.ONE and not node.base.is_scalar else None
    return None


def _outer(node: t.Node) -> t.Node:
    return node if (vector := _squared_vector(node)) is None else t.Mul((vector, vector.T))


def _inner(node: t.Node) -> t.Node:
    return node if (vector := _squared_vector(node)) is None else t.Mul((vector.T, vector))


def _of_the_product(node: t.Node) -> t.Node:
    if isinstance(node, t.Mul) and len(node.factors) > 1:
        *others, row, square = node.factors
        if (vector := _squared_vector(square)) is not None and not row.is_scalar:
            whole = t.Mul((row, vector)) ** 2
            return t.Mul((*others, whole)) if others else whole
    return node
