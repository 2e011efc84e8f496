"""Names that came from SymPy, and the givens that their assumptions amount to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar, cast

from stepcheck import terms
from stepcheck.terms.node import Node, Statement, record
from stepcheck.terms.symbols import Count, Index, Var

N = TypeVar("N", bound=Node)

SIGNS: dict[str, terms.Operator] = {
    "zero": "=", "positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!=",
}  # fmt: skip


@record
class SymPyVar(Var):
    """A name that keeps its SymPy symbol, because that says more than the name and the shape do."""

    origin: Any = None


@record
class SymPyIndex(Index):
    origin: Any = None


Carrier = SymPyVar | SymPyIndex


def with_assumptions(claim: Statement, givens: Sequence[Statement]) -> tuple[Statement, Sequence[Statement]]:
    """With plain names, and with what SymPy's symbols assume among the givens."""
    whole = terms.And((claim, *givens))
    if terms.kinds_in(whole).isdisjoint((SymPyVar, SymPyIndex)):
        return claim, givens
    carriers = [name for name in terms.free_names(whole) if isinstance(name, Carrier)]
    sizes = set(size_symbols(whole))
    stated = terms.And((*whole.parts, *(fact for name in carriers for fact in _assumed(name))))
    parts = without_origins(stated, sizes).parts
    return parts[0], parts[1:]


def _assumed(name: Carrier) -> Iterator[Statement]:
    facts = name.origin.assumptions0 if name.origin.is_Symbol else {}
    signs = [sign for fact, sign in SIGNS.items() if facts.get(fact)] + ["!="] * (facts.get("zero") is False)
    for sign in signs[:1]:
        yield terms.relate(name, sign, 0)


def size_symbols(node: Node) -> dict[str, Any]:
    """The symbols in the shapes of SymPy's matrices, by name."""
    matrices = (
        part.origin for part in terms.walk(node) if isinstance(part, SymPyVar) and part.origin.is_Matrix
    )
    return {each.name: each for matrix in matrices for size in matrix.shape for each in size.free_symbols}


def without_origins(node: N, sizes: set[str] | None = None) -> N:
    """With each name plain. A scalar that has the name of one of these sizes is that size."""
    if not sizes and terms.kinds_in(node).isdisjoint((SymPyVar, SymPyIndex)):
        return node
    if isinstance(node, Var | Index) and node.is_scalar and node.name in (sizes or ()):
        return cast(N, Count(node.name))
    if isinstance(node, Carrier):
        return cast(N, Var(node.name, node.size) if isinstance(node, Var) else Index(node.name))
    return node.map(lambda child: without_origins(child, sizes))
