"""Sums and products over an index."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from stepcheck import terms
from stepcheck.reading.elaborate import atoms
from stepcheck.reading.elaborate.arithmetic import added, multiplied
from stepcheck.reading.elaborate.constraints import (
    Alternative,
    Constraints,
    NotRead,
    PreTerm,
    Strength,
    combined,
    constant,
)
from stepcheck.reading.elaborate.names import (
    factors_of,
    is_symbol,
    letters_in,
    lone,
    operator_of,
    split,
)
from stepcheck.reading.elaborate.ranges import Limits, index_and_limits, one_sign_an_index
from stepcheck.reading.elaborate.relations import OPERATORS
from stepcheck.reading.elaborate.shape_inference import UNIT
from stepcheck.reading.elaborate.usage import children
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.printing import to_latex

MAX_UNROLLED_DEPTH = 3
_COMPARISONS = (r"\ne", "<", ">", r"\le", r"\ge")
_REACH = Alternative(
    "reach of a sum",
    "a sum is read as ending at the next + or −",
    "a sum is read as reaching over the terms after it",
    Strength.UNUSUAL,
)


def series(constraints: Constraints, sign: tree.Expr, body: tree.Expr) -> PreTerm:
    is_sum = operator_of(sign) == "sum"
    index, limits = index_and_limits(sign)
    sub = sign.sub if isinstance(sign, tree.Scripted) else None
    first, *others = one_sign_an_index(sign)
    if others:
        return series(constraints, first, tree.Product((*others, *factors_of(body)), span=body.span))
    if index is None and (compared := _over_a_comparison(constraints, is_sum, sign, body)):
        return compared
    if sub is not None and index is None:
        return _over_a_set(constraints, is_sum, sub, body)
    letter = index.text if index else _implied_index(constraints, sign, body)
    if letter not in _subscript_letters(body) and limits is None and letter not in ("i", "j"):
        return _over_a_set(constraints, is_sum, tree.Name(letter, span=sign.span), body)
    limits = limits or _implied_limits(constraints, letter, body)
    values = limits.values(constraints.literals)
    if values and sum(value is not None for value in constraints.literals.values()) < MAX_UNROLLED_DEPTH:
        parts = []
        for value in values:
            with constraints.binding(letter, value):
                parts.append(constraints.read(body))
        return added(constraints, "+" * len(parts), parts) if is_sum else multiplied(constraints, parts)
    return _symbolic(constraints, is_sum, letter, limits, lambda: constraints.read(body))


def _symbolic(
    constraints: Constraints, is_sum: bool, letter: str, limits: Limits, body: Callable[[], PreTerm]
) -> PreTerm:
    first = atoms.index(constraints, limits.first, None)
    if is_symbol(limits.last, r"\infty"):
        # What holds for every partial sum holds in the limit, though not the other way round.
        constraints.doubts.append("an infinite series is only compared term by term")
        last = constant(terms.Count(r"\infty"))
    else:
        last = constraints.scalar(limits.last)
    with constraints.binding(letter, None, limits):
        term = body()
    if not is_sum:
        constraints.alike(term.pair, UNIT)
    kind = terms.Sum if is_sum else terms.Product
    return combined(term.pair, kind, term, constant(terms.Index(letter)), first, last)


def _subscript_letters(body: tree.Expr) -> list[str]:
    found = (split(node) for node in tree.walk(body) if isinstance(node, tree.Scripted))
    return [letter for name in found if name for slot in name[0].slots for letter in sorted(letters_in(slot))]


def _implied_index(constraints: Constraints, sign: tree.Expr, body: tree.Expr) -> str:
    for letter in _subscript_letters(body):
        if letter in constraints.lexicon.usage.indices and letter not in constraints.literals:
            return letter
    raise NotRead("it is not said what this sum runs over", sign.span)


def _implied_limits(constraints: Constraints, letter: str, body: tree.Expr) -> Limits:
    """The range of a family in `body`, or else that which the letter has elsewhere, or else 1 to n."""
    with constraints.binding(letter, None):
        for node in tree.walk(body):
            if isinstance(node, tree.Scripted) and (found := split(node)):
                symbol, indices = constraints.lexicon.resolve(found[0], constraints.literals)
                for index, limits in zip(indices, constraints.lexicon.limits(symbol), strict=False):
                    if limits and to_latex(index) == letter:
                        return limits
    usual = constraints.lexicon.usage.range_of(letter)
    is_guess = not constraints.lexicon.usage.indices.get(letter)
    if (
        is_guess
        and not _is_written(constraints, to_latex(usual.last))
        and (size := _entries(constraints, letter, body))
    ):
        return Limits(usual.first, size)
    return usual


def _entries(constraints: Constraints, letter: str, body: tree.Expr) -> tree.Expr | None:
    """How many entries the letter runs over, if it indexes a vector or matrix that the step has whole."""
    spaces = constraints.lexicon.usage.spaces
    scripted = (node for node in tree.walk(body) if isinstance(node, tree.Scripted))
    for name, _ in filter(None, map(split, scripted)):
        slots = list(map(to_latex, name.slots))
        if letter not in slots or name.outline in constraints.lexicon.declared:
            continue
        for whole in (name.name.text, name.name.text.upper()):
            fitting = [sizes for sizes in spaces.get(whole, ()) if len(sizes) == len(slots)]
            if len(fitting) == 1 and _is_written(constraints, whole):
                return fitting[0][slots.index(letter)]
    return None


def _is_written(constraints: Constraints, letter: str) -> bool:
    """Whether the step has it with no index."""

    def has(node: tree.Node) -> bool:
        if isinstance(node, tree.Name | tree.Scripted) and (found := split(node)):
            name, power = found
            return name.plain == letter or (power is not None and has(power))
        return any(map(has, children(node)))

    return any(map(has, constraints.written))


def _over_a_comparison(
    constraints: Constraints, is_sum: bool, sign: tree.Expr, body: tree.Expr
) -> PreTerm | None:
    """A sum over j ≠ i, or over all pairs with i < j or 1 ≤ i < j ≤ n."""
    if not (isinstance(sign, tree.Scripted) and isinstance(sub := sign.sub, tree.Chain)):
        return None
    limits = Limits(tree.Number("1", span=sub.span), sign.sup) if sign.sup else None
    if len(sub.sides) == 4 and sub.relations[0].sign == sub.relations[2].sign == r"\le":
        limits = Limits(sub.sides[0], sub.sides[3])
        sub = replace(sub, sides=sub.sides[1:3], relations=sub.relations[1:2])
    letters = [side.text for side in sub.sides if isinstance(side, tree.Name)]
    if len(letters) != 2 or len(sub.sides) != 2 or sub.relations[0].sign not in _COMPARISONS:
        return None
    indices = constraints.lexicon.usage.indices.keys() | _subscript_letters(body)
    unbound = [letter for letter in letters if letter not in constraints.literals]
    if not unbound or not set(unbound) <= indices:
        return None
    summed = [
        unbound[0],
        *(each for each in unbound[1:] if not any(_is_free(each, side) for side in constraints.written)),
    ]
    limits = limits or next(filter(None, map(constraints.bound_limits.get, letters)), None)
    limits = limits or _implied_limits(constraints, summed[0], body)

    def nested(remaining: Sequence[str]) -> PreTerm:
        if remaining:
            return _symbolic(constraints, is_sum, remaining[0], limits, lambda: nested(remaining[1:]))
        ends = [atoms.index(constraints, side, limits) for side in sub.sides]
        operator = OPERATORS[sub.relations[0].sign]
        weight = combined(UNIT, lambda i, j: terms.Indicator(terms.Relation(i, operator, j)), *ends)
        return _weighted(constraints, is_sum, weight, body)

    return nested(summed)


def _is_free(letter: str, node: tree.Node) -> bool:
    """Whether the letter is a subscript outside every sum or product over it."""
    if isinstance(node, tree.Product):
        signs = (
            k
            for k, each in enumerate(node.factors)
            if operator_of(each) in ("sum", "prod") and letter in letters_in(each)
        )
        return any(_is_free(letter, factor) for factor in node.factors[: next(signs, len(node.factors))])
    if isinstance(node, tree.Scripted) and (found := split(node)):
        return any(letter in letters_in(slot) for slot in found[0].slots)
    return any(_is_free(letter, child) for child in children(node))


def _weighted(constraints: Constraints, is_sum: bool, weight: PreTerm, body: tree.Expr) -> PreTerm:
    if is_sum:
        return multiplied(constraints, [weight, constraints.read(body)])
    return combined(UNIT, lambda chosen, factor: 1 + chosen * (factor - 1), weight, constraints.scalar(body))


def _over_a_set(constraints: Constraints, is_sum: bool, sub: tree.Expr, body: tree.Expr) -> PreTerm:
    """A sum over i ∈ S is one over all i, with an unknown weight that is 0 or 1."""
    subject = sub.sides[0] if isinstance(sub, tree.Chain) else sub
    name = lone(subject)
    if name is None or name.slots or name.name.text in constraints.literals:
        raise NotRead(f"a sum over ${to_latex(sub)}$ is not understood", sub.span)
    letter, span = name.name.text, sub.span
    others = sorted(letters_in(sub) & constraints.literals.keys())
    places = [
        constant(terms.Index(letter)),
        *(constraints.read(tree.Name(each, span=span)) for each in others),
    ]
    weight = atoms.opaque(constraints, rf"\mathbf{{1}}_{{{to_latex(sub)}}}", places)
    limits = Limits(tree.Number("1", span=span), tree.Symbol(r"\infty", span=span))
    return _symbolic(
        constraints, is_sum, letter, limits, lambda: _weighted(constraints, is_sum, weight, body)
    )


def with_reach(constraints: Constraints, node: tree.Sum) -> tree.Sum:
    """Bring under a summation sign the terms after it that use its index."""
    for place, term in enumerate(node.terms[:-1]):
        factors = factors_of(term)
        start = next((k for k, factor in enumerate(factors) if operator_of(factor) == "sum"), None)
        index = None if start is None else index_and_limits(factors[start])[0]
        if start is None or index is None or start + 1 == len(factors):
            continue
        later = node.terms[place + 1 :]
        plain = next((k for k, each in enumerate(later) if _has_series(each)), len(later))
        using = [k + 1 for k in range(plain) if index.text in _subscript_letters(later[k])]
        taken = using[-1] if using and index.text not in constraints.literals else 0
        if taken < plain and constraints.prefers(_REACH):
            taken = plain
        if taken:
            span, end = term.span.to(later[taken - 1].span), place + taken + 1
            inner = next(k for k in range(start, len(factors)) if operator_of(factors[k]) != "sum")
            first = tree.Product(factors[inner:], span=span)
            body = tree.Sum(("+", *node.signs[place + 1 : end]), (first, *later[:taken]), span=span)
            whole = tree.Product((*factors[:inner], tree.Group("(", (body,), span=span)), span=span)
            signs, parts = (
                node.signs[: place + 1] + node.signs[end:],
                (*node.terms[:place], whole, *later[taken:]),
            )
            return with_reach(constraints, tree.Sum(signs, parts, span=node.span))
    return node


def _has_series(term: tree.Expr) -> bool:
    return any(isinstance(node, tree.Operator) and node.name in ("sum", "prod") for node in tree.walk(term))
