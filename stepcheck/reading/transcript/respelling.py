"""A side of a step as its writer meant it: shorthands written out, typos mended, an arg max peeled off."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.printing import to_latex


def mended(side: tree.Expr) -> tree.Expr:
    return next(iter(getattr(side, "mended", ())), side)


def written_out(node: Any, shorthands: Mapping[tree.Expr, tree.Expr]) -> Any:
    if not shorthands:
        return node
    if isinstance(node, tuple):
        return tuple(written_out(each, shorthands) for each in node)
    if not isinstance(node, tree.Node):
        return node
    if isinstance(node, tree.Expr) and node in shorthands:
        return tree.Group("(", (shorthands[node],), span=node.span)
    parts = (each.name for each in fields(node) if each.compare)
    return replace(node, **{name: written_out(getattr(node, name), shorthands) for name in parts})


def objective(side: tree.Expr) -> tuple[tree.Expr, str] | None:
    """For an arg max, what is maximised and the letter that varies. An arg min maximises the negative."""
    signs, (first, *rest) = (side.signs, side.terms) if isinstance(side, tree.Sum) else (("+",), (side,))
    head, *factors = first.factors if isinstance(first, tree.Product) else (first,)
    operator = head.base if isinstance(head, tree.Scripted) else head
    if signs[0] != "+" or not (isinstance(operator, tree.Operator) and operator.name in _EXTREMES):
        return None
    if factors:
        rest.insert(0, tree.Product(tuple(factors), span=first.span) if factors[1:] else factors[0])
    if not rest:
        return None
    signs = signs[-len(rest) :]
    body = rest[0] if signs == ("+",) else tree.Sum(signs, tuple(rest), span=side.span)
    if operator.name == "argmin":
        body = tree.Sum(("-",), (tree.Group("(", (body,), span=side.span),), span=side.span)
    under = head.sub if isinstance(head, tree.Scripted) else None
    return body, "" if under is None else to_latex(_variable(under))


_EXTREMES = ("argmax", "argmin")


def _variable(under: tree.Expr) -> tree.Expr:
    """The k of k ∈ S, and of 1 ≤ k ≤ K."""
    return under.sides[len(under.sides) == 3] if isinstance(under, tree.Chain) else under
