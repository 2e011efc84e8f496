"""Telling work from padding: the start or the goal again, with something put in that cancels."""

from collections import Counter
from fractions import Fraction
from itertools import product
from typing import Literal

from stepcheck.grading.likeness.forms import (
    CHAIN,
    INVERSE,
    NAME,
    POWER,
    PRODUCT,
    SUM,
    TIMES,
    Form,
    Summand,
    as_sum,
    summands_of,
)

Effort = Literal["work", "unclear", "padding"]
_MOST_MONOMIALS = 2000


def effort(line: Form, start: Form, goal: Form) -> Effort:
    """Terms also cancel in honest work, as when brackets are multiplied out. That is never called padding."""
    if line in (start, goal):
        return "padding"
    for end in (start, goal):
        if _trimmed(line) != _trimmed(end):
            continue
        if (added := _added_to(end, line)) is None:
            # Whether like terms were collected or something cancelled, if the end is not there to see.
            return "work" if _is_collecting(line, end) else "unclear"
        multiplied_out = _monomials(start)
        is_foreign = any(multiplied_out.isdisjoint(_monomials(summand.form)) for summand in added)
        return "padding" if is_foreign or end is start else "unclear"
    return "work"


def _added_to(end: Form, line: Form) -> list[Summand] | None:
    """What the line has besides the very terms of `end`, if it has them all."""
    while end.head == line.head and len(end.parts) == len(line.parts) == 1:
        end, line = end.parts[0], line.parts[0]
    ours, theirs = Counter(summands_of(line)), Counter(summands_of(end))
    return list(ours - theirs) if theirs <= ours else None


def _is_collecting(line: Form, end: Form) -> bool:
    terms = {summand.form for summand in summands_of(line)}
    return len(terms) > 1 and all(summand.form in terms for summand in summands_of(end))


def _trimmed(form: Form) -> Form:
    """With like terms collected, and each factor gone that stands beside its inverse."""
    if form.head == SUM or form.head.startswith(TIMES):
        totals: dict[Form, Fraction] = {}
        for part, outer in summands_of(form):
            for term, inner in summands_of(_trimmed(part)):
                totals[term] = totals.get(term, Fraction(0)) + outer * inner
        return as_sum([Summand(term, total) for term, total in totals.items() if total])
    parts = [_trimmed(part) for part in form.parts]
    if form.head in (PRODUCT, CHAIN):
        kept: list[Form] = []
        for part in parts:
            near = kept if form.head == PRODUCT else kept[-1:]
            if inverse := next((each for each in near if _are_inverses(each, part)), None):
                del kept[len(kept) - 1 - kept[::-1].index(inverse)]
            else:
                kept.append(part)
        return kept[0] if len(kept) == 1 else Form(form.head, tuple(kept))
    if len(parts) == 1 and {form.head, parts[0].head} == {"Exp", "Log"}:
        return parts[0].parts[0]
    return Form(form.head, tuple(parts))


def _are_inverses(first: Form, second: Form) -> bool:
    return first == Form(POWER, (second, INVERSE)) or second == Form(POWER, (first, INVERSE))


def _monomials(form: Form) -> set[tuple[str, ...]]:
    """The names in each term that multiplying out could give, inside a function too."""
    if form.head.startswith(NAME):
        return {(form.head,)}
    parts = [_monomials(part) for part in (form.parts[:1] if form.head == POWER else form.parts)]
    found = {monomial for part in parts for monomial in part}
    if form.head not in (PRODUCT, CHAIN):
        return found
    whole: set[tuple[str, ...]] = {()}
    for part in parts:
        if len(whole) * len(part) <= _MOST_MONOMIALS:
            whole = {tuple(sorted(first + second)) for first, second in product(whole, part or {()})}
    has_function = any(
        part.parts and part.head not in (SUM, PRODUCT, CHAIN, POWER, "'") for part in form.parts
    )
    return whole | found if has_function else whole
