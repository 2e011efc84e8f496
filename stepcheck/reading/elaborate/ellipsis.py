r"""Sums written with dots: `x_1 y_1 + \dots + x_n y_n` becomes a sum over an index."""

from dataclasses import fields, replace
from typing import Any

from stepcheck.reading.elaborate.names import integer, is_symbol, letters_in
from stepcheck.reading.latex.syntax import tree


class _NoPattern(Exception):
    pass


def without_dots(node: tree.Sum) -> tree.Expr:
    """The same sum with a summation sign for its dots, where the terms around them show one pattern."""
    place = next((k for k, term in enumerate(node.terms) if is_symbol(term, r"\dots")), 0)
    if not 0 < place < len(node.terms) - 1:
        return node
    span, used = node.span, letters_in(node)
    index = tree.Name(next((letter for letter in "ijkl" if letter not in used), r"\iota"), span=span)
    run: list[tuple[tree.Expr, int, tree.Expr]] = []
    for term, sign in zip(node.terms[place - 1 :: -1], node.signs[place - 1 :: -1], strict=True):
        ends: set[tuple[Any, Any]] = set()
        try:
            body = _pattern(term, node.terms[place + 1], index, ends)
        except _NoPattern:
            break
        if len(ends) != 1 or sign != node.signs[place + 1] or sign != node.signs[place]:
            break
        ((first, last),) = ends
        if run and (body, int(first.text) + 1, last) != run[-1]:
            break
        run.append((body, int(first.text), last))
    if not run:
        return node
    body, first, last = run[-1]
    start = tree.Chain(
        (index, tree.Number(str(first), span=span)), (tree.Relation("=", span=span),), span=span
    )
    sign_of_sum = tree.Scripted(tree.Operator("sum", span=span), start, last, span=span)
    series = tree.Product((sign_of_sum, tree.Group("{", (body,), span=span)), span=span)
    begin = place - len(run)
    terms = (*node.terms[:begin], series, *node.terms[place + 2 :])
    return tree.Sum((*node.signs[: begin + 1], *node.signs[place + 2 :]), terms, span=span)


def _pattern(early: Any, late: Any, index: tree.Name, ends: set[tuple[Any, Any]]) -> Any:
    if early == late:
        return early
    if isinstance(early, tree.Number) and integer(early) is not None and isinstance(late, tree.Node):
        ends.add((early, late))
        return index
    if isinstance(early, tuple) and isinstance(late, tuple) and len(early) == len(late):
        return tuple(_pattern(one, other, index, ends) for one, other in zip(early, late, strict=True))
    if isinstance(early, tree.Node) and type(early) is type(late):
        names = [each.name for each in fields(early) if each.compare]
        return replace(
            early, **{n: _pattern(getattr(early, n), getattr(late, n), index, ends) for n in names}
        )
    raise _NoPattern
