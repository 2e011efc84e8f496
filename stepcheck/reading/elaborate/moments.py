"""Expectations, covariances, probabilities, densities and laws."""

from __future__ import annotations

from collections.abc import Sequence

from stepcheck import terms
from stepcheck.reading.elaborate import atoms, relations
from stepcheck.reading.elaborate.constraints import Constraints, NotRead, PreTerm, combined
from stepcheck.reading.elaborate.conventions import SPREADS
from stepcheck.reading.elaborate.names import (
    bare,
    factors_of,
    integer,
    is_bracket,
    joined,
    lone,
    operator_of,
    split,
)
from stepcheck.reading.elaborate.shape_inference import UNIT, Same
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.printing import to_latex
from stepcheck.terms.node import DoesNotFit, record


class UnknownLaw(NotRead):
    pass


def moment(
    constraints: Constraints,
    operator: str,
    sub: tree.Expr | None,
    items: Sequence[tree.Expr],
    condition: tree.Expr | None,
) -> PreTerm:
    if len(items) > (1 if operator in ("E", "Var") else 2) or (operator == "Corr" and len(items) < 2):
        raise NotRead(f"{operator} of {len(items)} quantities is not understood", items[0].span)
    _note_measure(constraints, sub, condition)
    with constraints.collecting(constraints.averaged):
        parts = [constraints.read(item) for item in items]
    if operator == "E":
        return combined(parts[0].pair, terms.Expectation, parts[0])
    constraints.rules += [Same(part.pair[1], terms.ONE) for part in parts]
    pair = parts[0].pair[0], parts[-1].pair[0]
    if operator == "Corr":
        constraints.alike(pair, UNIT)
        return combined(UNIT, _correlation, *parts)
    return combined(pair, terms.Variance if len(parts) == 1 else terms.Covariance, *parts)


def _correlation(x: terms.Term, y: terms.Term) -> terms.Term:
    return terms.Covariance(x, y) / terms.Sqrt(terms.Variance(x) * terms.Variance(y))


def _note_measure(constraints: Constraints, sub: tree.Expr | None, condition: tree.Expr | None) -> None:
    constraints.measures.add((to_latex(sub) if sub else "", to_latex(condition) if condition else ""))
    if isinstance(condition, tree.Group):
        constraints.doubts.append("the conditional law is not known")
        for item in condition.items:
            if name := lone(item.sides[0] if isinstance(item, tree.Chain) else item):
                constraints.held.add(constraints.lexicon.resolve(name, constraints.literals)[0].key)


def probability(constraints: Constraints, sub: tree.Expr | None, group: tree.Group) -> PreTerm | None:
    """P(X > 0), if the event is made of comparisons."""
    events = [item for item in group.items if isinstance(item, tree.Chain)]
    comparisons = ("<", ">", r"\le", r"\ge")
    if len(events) < len(group.items) or "|" in group.separators:
        return None
    if any(relation.sign not in comparisons for event in events for relation in event.relations):
        return None
    _note_measure(constraints, sub, None)
    with constraints.collecting(constraints.averaged):
        parts = [relations.event(constraints, event) for event in events]
    return combined(UNIT, lambda *xs: terms.Probability(xs[0] if len(xs) == 1 else terms.And(xs)), *parts)


def _parameters(
    constraints: Constraints, mean: tree.Expr, covariance: tree.Expr, *, definite: bool
) -> tuple[PreTerm, PreTerm]:
    centre, spread = constraints.read(mean), constraints.read(covariance)
    rows = centre.pair[0]
    constraints.alike(centre.pair, (rows, terms.ONE))
    constraints.alike(spread.pair, (rows, rows))
    note_covariance(constraints, covariance, definite=definite)
    return centre, spread


def note_covariance(constraints: Constraints, node: tree.Expr, *, definite: bool) -> None:
    """Each name in Σ, σ²V or (τΛ)⁻¹ is positive or semidefinite."""
    if isinstance(node, tree.Scripted) and isinstance(node.base, tree.Group) and integer(node.sup) == -1:
        node, definite = node.base.items[0], True
    found = [split(factor) for factor in factors_of(node)]
    names = [
        each for each in found if each and (each[0].name.text in SPREADS or integer(each[1]) in (None, -1))
    ]
    if len(names) < len(found) or sum(not name.name.text.islower() for name, _ in names) > 1:
        return
    for name, power in names:
        key = constraints.lexicon.resolve(
            relations.square_name(constraints.lexicon, name, power) or name, constraints.literals
        )[0].key
        if name.name.text != "I" and (lone(node) or key not in constraints.lexicon.declared):
            is_strict = definite or power is not None or (name.name.text.islower() and not lone(node))
            constraints.covariances[key] = is_strict or constraints.covariances.get(key, False)


def density(constraints: Constraints, point: tree.Expr, mean: tree.Expr, covariance: tree.Expr) -> PreTerm:
    place = constraints.read(point)
    centre, spread = _parameters(constraints, mean, covariance, definite=True)
    constraints.alike(place.pair, centre.pair)
    return combined(UNIT, terms.NormalDensity, place, centre, spread)


def law(constraints: Constraints, node: tree.Expr) -> PreTerm:
    """Its pair is that of the variables which can have this law."""
    *heads, last = factors_of(node)
    found = split(heads[0] if heads else last)
    if found and found[0].name.text == r"\chi" and integer(found[1]) == 2:
        slots = found[0].slots
        if len(heads) + bool(slots) == 1:
            return combined(UNIT, terms.ChiSquare, constraints.scalar(joined(slots) if slots else last))
    if isinstance(last, tree.Group) and is_bracket(last) and last.separators == (",",):
        size = _normal_size(heads)
        if size is not None:
            centre, spread = _parameters(constraints, *last.items, definite=False)
            if size and integer(size[0]) in (None, 1):
                stated = atoms.size(constraints, size[0])
                constraints.rules.append(Same(centre.pair[0], stated))
                normal = combined(centre.pair, terms.Normal, centre, spread)
                return PreTerm(
                    centre.pair, lambda setting: _of_size(setting.build(normal), setting.shapes.dim(stated))
                )
            return combined(centre.pair, terms.Normal if heads else terms.Moments, centre, spread)
    raise UnknownLaw(f"the law ${to_latex(node)}$ is not one that stepcheck knows", node.span)


@record
class _OfAnotherSize(terms.Normal):
    """A normal law whose subscript is not its size. Equal nodes are one object, so it needs its own kind."""

    subscript: str

    def _fit(self) -> None:
        raise DoesNotFit(f"the mean of this law must have the size {self.subscript}", self.mean)


def _of_size(law: terms.Normal, size: terms.Dim) -> terms.Normal:
    if law.misfit is None and law.mean.shape.rows != size:
        return _OfAnotherSize(law.mean, law.covariance, str(size))
    return law


def _normal_size(heads: Sequence[tree.Expr]) -> tuple[tree.Expr, ...] | None:
    """The p of N_p, or nothing for a plain N or no name at all. None for another law."""
    if not heads:
        return ()
    base = bare(heads[0])
    if len(heads) > 1 or not (
        operator_of(base) == "Normal" or (isinstance(base, tree.Name) and base.text == "N")
    ):
        return None
    return (heads[0].sub,) if isinstance(heads[0], tree.Scripted) and heads[0].sub else ()
