"""Other ways to pose a problem, each of which implies the original."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stepcheck.proof import classical
from stepcheck.proof.stops import Budget
from stepcheck.terms import (
    ONE,
    Add,
    And,
    Block,
    Dim,
    Distributed,
    Family,
    Node,
    Proportional,
    Relation,
    Shape,
    Statement,
    Term,
    Var,
    equal,
    free_names,
    random_names,
    replace,
    substitute,
    unequal,
    walk,
)

Problem = tuple[Statement, list[Statement]]
_LARGEST_WRITTEN_OUT = 4


def without_proportions(claim: Statement, known: Sequence[Statement], budget: Budget) -> Problem:
    """A given proportion gets a name for its constant, if that is constant in all that the claim varies."""
    varying = set(claim.varying) if isinstance(claim, Proportional) else set()
    restated = []
    for fact in known:
        if not isinstance(fact, Proportional):
            restated.append(fact)
        elif varying <= set(fact.varying) and set(random_names(known)).isdisjoint(free_names(fact)):
            constant = Var(budget.new_name())
            restated += [unequal(constant, 0), equal(fact.left, constant * fact.right)]
    if isinstance(claim, Proportional) and varying:
        claim = Proportional(claim.left, claim.right, _tied_to(varying, known))
    return claim, restated


def _tied_to(names: set[Var | Family], known: Sequence[Statement]) -> tuple[Var | Family, ...]:
    """What an equation or a law ties to a name that varies may vary too."""

    def is_tie(part: Node) -> bool:
        return isinstance(part, Distributed) or (isinstance(part, Relation) and part.operator == "=")

    ties = [free_names(fact) for fact in known if any(map(is_tie, walk(fact)))]
    groups = [{name for name in tie if isinstance(name, Var | Family)} for tie in ties]
    for _ in groups:
        names = names.union(*(group for group in groups if group & names))
    return tuple(names)


def eliminated(claim: Statement, known: Sequence[Statement]) -> Problem:
    """A given such as y = Ax + b is put in for y. It stays as a fact for what its right side presumes."""
    random = set(random_names(known))
    for fact in known:
        if isinstance(fact, Relation) and fact.operator == "=" and random.isdisjoint(free_names(fact)):
            for name, value in ((fact.left, fact.right), (fact.right, fact.left)):
                is_varying = isinstance(claim, Proportional) and name in claim.varying
                if isinstance(name, Var) and not (name.is_scalar or is_varying or name in free_names(value)):
                    return eliminated(
                        substitute(claim, {name: value}), [substitute(f, {name: value}) for f in known]
                    )
    return claim, list(known)


def alternatives(claim: Statement, known: Sequence[Statement], budget: Budget) -> Iterator[Problem]:
    whole = And((claim, *known))
    if isinstance(claim, Proportional) and claim.varying:
        return
    is_inequality = isinstance(claim, Relation) and claim.operator in ("<", "<=", ">", ">=")
    if is_inequality and (found := classical.about(whole)):
        yield claim, [*known, *found]
    if not random_names(known) and isinstance(claim, Relation) and claim.operator not in ("=", "!="):
        yield from _changed(whole, _generalised(whole, claim, budget))
    names = [name for name in free_names(whole) if isinstance(name, Var) and name not in random_names(known)]
    entries = {name: value for name in names if (value := _written_out(name)) is not None}
    yield from _changed(whole, substitute(whole, entries))


def _changed(old: And, new: And) -> Iterator[Problem]:
    if new != old:
        yield new.parts[0], list(new.parts[1:])


def _generalised(whole: And, claim: Statement, budget: Budget) -> And:
    """With a new name for each bracketed sum of vectors. What holds for all vectors holds for those."""
    for part in dict.fromkeys(walk(claim)):
        if isinstance(part, Add) and not part.is_scalar and part.shape.cols is ONE:
            whole = replace(whole, part, Var(budget.new_name(), part.shape))
    return whole


def _written_out(name: Var) -> Term | None:
    """A matrix of a small fixed size, as its entries."""

    def parts(size: Dim) -> list[Dim]:
        return [ONE] * int(size) if size.is_Integer and size <= _LARGEST_WRITTEN_OUT else [size]

    heights, widths = parts(name.shape.rows), parts(name.shape.cols)
    if len(heights) * len(widths) == 1:
        return None
    rows = (
        tuple(Var(f"#{i},{j} {name.name}", Shape(height, width)) for j, width in enumerate(widths))
        for i, height in enumerate(heights)
    )
    return Block(tuple(rows))
