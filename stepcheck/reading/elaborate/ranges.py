"""The range of an index and the sizes of a space, as the syntax tree states them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from stepcheck.reading.elaborate.names import bare, factors_of, integer
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.ranges import listed

MAX_UNROLLED = 4


class Limits(NamedTuple):
    first: tree.Expr
    last: tree.Expr

    def values(self, literals: Mapping[str, int | None] = {}) -> range | None:
        """The values of an index that has so few that each is a label of its own, as in i = 1, 2."""
        first, last = integer(self.first, literals), integer(self.last, literals)
        if first is None or last is None or not 0 <= last - first < MAX_UNROLLED:
            return None
        return range(first, last + 1)


def index_and_limits(operator: tree.Expr) -> tuple[tree.Name | None, Limits | None]:
    """What the scripts of a sum or product sign say."""
    if not isinstance(operator, tree.Scripted):
        return None, None
    match operator.sub:
        case tree.Name() as index:
            one = tree.Number("1", span=index.span)
            return index, Limits(one, operator.sup) if operator.sup else None
        case tree.Chain((tree.Name() as index, first), (tree.Relation("="),)) if operator.sup:
            return index, Limits(first, operator.sup)
        case tree.Chain((first, tree.Name() as index, last), (tree.Relation(r"\le"), tree.Relation(r"\le"))):
            return index, Limits(first, last)
    return None, None


def one_sign_an_index(sign: tree.Expr) -> list[tree.Expr]:
    """A sum over i, j, or over i, j = 1 to n, as a sum of sums."""
    if not isinstance(sign, tree.Scripted) or sign.sub is None:
        return [sign]
    *others, last = listed(sign.sub)
    if isinstance(last, tree.Chain) and len(last.sides) == 2 and last.relations[0].sign == "=":
        indices = [*others, *listed(last.sides[0])]
        subs: list[tree.Expr] = [replace(last, sides=(index, last.sides[1])) for index in indices]
    else:
        subs = indices = [*others, last]
    are_letters = all(isinstance(index, tree.Name) for index in indices)
    return [replace(sign, sub=sub) for sub in subs] if are_letters else [sign]


def limits_of(values: tree.Range) -> Limits | None:
    return Limits(values.first, values.last) if values.first and values.last else None


def sizes_of(space: tree.Expr) -> tuple[tree.Expr, ...] | None:
    r"""The n and p of `\mathbb{R}^{n \times p}`. None if `space` is no such space."""
    base = bare(space)
    if not (isinstance(base, tree.Name) and base.text == "R" and base.font in ("bb", "bold", "rm", "")):
        return None
    if not isinstance(space, tree.Scripted) or space.sup is None:
        return () if base.font == "bb" else None
    return None if isinstance(space.sup, tree.Symbol) and base.font != "bb" else crossed(space.sup)


def crossed(node: tree.Expr) -> tuple[tree.Expr, ...]:
    r"""The parts of `n \times p`."""
    if isinstance(node, tree.Symbol):
        return ()
    runs: list[list[tree.Expr]] = [[]]
    for factor in factors_of(node):
        if isinstance(factor, tree.Symbol) and factor.text in (r"\times", "*"):
            runs.append([])
        else:
            runs[-1].append(factor)
    return tuple(run[0] if len(run) == 1 else tree.Product(tuple(run), span=node.span) for run in runs)
