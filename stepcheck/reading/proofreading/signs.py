"""Rules about signs that are lost, doubled or mistyped."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from stepcheck.reading.elaborate.names import factors_of, integer, joined, lone, operator_of
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.proofreading.binding import is_d, terms_of
from stepcheck.reading.proofreading.line import ChainLine, Misprint, quoted
from stepcheck.reading.proofreading.mentions import Mention

_FORMS_IN_SIGHT = 12  # formulas on either side


def broken_side(line: ChainLine) -> Iterator[Misprint]:
    """A bracket that is never closed, or an operator with nothing after it."""
    side = line.side.node
    if isinstance(side, tree.Unparsed) and side.is_broken:
        yield Misprint(side.reason, side.culprit)


def lost_integral(line: ChainLine) -> Iterator[Misprint]:
    """∫ f(x) dx = g(x) dx."""
    if not line.follows_equals or line.side.has("int"):
        return
    before, side = line.before[-1], line.side.node
    integrals = [binder for binder in before.binders if binder.kind == "int"]
    if sum(use.letter == "d" for use in before.uses) > len(integrals):
        return  # d may be a quantity
    variables = {letter for binder in integrals for letter in binder.letters or ()}
    for factors in map(factors_of, terms_of(side)):
        is_alone = sum(map(is_d, factors)) == 1  # and not as in dy/dx
        for sign, name in pairwise(factors[1:] if is_alone else ()):
            if is_d(sign) and isinstance(name, tree.Name) and name.text in variables:
                left_over = joined((sign, name))
                message = f"the integral sign is gone, but its {quoted(left_over)} is still here"
                yield Misprint(message, left_over.span)


def mistyped_derivative(line: ChainLine) -> Iterator[Misprint]:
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


def doubled_logarithm(line: ChainLine) -> Iterator[Misprint]:
    """log log x, in the working of a chain whose logarithms were single."""
    if len(line.before) < 2 or not line.is_equation:
        return
    before = line.before[-1]
    was_single = sum(getattr(part, "name", "") == "log" for part in before.parts) == 1
    for first, second in line.side.neighbours if was_single and not before.binders else ():
        if first == second and operator_of(first) == "log" and line.side.letters <= before.letters:
            yield Misprint("the logarithm is written twice", first.span.to(second.span))


def doubled_transpose(line: ChainLine) -> Iterator[Misprint]:
    """v'v'w, which fits no vector v. A prime is a transpose only where a form such as v'Aw shows it."""
    for product in (part for part in line.side.parts if isinstance(part, tree.Product)):
        for first, second in pairwise(product.factors[:-1]):
            if not (isinstance(first, tree.Transpose) and first == second and (name := lone(first.base))):
                continue
            forms = line.mentions.count(Mention.TRANSPOSED, name.name.text, line.formula, _FORMS_IN_SIGHT)
            if name.name.text.islower() and (forms or first.mark != "'"):
                message = f"{quoted(first)} is a row, and cannot multiply itself"
                yield Misprint(message, first.span.to(second.span))
