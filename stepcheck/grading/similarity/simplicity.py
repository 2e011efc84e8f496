"""Regrouping a term, and how far it is from simplified: the degree to which each name is written in it.

>>> from stepcheck.grading.similarity.forms import Forms
>>> x = t.scalar("x")
>>> degrees(Forms(loose=True).of(x * x - x * x + x))
Counter({('name x',): 2})
"""

from collections import Counter
from functools import lru_cache

from stepcheck import terms as t
from stepcheck.grading.similarity.forms import CHAIN, NAME, POWER, PRODUCT, SUM, TIMES, TRANSPOSE, Form
from stepcheck.terms.operands import factors_of, terms_of

_MOST_TERMS = 32
Degrees = Counter[tuple[str, ...]]
"""The degree of each name, keyed together with the functions that it stands inside."""


@lru_cache(maxsize=8192)
def regrouped(node: t.Node) -> t.Node:
    """Distribute common factors and split logarithms. Two sums are never multiplied together."""
    node = node.map(regrouped)
    match node:
        case t.Neg() | t.Div():
            return regrouped(node.meaning)
        case t.Transpose(t.Add(terms)):
            return t.Add(tuple(each.T for each in terms))
        case t.Add(terms):
            return t.Add(tuple(each for part in terms for each in terms_of(part)))
        case t.Mul(parts):
            factors = [each for part in parts for each in factors_of(part)]
            sums = [at for at, each in enumerate(factors) if isinstance(each, t.Add)]
            if len(sums) == 1 and len(summands := terms_of(factors[at := sums[0]])) <= _MOST_TERMS:
                return t.Add(tuple(t.Mul((*factors[:at], each, *factors[at + 1 :])) for each in summands))
        case t.Log(t.Mul(factors)) if all(each.is_scalar for each in factors):
            return regrouped(t.Add(tuple(t.Log(each) for each in factors)))
        case t.Log(t.Pow(base, exponent)):
            return regrouped(exponent * t.Log(base))
        case t.Log(t.Exp(exponent)):
            return exponent
        case t.Log(t.Number(value)) if value == 1:
            return t.as_term(0)
    return node


def degrees(form: Form) -> Degrees:
    """The degree of each name as written: x'x - x'x has degree 2 in x, since it is not yet cancelled."""
    if form.head.startswith(NAME):
        return Counter({(form.head,): int(not form.head.startswith(f"{NAME}#"))})
    # The limits of a sum are left out, like its index, so that two sums may change places.
    parts = [degrees(part) for part in (form.parts[:1] if form.head in ("sum", "product") else form.parts)]
    if form.head in (PRODUCT, CHAIN):
        return sum(parts, Degrees())
    highest = Degrees()
    for part in parts:
        highest |= part
    if form.head in (SUM, POWER, TRANSPOSE) or form.head.startswith(TIMES):
        return highest
    inside = Degrees()
    for heads, degree in highest.items():
        inside |= Counter({tuple(dict.fromkeys((form.head, *heads))): degree})
    return inside
