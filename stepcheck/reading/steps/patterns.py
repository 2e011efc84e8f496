"""What the look of a link says about it, before it is judged."""

from __future__ import annotations

from collections.abc import Collection

from stepcheck.reading.elaborate.names import bare, factors_of, integer, lone, operator_of
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.steps.links import EQUALS, Link


def is_literal(node: tree.Expr) -> bool:
    return not any(isinstance(part, tree.Name | tree.Operator) for part in tree.walk(node))


def is_zero(node: tree.Expr | None) -> bool:
    name = lone(node) if node else None
    return integer(node) == 0 or (name is not None and name.name.text == "0")


def is_moment(node: tree.Node | None) -> bool:
    if not isinstance(node, tree.Product):
        return False
    name = lone(node.factors[0])
    is_letter = name is not None and name.name.text in ("E", "V") and isinstance(node.factors[1], tree.Group)
    return is_letter or any(operator_of(factor) in ("E", "Var", "Cov") for factor in node.factors)


def is_derivative(node: tree.Expr | None) -> bool:
    if node is None:
        return False
    parts = (part for part in tree.walk(node) if isinstance(part, tree.Operator))
    if any(part.name in ("partial", "nabla") for part in parts):
        return True
    match factors_of(node):
        case (tree.Fraction(top, bottom), *_):
            signs = (bare(factors_of(part)[0]) for part in (top, bottom))
            return all(operator_of(sign) == "d" or sign == tree.Name("d", span=sign.span) for sign in signs)
        case (tree.Transpose(mark="'"), tree.Group(items=(point,))):
            return lone(point) is not None
    return False


def is_worked_out(link: Link) -> bool:
    """A derivative with its value, which is a claim whatever words lead to it."""
    return is_derivative(link.left) and link.sign in EQUALS and not is_zero(link.right)


def sets_to_zero(link: Link) -> bool:
    """∂L/∂β = 2X'Xβ - 2X'y = 0, or any chain that ends in 0 and is then solved."""
    below = link.thread.below
    has_sequel = below is not None and below.is_stacked and below.links[0].in_arrow
    return is_zero(link.right) and link.sign in EQUALS and (is_derivative(link.thread.head) or has_sequel)


def restricts_indices(link: Link, indices: Collection[str]) -> bool:
    """As i ≠ j and i > 1 do, and a whole range such as 1 ≤ i ≤ n does not."""
    is_of_an_index = isinstance(link.left, tree.Name) and link.left.text in indices
    is_plain = isinstance(link.right, tree.Name | tree.Number) and len(link.thread.links) == 1
    return is_of_an_index and is_plain and link.sign in ("=", r"\ne", "<", ">", r"\le", r"\ge")


def is_update(link: Link) -> bool:
    """θ := θ - α ∇J(θ), which says what to do and not what is so."""
    if link.left is None or lone(link.left) is None or link.sign not in EQUALS:
        return False
    if link.sign == ":=":
        return link.left in tree.walk(link.right)
    return (
        isinstance(link.right, tree.Sum) and len(link.right.terms) == 2 and link.right.terms[0] == link.left
    )
