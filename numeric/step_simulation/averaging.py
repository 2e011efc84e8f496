"""Terms evaluated on random draws, with each expectation replaced by an average."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from numeric.evaluation import DOUBLE, Array, CannotEvaluate, Scope
from numeric.evaluation.arithmetic import product
from numeric.evaluation.scope import RULES
from stepcheck import terms as t

MOST_ENTRIES = 200
"""The limit for one random matrix or family. Each entry is held for 100,000 draws at once."""
ROUNDING = 1e-9
_MOST_TERMS = 200

Redraw = Callable[[dict[Any, Any], Collection[t.Node]], dict[Any, Any]]
"""Takes the values and the random names to keep, and gives the values with the others drawn again."""


@dataclass
class Tails:
    """What the draws that were averaged say about how far their average can be trusted."""

    skewness: float = 0
    is_constant: bool = False
    """Whether something random took one value on every draw, as a rare event does."""

    def note(self, values: Array) -> None:
        rows = values.reshape(-1, values.shape[-2] * values.shape[-1])
        mean = rows.mean(axis=0)
        deviations = rows - mean
        squares = deviations * deviations
        spread = np.sqrt(squares.mean(axis=0))
        varies = spread > ROUNDING * (1 + abs(mean))
        skews = np.einsum("ij,ij->j", squares, deviations)[varies] / len(rows) / spread[varies] ** 3
        self.skewness = max(self.skewness, abs(skews).max(initial=0))
        self.is_constant |= not varies.any()


def _checked_inverse(matrices: Array) -> Array:
    """Rounding gives a singular matrix a huge inverse, where it should have none."""
    first = matrices.reshape(-1, *matrices.shape[-2:])[:9]
    if not np.isfinite(first).all() or not np.median(np.linalg.cond(first)) < 1e7:
        raise CannotEvaluate("a matrix that it inverts was singular")
    return DOUBLE.inverse(matrices)


_ARITHMETIC = replace(DOUBLE, inverse=_checked_inverse)


class AveragingScope(Scope):
    """The values of the `random` names have two axes in front: the batch, and the draw within it.

    An expectation is the average of each batch or, if `pooled`, of them all. One that is conditional on
    random names is its body on a fresh draw of the others. That is unbiased, and so is a sum or product of
    such draws, as in E(Var(Y | X)), so long as each is drawn anew.
    """

    def __init__(
        self,
        givens: Iterable[t.Statement],
        values: Mapping[Any, Any],
        random: Collection[t.Node] = (),
        pooled: bool = False,
        redraw: Redraw | None = None,
    ) -> None:
        super().__init__(givens, values, _ARITHMETIC)
        self._random, self._pooled, self._redraw, self.tails = set(random), pooled, redraw, Tails()
        self._draws = dict(values)

    def matrices(self, term: t.Term) -> Array:
        if not self._is_one_draw(term):
            return super().matrices(term)
        match term:
            case t.Pow(base, t.Number(power)) if power in range(1, 5):
                return reduce(product, (self.matrices(base) for _ in range(int(power))))
            case (
                t.Abbreviation()
                | t.Expectation()
                | t.Var()
                | t.Add()
                | t.Mul()
                | t.Sum()
                | t.Transpose()
                | t.Trace()
            ):
                return self._work_out(term)
        raise CannotEvaluate(f"${term}$ is not a polynomial in its conditional means")

    def _held(self, term: t.Node) -> list[t.Node]:
        return [each for each in t.quantities_in(t.conditions_of(term)) if each in self._random]

    def _is_one_draw(self, node: t.Node) -> bool:
        """Whether a conditional mean in it is not yet inside a plain mean."""
        if self._redraw is None or t.Trait.AVERAGES in node.traits:
            return bool(self._held(node))
        inside = [self._definitions[node].value] if node in self._definitions else node.children
        return any(map(self._is_one_draw, inside))

    def _work_out(self, term: t.Term) -> Array:
        if not term.is_scalar and not self._random.isdisjoint(self._inputs(term)):
            rows, cols = (self.integer(t.as_term(size)) for size in term.shape)
            if rows * cols > MOST_ENTRIES:
                raise CannotEvaluate(f"${term}$ is too large")
        if isinstance(term, t.Expectation):
            return self._average(term)
        if isinstance(term, t.Integral) or not (type(term) in RULES or isinstance(term, t.Abbreviation)):
            raise CannotEvaluate(f"${term}$ cannot be worked out from draws")
        return self._term_by_term(term) if isinstance(term, t.Series) else super()._work_out(term)

    def _average(self, term: t.Expectation) -> Array:
        if term.on_events is not None:
            return self.matrices(term.on_events)
        if held := self._held(term):
            assert self._redraw is not None
            fresh = self._redraw(self._draws, held)
            inner = self.where({name: fresh[name] for name in self._random.difference(held)})
            inner._draws = fresh
            return inner.matrices(term.body)
        values = self.matrices(term.body)
        if values.ndim == 2 or values.shape[-3] == 1:
            return values
        if self._pooled:
            self.tails.note(values)
        return np.asarray(values.mean(axis=(-4, -3) if self._pooled else -3, keepdims=True))

    def _term_by_term(self, series: t.Series) -> Array:
        """Evaluate a sum or product in a loop, to bound memory and let an inner limit use the index."""
        places = range(self.integer(series.first), self.integer(series.last) + 1)
        if len(places) > _MOST_TERMS:
            raise CannotEvaluate(f"${series}$ has too many terms")
        is_sum = isinstance(series, t.Sum)
        total = self.matrices(t.Zero(series.shape)) if is_sum else np.ones((1, 1))
        for place in places:
            value = self.where({series.index: place}).matrices(series.body)
            total = total + value if is_sum else total * value
        return total
