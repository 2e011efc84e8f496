r"""A form and a written formula go in. Out comes the form in the writer's own names, if the two look alike.

>>> from stepcheck.reading.latex.source.statements import parse_latex
>>> from stepcheck.reading.latex.syntax.printing import to_latex
>>> form, ours = (Skeleton(parse_latex(each)[0].chain.sides[0]) for each in (r"a/\sqrt{n}", r"s_1/K^{1/2}"))
>>> print(to_latex(next(renamings(form, ours))))
s_{1} / \sqrt{K}
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from typing import TypeGuard

from stepcheck.reading.elaborate import names
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.proofreading.binding import is_d

_CONSTANTS = frozenset({r"\pi", "e", "I", r"\Gamma"})
_SIGNS = ("sum", "prod", "int", "log")  # a form takes the writer's own, with their limits or base
_MOST_NAMES = 6
_LEAST_OVERLAP = 0.65
_MOST_RENAMINGS = 4

Place = tuple[str, ...]
"""What a name stands in, from the outside in."""


class Skeleton:
    """Where each name of a formula stands. A call such as p(x) is one name, and so is any of `wholes`."""

    def __init__(self, node: tree.Expr, wholes: Collection[tree.Expr] = ()) -> None:
        self.node, self._wholes = node, wholes
        self.places: dict[tree.Expr, Counter[Place]] = defaultdict(Counter)
        self.signs: dict[str, tree.Expr] = {}
        self._visit(node, (), divides=False)

    def _note(self, name: tree.Expr, place: Place, divides: bool) -> None:
        """Twice, so that a name on the wrong side of a fraction's bar is still half in its place."""
        self.places[name].update([place, (*place, "/" if divides else "*")])

    def _visit(self, node: tree.Expr, place: Place, divides: bool) -> None:
        match node:
            case _ if node in self._wholes:
                self._note(node, place, divides)
            case tree.Product(factors):
                self._product(factors, place, divides)
            case tree.Fraction(top, bottom):
                self._visit(top, place, divides)
                self._visit(bottom, place, not divides)
            case tree.Scripted(tree.Name("e"), None, power) if power:
                self._visit(power, (*place, "exp"), divides=False)
            case _ if (name := names.lone(node)) is not None:
                if name.slots or name.name.text not in _CONSTANTS:
                    self._note(node, place, divides)
            case tree.Scripted(_, _, power) if power:
                is_inverse = isinstance(power, tree.Sum) and power.signs[0] == "-"
                self._visit(names.without_sup(node), place, divides != is_inverse)
                self._visit(power, (*place, "^"), divides=False)
            case _:
                for child in tree.children(node):
                    self._visit(child, place, divides)

    def _product(self, factors: Sequence[tree.Expr], place: Place, divides: bool) -> None:
        inside, rest = place, list(factors)
        while rest:
            factor = rest.pop(0)
            operator = names.operator_of(factor)
            if operator in _SIGNS:
                self.signs.setdefault(operator, factor)
            if names.is_symbol(factor, "/"):
                divides = not divides
            elif operator in ("exp", "log"):
                inside = (*place, operator)
            elif rest and _is_a_call(factor, rest[0]):
                self._note(names.joined((factor, rest.pop(0))), inside, divides and inside == place)
                inside = place
            elif not (operator or ("int" in self.signs and is_d(factor))):
                self._visit(factor, inside, divides and inside == place)
                inside = place


def skeletons(written: tree.Expr) -> list[Skeleton]:
    """As it stands, and with a residual such as (y - w'x) as one name."""
    residuals = [part for part in tree.walk(written) if _is_a_residual(part)]
    return [Skeleton(written), *[Skeleton(written, residuals)] * bool(residuals)]


def _is_a_residual(node: tree.Node) -> TypeGuard[tree.Group]:
    match node:
        case tree.Group("(", (tree.Sum(("+", "-", *_), (first, *rest)),)):
            return names.lone(first) is not None and (len(rest) > 1 or isinstance(rest[0], tree.Product))
    return False


def _is_a_call(head: tree.Expr, bracket: tree.Expr) -> bool:
    """p(x) and E[X + Y], but not p(1 - p) or Γ(a)."""
    if not (isinstance(bracket, tree.Group) and names.is_bracket(bracket)):
        return False
    name = names.lone(head)
    is_plain = len(bracket.items) > 1 or not isinstance(bracket.items[0], tree.Sum | tree.Fraction)
    is_named = name is not None and name.name.text != r"\Gamma" and is_plain
    return is_named or names.operator_of(head) in ("E", "Var", "Cov", "P")


def renamings(form: Skeleton, written: Skeleton, outcome: tree.Expr | None = None) -> Iterator[tree.Expr]:
    """The likeliest first. With a name more or less, it is another formula or a special case.

    The `outcome` of a density is the x of its form.
    """
    ours, theirs = list(form.places), list(written.places)
    if len(ours) != len(theirs) or len(ours) > _MOST_NAMES or form.signs.keys() != written.signs.keys():
        return
    overlaps = {
        (one, other): (form.places[one] & written.places[other]).total()
        for one in ours
        for other in theirs
        if _may_stand_for(one, other) and (other != outcome or getattr(one, "text", "") == "x")
    }
    pairings = (list(zip(ours, order, strict=True)) for order in permutations(theirs))
    scored = [
        (sum(overlaps[pair] for pair in pairs), dict(pairs))
        for pairs in pairings
        if all(pair in overlaps for pair in pairs)
    ]
    uses = max(sum(each.total() for each in skeleton.places.values()) for skeleton in (form, written))
    scored.sort(key=lambda each: (-each[0], _disorder(list(each[1].values()), theirs)))
    for overlap, renaming in scored[:_MOST_RENAMINGS]:
        if overlap >= max(_LEAST_OVERLAP * uses, scored[0][0] - 1):
            yield _renamed(
                form.node, renaming | {form.signs[kind]: written.signs[kind] for kind in form.signs}
            )


def _may_stand_for(ours: tree.Expr, theirs: tree.Expr) -> bool:
    """A bar, a subscript, a Greek letter or an operator in a form asks for the same."""
    if operator := names.operator_of(names.factors_of(ours)[0]):
        head = names.factors_of(theirs)[0]
        return operator == names.operator_of(head) or names.letters_in(head) == {operator[0]}
    if isinstance(ours, tree.Scripted):
        return {each.lower() for each in names.subscript_letters(theirs)} == {*names.subscript_letters(ours)}
    one, other = names.bare(ours), names.bare(theirs)
    if not isinstance(one, tree.Name) or not (one.accents or one.text.startswith("\\")):
        return True
    return isinstance(other, tree.Name) and (
        one.accents == other.accents if one.accents else one.text == other.text
    )


def _disorder(chosen: Sequence[tree.Expr], written: Sequence[tree.Expr]) -> int:
    return sum(abs(place - written.index(name)) for place, name in enumerate(chosen))


def _renamed(node: tree.Expr, renaming: Mapping[tree.Expr, tree.Expr]) -> tree.Expr:
    def change(part: tree.Expr) -> tree.Expr | None:
        if isinstance(part, tree.Product) and part not in renaming:
            factors = (names.factors_of(_renamed(each, renaming)) for each in part.factors)
            return replace(part, factors=tuple(factor for each in factors for factor in each))
        return renaming.get(part)

    renamed: tree.Expr = names.rewritten(node, change)
    return renamed
