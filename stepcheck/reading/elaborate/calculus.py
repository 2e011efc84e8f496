"""Derivatives and integrals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from stepcheck import terms
from stepcheck.reading.elaborate import conventions
from stepcheck.reading.elaborate.arithmetic import added, transposed
from stepcheck.reading.elaborate.constraints import (
    Alternative,
    Constraints,
    NotRead,
    PreTerm,
    Setting,
    Strength,
    combined,
    unknown_pair,
)
from stepcheck.reading.elaborate.functions import root_of
from stepcheck.reading.elaborate.names import (
    bare,
    factors_of,
    integer,
    is_bracket,
    is_symbol,
    joined,
    letters_in,
    lone,
    operator_of,
    split,
    without_sup,
)
from stepcheck.reading.elaborate.ranges import sizes_of
from stepcheck.reading.elaborate.relations import square_name
from stepcheck.reading.elaborate.shape_inference import UNIT, Same, Slope
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.printing import to_latex

MAX_ORDER = 4
_ROWS = Alternative("row gradient", "a gradient has the shape of its variable", "gradients are read as rows")
_TRANSPOSED = Alternative(
    "transposed gradient", _ROWS.usual, "a derivative in a matrix is read as its transpose", Strength.UNUSUAL
)


def _is_d(constraints: Constraints, node: tree.Expr) -> bool:
    base = bare(node)
    if isinstance(base, tree.Name):
        has_sub = isinstance(node, tree.Scripted) and node.sub is not None
        is_plain = (base.text, base.font, base.accents) == ("d", "", ()) and not has_sub
        return is_plain and not isinstance(node, tree.Transpose) and "d" not in constraints.lexicon.declared
    return operator_of(node) in ("d", "partial")


def _variables(constraints: Constraints, node: tree.Fraction) -> list[tree.Expr]:
    """The variables under the line of a derivative, the innermost first. Empty for another fraction."""
    top, below = factors_of(node.numerator)[0], factors_of(node.denominator)
    if len(below) % 2 or not all(_is_d(constraints, sign) for sign in (top, *below[::2])):
        return []
    order = integer(top.sup) if isinstance(top, tree.Scripted) else 1
    variables = [each.items[0] if isinstance(each, tree.Group) else each for each in below[1::2]]
    last = variables[-1]
    is_repeated = len(variables) == 1 and order is not None and 1 < order <= MAX_ORDER
    if order and is_repeated and isinstance(last, tree.Scripted) and integer(last.sup) == order:
        variables = [without_sup(last)] * order
    if len(variables) != order:
        raise NotRead("the order of this derivative is not understood", node.span)
    return variables[::-1]


def derivative_variables(constraints: Constraints, node: tree.Expr) -> list[tree.Expr]:
    """The variables of a sign such as ∂/∂x, which applies to what follows."""
    if isinstance(node, tree.Fraction) and len(factors_of(node.numerator)) == 1:
        return _variables(constraints, node)
    if operator_of(node) == "partial" and isinstance(node, tree.Scripted) and node.sub and not node.sup:
        return [node.sub]
    return []


def derivative_fraction(constraints: Constraints, node: tree.Fraction) -> PreTerm | None:
    top = factors_of(node.numerator)
    variables = _variables(constraints, node) if len(top) > 1 else []
    return derivative(constraints, joined(top[1:]), variables) if variables else None


def nabla(constraints: Constraints, sign: tree.Expr, body: tree.Expr) -> PreTerm:
    sub, sup = (sign.sub, sign.sup) if isinstance(sign, tree.Scripted) else (None, None)
    *_, last = factors_of(body)
    if sub is None and last is not body and isinstance(last, tree.Group) and len(last.items) == 1:
        sub = last.items[0]
    if sub is None and (name := lone(body)) and (call := constraints.lexicon.calls.get(name.plain)):
        return nabla(constraints, sign, call)
    if sub is None or lone(sub) is None or (sup is not None and integer(sup) != 2):
        raise NotRead("it is not said in which variable this gradient is taken", sign.span)
    return derivative(constraints, body, [sub] * (2 if sup else 1))


def derivative(constraints: Constraints, body: tree.Expr, variables: Sequence[tree.Expr]) -> PreTerm:
    body, point = _estimate_replaced(body, variables[0])
    outer, constraints.is_differentiating = constraints.is_differentiating, True
    try:
        preterm = constraints.read(body)
    finally:
        constraints.is_differentiating = outer
    is_plain = len(variables) == 1
    for node in variables:
        is_row = isinstance(node, tree.Transpose)
        preterm, variable = _gradient(
            constraints, preterm, node.base if isinstance(node, tree.Transpose) else node
        )
        is_matrix = any(letter.lstrip("\\")[0].isupper() for letter in letters_in(bare(node)))
        if is_plain and (is_row or constraints.prefers(_TRANSPOSED if is_matrix else _ROWS)):
            preterm = transposed(preterm)
    if point is None:
        return preterm
    if (
        (found := split(variables[0]))
        and found[1] is not None
        and not square_name(constraints.lexicon, *found)
    ):
        variable, point = constraints.read(root_of(constraints, variables[0])), root_of(constraints, point)
    return _at(constraints, preterm, variable, constraints.read(point))


def _estimate_replaced(body: tree.Expr, variable: tree.Expr) -> tuple[tree.Expr, tree.Expr | None]:
    """The derivative of f(β̂) in β is that of f(β), at β̂."""
    match body, split(variable):
        case tree.Product((head, tree.Group("(", items) as group)), (name, power) if variable not in items:
            for item in items:
                other, its_power = split(item) or (None, None)
                if other and (other.name.text, other.slots, its_power) == (name.name.text, name.slots, power):
                    arguments = tuple(variable if each is item else each for each in items)
                    return replace(body, factors=(head, replace(group, items=arguments))), item
    return body, None


def _gradient(constraints: Constraints, body: PreTerm, node: tree.Expr) -> tuple[PreTerm, PreTerm]:
    found = split(node)
    if found is None or (found[1] is not None and integer(found[1]) not in (2, -1)):
        raise NotRead(f"a derivative in ${to_latex(node)}$ is not understood", node.span)
    with constraints.collecting(constraints.varied):
        variable = constraints.read(node)
    pair = unknown_pair()
    constraints.rules.append(Slope(body.pair, variable.pair, pair))

    def make(inner: terms.Term, moving: terms.Term) -> terms.Term:
        if isinstance(moving, terms.Pow) and moving.is_scalar:
            # By the chain rule, as in the derivative in σ².
            return terms.Gradient(inner, moving.base) / terms.Gradient(moving, moving.base)
        if isinstance(moving, terms.Pow) and isinstance(moving.base, terms.Var) and integer(found[1]) == -1:
            inverse = terms.fresh(moving.base, inner)
            assert isinstance(inverse, terms.Var)
            return terms.At(
                terms.Gradient(terms.At(inner, moving.base, inverse.inv), inverse), inverse, moving
            )
        if not isinstance(moving, terms.Var | terms.Member | terms.Entry):
            raise NotRead(f"a derivative in ${moving}$ is not understood", node.span)
        return terms.Gradient(inner, moving)

    return combined(pair, make, body, variable), variable


def _at(constraints: Constraints, body: PreTerm, variable: PreTerm, value: PreTerm) -> PreTerm:
    def make(inner: terms.Term, moving: terms.Term, point: terms.Term) -> terms.Term:
        return terms.At(inner, _plain_variable(moving), point)

    constraints.alike(variable.pair, value.pair)
    return combined(body.pair, make, body, variable, value)


def _plain_variable(term: terms.Term) -> terms.Var:
    if not isinstance(term, terms.Var):
        raise NotRead(f"${term}$ is not understood as a variable here")
    return term


def at_a_point(constraints: Constraints, factors: Sequence[tree.Expr]) -> PreTerm | None:
    """f|_{x = a} and f|_a^b."""
    bar = factors[-1]
    if len(factors) < 2 or not (isinstance(bar, tree.Scripted) and is_symbol(bar.base, "|") and bar.sub):
        return None
    if bar.sup is not None:
        return between_limits(constraints, joined(factors[:-1]), bar.sub, bar.sup)
    if not (isinstance(bar.sub, tree.Chain) and len(bar.sub.sides) == 2):
        raise NotRead("it is not said which variable takes this value", bar.span)
    return _at(constraints, constraints.read(joined(factors[:-1])), *map(constraints.read, bar.sub.sides))


def between_limits(constraints: Constraints, body: tree.Expr, lower: tree.Expr, upper: tree.Expr) -> PreTerm:
    if isinstance(lower, tree.Chain) and len(lower.sides) == 2:
        variable, lower = lower.sides
    elif len(letters := letters_in(body) & conventions.INTEGRATION_VARIABLES) == 1:
        variable = tree.Name(min(letters), span=body.span)
    else:
        raise NotRead("it is not said which variable takes these limits", lower.span)
    inner, moving = constraints.read(body), constraints.scalar(variable)
    ends = [upper.sides[-1] if isinstance(upper, tree.Chain) else upper, lower]
    return added(constraints, "+-", [_at(constraints, inner, moving, constraints.read(end)) for end in ends])


def _differentials(factors: Sequence[tree.Expr]) -> list[int]:
    def is_d(node: tree.Expr) -> bool:
        return operator_of(node) == "d" or node == tree.Name("d", span=node.span)

    return [k for k in range(len(factors) - 1) if is_d(factors[k]) and split(factors[k + 1])]


def with_integrands_joined(node: tree.Sum) -> tree.Sum:
    """Bracket the terms between an integral sign and its dx."""
    for place, term in enumerate(node.terms):
        factors = factors_of(term)
        start = max((k for k, factor in enumerate(factors) if operator_of(factor) == "int"), default=None)
        if start is None or _differentials(factors[start:]) or start + 1 == len(factors):
            continue
        for end in range(place + 1, len(node.terms)):
            closing = factors_of(node.terms[end])
            if (found := _differentials(closing)) and found[0] and "int" not in map(operator_of, closing):
                parts = (
                    joined(factors[start + 1 :]),
                    *node.terms[place + 1 : end],
                    joined(closing[: found[0]]),
                )
                body = tree.Sum(("+", *node.signs[place + 1 : end + 1]), parts, span=node.span)
                whole = joined(
                    [*factors[: start + 1], tree.Group("{", (body,), span=node.span), *closing[found[0] :]]
                )
                signs = node.signs[: place + 1] + node.signs[end + 1 :]
                rest = tree.Sum(signs, (*node.terms[:place], whole, *node.terms[end + 1 :]), span=node.span)
                return with_integrands_joined(rest)
    return node


def integral(constraints: Constraints, factors: Sequence[tree.Expr]) -> tuple[PreTerm, int]:
    """The integral that `factors` start with, and how many of them it takes."""
    sign, depth = factors[0], 0
    differentials = _differentials(factors)
    for place, factor in enumerate(factors):
        depth += (operator_of(factor) == "int") - (place in differentials)
        if depth == 0:
            break
    else:
        raise NotRead("this integral has no differential such as $dx$", sign.span)
    one = tree.Number("1", span=sign.span)
    inside, used = factors[1:place], place + 2
    if not inside and used < len(factors):
        inside, used = factors[used:], len(factors)
    body, variable = constraints.read(joined(inside or [one])), constraints.read(factors[place + 1])
    region = _region(constraints, sign, variable)

    def make(setting: Setting) -> terms.Term:
        moving = _plain_variable(setting.build(variable))
        return terms.Integral(setting.build(body), moving, setting.build(region) if region else None)

    return PreTerm(body.pair, make), used


def _region(constraints: Constraints, sign: tree.Expr, variable: PreTerm) -> PreTerm | None:
    lower, upper = (sign.sub, sign.sup) if isinstance(sign, tree.Scripted) else (None, None)
    if lower is None:
        return None
    if upper is None:
        if (sizes := sizes_of(lower)) is not None and isinstance(bare(lower), tree.Name):
            constraints.rules += [Same(variable.pair[0], terms.ONE)] * (not sizes)
            if sizes or not isinstance(lower, tree.Scripted):
                return None
        name = lone(lower)
        region = terms.Region(name.plain if name else to_latex(lower))
        if name is None or is_bracket(lower) or constraints.literals:
            raise NotRead(f"the region ${to_latex(lower)}$ is not understood", lower.span)
        return combined(UNIT, region, variable)
    constraints.alike(variable.pair, UNIT)
    ends = [
        None if _is_infinite(end, way) else constraints.scalar(end)
        for end, way in ((lower, "-"), (upper, "+"))
    ]
    if ends[0] and ends[1]:
        return combined(UNIT, terms.Between, variable, ends[0], ends[1])
    if ends[0]:
        return combined(UNIT, lambda x, end: terms.Indicator(x >= end), variable, ends[0])
    return ends[1] and combined(UNIT, lambda x, end: terms.Indicator(x < end), variable, ends[1])


def _is_infinite(node: tree.Expr, sign: str) -> bool:
    if isinstance(node, tree.Sum):
        return node.signs == (sign,) and is_symbol(node.terms[0], r"\infty")
    return sign == "+" and is_symbol(node, r"\infty")
