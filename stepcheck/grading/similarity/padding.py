"""Telling work from padding: the start or the goal again, with something put in that cancels."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import prod
from typing import Literal

from stepcheck.grading.similarity import forms
from stepcheck.grading.similarity.forms import Form, ScaledForm, as_sum, summands_of
from stepcheck.grading.similarity.resemblance import name_count, resemblance, skeleton
from stepcheck.terms import Add, Div, Mul, Neg, Node, Number, Pow, Term, Transpose
from stepcheck.terms.operands import product_of

WorkShown = Literal["work", "unclear", "padding"]
_MOST_MONOMIALS = 2000
_MOST_TERMS = 64
_WRAPPERS = frozenset({"E", "Trace", "Det", "Abs", "Log", "Exp", forms.POWER})


def work_in_form(line: Form, start: Form, goal: Form, expansion: Form | None = None) -> WorkShown:
    """Terms also cancel in honest work, as when brackets are multiplied out. That is never called padding.

    `expansion` is the start multiplied out. It is given where all three have one value.
    """
    if line in (start, goal):
        return "padding"
    if expansion is not None and _by_sign(line) == _by_sign(expansion) != _by_sign(goal):
        return "work" if _by_sign(line) != _by_sign(start) else "padding"
    if expansion is not None and _is_only_the_ends(line, start, goal):
        return "padding"
    for end in (start, goal):
        is_trimmed = _is_trimmed_to(end, line)
        added = _added_to(end, line) if is_trimmed or (expansion is not None and name_count(end)) else None
        if added is not None:
            monomials = _monomials(start)
            is_foreign = any(monomials.isdisjoint(_monomials(summand.form)) for summand in added)
            return "padding" if is_foreign or end is start else "unclear"
        if is_trimmed and end is start and name_count(line) != name_count(start):
            return "padding" if name_count(line) > name_count(start) else "work"
        if is_trimmed:
            # Whether like terms were collected or something cancelled, if the end is not there to see.
            is_inside = end is goal and trimmed(line) != trimmed(goal)
            is_from_start = is_inside and resemblance(line, start) > resemblance(line, goal)
            return "work" if is_from_start or _is_collecting(line, end) else "unclear"
    return "work"


def _is_trimmed_to(end: Form, line: Form) -> bool:
    """Whether the line becomes `end` once like terms cancel, up to the order and signs of factors."""
    short = trimmed(line)
    return short == trimmed(end) or (
        name_count(short) < name_count(line) and skeleton(short) == skeleton(trimmed(end))
    )


def _is_only_the_ends(line: Form, start: Form, goal: Form) -> bool:
    """Whether it is a mixture of the two, or one of them under a function that changes nothing."""
    terms, first, last = ({summand.form for summand in summands_of(form)} for form in (line, start, goal))
    if first < terms <= first | last:
        return True
    while line.head in _WRAPPERS:
        if (line := line.parts[0]) in (start, goal):
            return True
    return False


def multiplied_out(node: Node) -> Node:
    """The sum that multiplying out its brackets gives, with no terms collected."""
    return Add(tuple(_terms(node))) if isinstance(node, Term) else node


def _terms(term: Term) -> list[Term]:
    match term:
        case Add(parts):
            return [each for part in parts for each in _terms(part)]
        case Neg() | Div():
            return _terms(term.meaning)
        case Transpose(matrix):
            return [each.T for each in _terms(matrix)]
        case Pow(base, Number(power)) if power in (2, 3):
            return _terms(Mul((base,) * int(power)))
        case Mul(factors):
            sums = [_terms(factor) for factor in factors]
            if prod(map(len, sums)) <= _MOST_TERMS:
                return [product_of(each) for each in product(*sums)]
    return [term]


def _by_sign(form: Form) -> dict[tuple[Form, bool], Fraction]:
    """Like terms collected, but none cancelled."""
    totals: dict[tuple[Form, bool], Fraction] = defaultdict(Fraction)
    for term, coefficient in summands_of(form):
        totals[term, coefficient > 0] += coefficient
    return totals


def _added_to(end: Form, line: Form) -> list[ScaledForm] | None:
    """What the line has besides the very terms of `end`, if it has them all."""
    while end.head == line.head and len(end.parts) == len(line.parts) == 1:
        end, line = end.parts[0], line.parts[0]
    ours, theirs = Counter(summands_of(line)), Counter(summands_of(end))
    return list(ours - theirs) if theirs <= ours else None


def _is_collecting(line: Form, end: Form) -> bool:
    terms = {summand.form for summand in summands_of(line)}
    return len(terms) > 1 and all(summand.form in terms for summand in summands_of(end))


@lru_cache(maxsize=16384)
def trimmed(form: Form) -> Form:
    """The form with like terms collected, and each factor cancelled against an adjacent inverse."""
    if form.head == forms.SUM or form.head.startswith(forms.TIMES):
        totals: dict[Form, Fraction] = {}
        for part, outer in summands_of(form):
            for term, inner in summands_of(trimmed(part)):
                totals[term] = totals.get(term, Fraction(0)) + outer * inner
        return as_sum([ScaledForm(term, total) for term, total in totals.items() if total])
    parts = [trimmed(part) for part in form.parts]
    if form.head in (forms.PRODUCT, forms.CHAIN):
        kept: list[Form] = []
        for part in parts:
            near = kept if form.head == forms.PRODUCT else kept[-1:]
            if inverse := next((each for each in near if _are_inverses(each, part)), None):
                del kept[len(kept) - 1 - kept[::-1].index(inverse)]
            else:
                kept.append(part)
        return kept[0] if len(kept) == 1 else Form(form.head, tuple(kept))
    if len(parts) == 1 and {form.head, parts[0].head} == {"Exp", "Log"}:
        return parts[0].parts[0]
    return Form(form.head, tuple(parts))


def _are_inverses(first: Form, second: Form) -> bool:
    return first == Form(forms.POWER, (second, forms.INVERSE)) or second == Form(
        forms.POWER, (first, forms.INVERSE)
    )


def _monomials(form: Form) -> set[tuple[str, ...]]:
    """The names in each term that multiplying out could give, inside a function too."""
    if form.head.startswith(forms.NAME):
        return {(form.head,)}
    parts = [_monomials(part) for part in (form.parts[:1] if form.head == forms.POWER else form.parts)]
    found = {monomial for part in parts for monomial in part}
    if form.head not in (forms.PRODUCT, forms.CHAIN):
        return found
    whole: set[tuple[str, ...]] = {()}
    for part in parts:
        if len(whole) * len(part) <= _MOST_MONOMIALS:
            whole = {tuple(sorted(first + second)) for first, second in product(whole, part or {()})}
    has_function = any(
        part.parts and part.head not in (forms.SUM, forms.PRODUCT, forms.CHAIN, forms.POWER, forms.TRANSPOSE)
        for part in form.parts
    )
    return whole | found if has_function else whole
