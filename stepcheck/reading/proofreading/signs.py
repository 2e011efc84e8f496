"""Rules about signs that are lost, doubled or mistyped."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from stepcheck.reading.elaborate.names import factors_of, integer, joined, lone, operator_of
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.proofreading.binding import SERIES, is_d
from stepcheck.reading.proofreading.line import Line, Misprint, quoted


def broken_side(line: Line) -> Iterator[Misprint]:
    """A bracket that is never closed, or an operator with nothing after it."""
    side = line.side.node
    if isinstance(side, tree.Unparsed) and side.is_broken:
        yield Misprint(side.reason, side.culprit)


def mistyped_range(line: Line) -> Iterator[Misprint]:
    """A sum from i - 1, 1 = 1 or i = i, or up to its own index."""
    for binder in line.side.binders:
        sign = binder.sign
        if binder.kind not in SERIES or not isinstance(sign, tree.Scripted) or not (sign.sub and sign.sup):
            continue
        indices = {
            use.letter for use in binder.body if use.setting.owner and use.letter not in line.side.bound
        }
        match sign.sub:
            case tree.Sum(("+", "-"), (tree.Name(letter), tree.Number("0" | "1"))) if letter in indices:
                yield Misprint(
                    f"the range {quoted(sign.sub)} has a minus sign in place of $=$", sign.sub.span
                )
            case tree.Chain((tree.Number(), tree.Number()), (tree.Relation("="),)):
                yield Misprint(
                    f"the range {quoted(sign.sub)} has a number in place of its index", sign.sub.span
                )
            case tree.Chain((tree.Name() as index, first), (tree.Relation("="),)) if index in (
                first,
                sign.sup,
            ):
                yield Misprint(f"{quoted(index)} is both the index and an end of its range", sign.span)


def lost_integral(line: Line) -> Iterator[Misprint]:
    """∫ f(x) dx = g(x) dx."""
    if not line.before or line.side.has("int"):
        return
    factors = factors_of(line.side.node)
    variables = {binder.variable for binder in line.before[-1].binders if binder.kind == "int"}
    if len(factors) > 2 and is_d(factors[-2]) and factors[-1] in variables:
        yield Misprint(
            f"the integral sign is gone, but its {quoted(joined(factors[-2:]))} is still here",
            factors[-2].span.to(factors[-1].span),
        )


def mistyped_derivative(line: Line) -> Iterator[Misprint]:
    """∂f/x, or ∂²f/∂x."""
    for part in line.side.parts:
        if not isinstance(part, tree.Fraction):
            continue
        (sign, *operand), bottom = factors_of(part.numerator), factors_of(part.denominator)
        if operator_of(sign) != "partial" or any(operator_of(each) == "partial" for each in operand):
            continue
        is_second = isinstance(sign, tree.Scripted) and integer(sign.sup) == 2
        if isinstance(sign, tree.Operator) and lone(part.denominator):
            yield Misprint(rf"this derivative has no $\partial$ before {quoted(bottom[0])}", bottom[0].span)
        elif is_second and len(bottom) == 2 and isinstance(bottom[0], tree.Operator) and lone(bottom[1]):
            yield Misprint("this derivative is of second order above and of first order below", part.span)


def doubled_logarithm(line: Line) -> Iterator[Misprint]:
    """log log x, after a side whose logarithms are single and which has no sum or integral to work out."""
    if not line.before or not line.is_equation:
        return
    products = [part for part in line.before[-1].parts if isinstance(part, tree.Product)]
    depths = (sum(getattr(each, "name", "") == "log" for each in tree.walk(part)) for part in products)
    if len(line.before) > 1 and not line.before[-1].binders and max(depths, default=0) == 1:
        for part in line.side.parts:
            for first, second in pairwise(part.factors if isinstance(part, tree.Product) else ()):
                if first == second and operator_of(first) == "log":
                    yield Misprint("the logarithm is written twice", first.span.to(second.span))
