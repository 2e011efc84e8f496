r"""`\Delta x` as one name, in a document that never uses `\Delta` as a quantity of its own.

>>> from stepcheck.reading.latex.source.statements import parse_latex
>>> from stepcheck.reading.latex.syntax.printing import to_latex
>>> [to_latex(each) for each in joined(parse_latex(r"\Delta y_i = a \Delta x^2"))]
['\\Delta{y}_{i} = a \\Delta{x}^{2}']
"""

from collections.abc import Sequence
from dataclasses import replace

from stepcheck.reading.elaborate.names import rewritten
from stepcheck.reading.latex.source.document import Document, Formula, GivenComment
from stepcheck.reading.latex.source.statements import GivenLine
from stepcheck.reading.latex.syntax import tree

_DELTA = r"\Delta"


def with_increments(document: Document, lines: Sequence[GivenLine]) -> tuple[Document, list[GivenLine]]:
    """Both as they are, if a `\\Delta` in either stands alone, as a distance or a matrix does."""
    holders = [
        each for each in (*document.items, *lines) if isinstance(each, Formula | GivenComment | GivenLine)
    ]
    texts = [*(source.text for source in document.sources.values()), *(line.text for line in lines)]
    if not any("Delta" in text or "Δ" in text or "∆" in text for text in texts):
        return document, list(lines)
    changed = {id(each): joined(each.clauses) for each in holders if _has_delta(each.clauses)}
    if any(map(_has_delta, changed.values())):
        return document, list(lines)
    items = tuple(
        replace(item, clauses=changed[id(item)])
        if isinstance(item, Formula | GivenComment) and id(item) in changed
        else item
        for item in document.items
    )
    return replace(document, items=items), [
        replace(each, clauses=changed.get(id(each), each.clauses)) for each in lines
    ]


def joined(clauses: tuple[tree.Clause, ...]) -> tuple[tree.Clause, ...]:
    return tuple(replace(clause, chain=rewritten(clause.chain, _joined_product)) for clause in clauses)


def _has_delta(clauses: tuple[tree.Clause, ...]) -> bool:
    return any(_is_delta(node) for clause in clauses for node in tree.walk(clause.chain))


def _is_delta(node: tree.Node) -> bool:
    return isinstance(node, tree.Name) and node.text == _DELTA


def _joined_product(node: tree.Expr) -> tree.Expr | None:
    if not isinstance(node, tree.Product):
        return None
    factors: list[tree.Expr] = []
    for factor in rewritten(node.factors, _joined_product):
        # In x'Δx it is a matrix.
        follows = bool(factors) and _is_delta(factors[-1]) and not _closes_a_form(factors[-2:-1], factor)
        if follows and (increment := _increment(factor, factors[-1])):
            factors[-1] = increment
        else:
            factors.append(factor)
    return replace(node, factors=tuple(factors)) if factors[1:] else factors[0]


def _closes_a_form(before: list[tree.Expr], factor: tree.Expr) -> bool:
    return any(isinstance(each, tree.Transpose) and each.base == factor for each in before)


def _increment(node: tree.Expr, delta: tree.Expr) -> tree.Expr | None:
    span = delta.span.to(node.span)
    if isinstance(node, tree.Name):
        return replace(node, accents=(*node.accents, "Delta"), span=span)
    if isinstance(node, tree.Scripted | tree.Transpose) and (base := _increment(node.base, delta)):
        return replace(node, base=base, span=span)
    return None
