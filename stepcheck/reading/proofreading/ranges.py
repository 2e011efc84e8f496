"""Rules about what is written below and above a sum or a product."""

from __future__ import annotations

from collections.abc import Iterator

from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.printing import to_latex
from stepcheck.reading.proofreading.binding import SERIES, Binder
from stepcheck.reading.proofreading.line import ChainLine, Misprint, quoted


def mistyped_range(line: ChainLine) -> Iterator[Misprint]:
    """A sum from i - 1, 1 = 1, i = i or i = o, from n to n, or up to its own index."""
    for binder in line.side.binders:
        below = getattr(binder.sign, "sub", None)
        if binder.kind not in SERIES or binder.end is None:
            continue
        match below:
            case tree.Sum(("+", "-"), (tree.Name(letter), tree.Number("0" | "1"))):
                is_an_index = any(use.letter == letter and use.nesting.owner for use in binder.body)
                if is_an_index and letter not in line.side.bound:
                    yield Misprint(f"the range {quoted(below)} has a minus sign in place of $=$", below.span)
            case tree.Chain((tree.Number(), tree.Number()), (tree.Relation("="),)):
                yield Misprint(f"the range {quoted(below)} has a number in place of its index", below.span)
            case tree.Chain((tree.Name() as index, first), (tree.Relation("="),)):
                if index in (first, binder.end):
                    message = f"{quoted(index)} is both the index and an end of its range"
                    yield Misprint(message, binder.sign.span)
                elif first == binder.end and isinstance(first, tree.Name):
                    yield Misprint(f"this {binder.noun} starts where it ends, at {quoted(first)}", first.span)
                elif getattr(first, "text", "") in ("o", "O", "l") and line.is_unheard_of(to_latex(first)):
                    yield Misprint(
                        f"the range starts at the letter {quoted(first)}, and not at a number", first.span
                    )


def bound_twice(line: ChainLine) -> Iterator[Misprint]:
    """∑_i ∑_i, with nothing between them."""
    series = {id(binder.sign): (binder, index) for binder, index in line.side.series}
    for first, second in line.side.neighbours:
        if id(first) in series and id(second) in series:
            (_, outer), (binder, index) = series[id(first)], series[id(second)]
            if index == outer:
                message = f"this {binder.noun} and the one round it both run over {quoted(index)}"
                yield Misprint(message, second.span)


def range_from_nowhere(line: ChainLine) -> Iterator[Misprint]:
    """∑_{i=1}^n a_i = ∑_{i=1}^m a_i, where the text has no m."""
    earlier = line.before[-1].series if line.follows_equals else []
    for place, (binder, index) in enumerate(line.side.series):
        if not (isinstance(end := binder.end, tree.Name) and line.is_unheard_of(end.text)):
            continue
        for other, its_index in (*earlier, *line.side.series[:place]):
            is_alike = its_index == index and bool(_members(binder, index) & _members(other, index))
            if is_alike and isinstance(other.end, tree.Name) and other.end != end:
                message = f"{quoted(end)} comes from nowhere: the range was up to {quoted(other.end)}"
                yield Misprint(message, end.span)


def _members(binder: Binder, index: tree.Name) -> set[tree.Expr]:
    return {use.nesting.owner.base for use in binder.body if use.name == index and use.nesting.owner}


def wrong_count(line: ChainLine) -> Iterator[Misprint]:
    """(1/B) ∑_{b=1}^K, or (1/M) ∑_{n=1}^N where the text has no M. (1/n) ∑_{i=1}^N may well be meant."""
    for first, second in line.side.neighbours:
        match first, second:
            case (
                tree.Fraction(tree.Number("1"), tree.Name(count) as divisor),
                tree.Scripted(
                    tree.Operator("sum"), tree.Chain((tree.Name(index), tree.Number("1"))), tree.Name(end)
                ),
            ) if count != end and count.isupper() and end.isupper():
                is_a_stranger = count in "MN" and end == index.upper() and line.is_unheard_of(count)
                if count == index.upper() or is_a_stranger:
                    yield Misprint(f"a sum of ${end}$ terms is divided by ${count}$", divisor.span)
