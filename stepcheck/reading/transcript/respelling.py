"""A side of a step as its writer meant it: typos mended, shorthands written out, an arg max peeled off."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import cast

from stepcheck.reading.elaborate.names import factors_of, rewritten
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.printing import to_latex

_EXTREMES = ("argmax", "argmin")


def mended(side: tree.Expr) -> tree.Expr:
    return side.mended[0] if isinstance(side, tree.Unparsed) and side.mended else side


def written_out(side: tree.Expr, shorthands: Mapping[tree.Expr, tree.Expr]) -> tree.Expr:
    def rule(node: tree.Expr) -> tree.Expr | None:
        return tree.Group("(", (shorthands[node],), span=node.span) if node in shorthands else None

    return cast(tree.Expr, rewritten(side, rule)) if shorthands else side


def undecorated(side: tree.Expr, plain: Collection[str], known: Collection[str]) -> tree.Expr:
    """With p for p(X) and x for x^{(i)}, where p and x are `plain` and neither X nor i is `known`.

    A side with a sum is left alone, since its indices matter.
    """

    def is_unknown(node: tree.Node | None) -> bool:
        letter = node.items[0] if isinstance(node, tree.Group) and node.bracket == "(" else None
        is_lone = isinstance(node, tree.Group) and len(node.items) == 1
        return is_lone and isinstance(letter, tree.Name) and letter.text not in known

    def rule(node: tree.Expr) -> tree.Expr | None:
        match node:
            case tree.Scripted(tree.Name(letter), sub, sup) if letter in plain and is_unknown(sup):
                return node.base if sub is None else replace(node, sup=None)
            case tree.Product():
                factors = rewritten(node.factors, rule)
                kept = [factors[0]]
                for before, each in pairwise(factors):
                    letter = before.text if isinstance(before, tree.Name) else ""
                    name = "p" if letter == "P" and letter not in known else letter
                    if isinstance(before, tree.Name) and name in plain and is_unknown(each):
                        kept[-1] = replace(before, text=name)
                    else:
                        kept.append(each)
                return replace(node, factors=tuple(kept)) if kept[1:] else kept[0]
        return None

    parts = list(tree.walk(side))
    has_sum = any(isinstance(part, tree.Operator) and part.name in ("sum", "prod") for part in parts)
    return cast(tree.Expr, rewritten(side, rule)) if not has_sum and any(map(is_unknown, parts)) else side


def untransposed(
    left: tree.Expr | None, right: tree.Expr, known: Collection[str]
) -> tuple[tree.Expr | None, tree.Expr]:
    """θᵀ = r defines a new θ as rᵀ."""
    match left:
        case tree.Transpose(tree.Name(letter)) if letter not in known and left.mark != "'":
            return left.base, replace(left, base=tree.Group("(", (right,), span=right.span), as_power=None)
    return left, right


def objective(side: tree.Expr) -> tuple[tree.Expr, str] | None:
    """For an arg max, what is maximised and the letter that varies. An arg min maximises the negative."""
    signs, (first, *rest) = (side.signs, side.terms) if isinstance(side, tree.Sum) else (("+",), (side,))
    head, *factors = factors_of(first)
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


def _variable(under: tree.Expr) -> tree.Expr:
    """The k of k ∈ S, and of 1 ≤ k ≤ K."""
    return under.sides[len(under.sides) == 3] if isinstance(under, tree.Chain) else under
