"""Terms evaluated on random draws, with each expectation replaced by an average."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from numeric.evaluation import DOUBLE, Array, CannotEvaluate, Scope
from stepcheck import terms as t

MOST_ENTRIES = 200
"""Of one random matrix or family. Each is held for 100,000 draws at once."""
ROUNDING = 1e-9
_MOST_TERMS = 200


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

    An expectation is the average of each batch or, if `pooled`, of them all.
    """

    def __init__(
        self,
        givens: Iterable[t.Statement],
        values: Mapping[Any, Any],
        random: Collection[t.Node] = (),
        pooled: bool = False,
    ) -> None:
        super().__init__(givens, values, _ARITHMETIC)
        self._random, self._pooled, self.tails = set(random), pooled, Tails()

    def _is_random(self, term: t.Term) -> bool:
        return not self._random.isdisjoint(self._inputs(term))

    def _work_out(self, term: t.Term) -> Array:
        if not term.is_scalar and self._is_random(term):
            rows, cols = (self.integer(t.as_term(size)) for size in term.shape)
            if rows * cols > MOST_ENTRIES:
                raise CannotEvaluate(f"${term}$ is too large")
        if isinstance(term, t.Expectation):
            return self._average(term)
        return self._term_by_term(term) if isinstance(term, t.Series) else super()._work_out(term)

    def _average(self, term: t.Expectation) -> Array:
        if term.on_events is not None:
            return self.matrices(term.on_events)
        values = self.matrices(term.body)
        if values.ndim == 2 or values.shape[-3] == 1:
            return values
        if self._pooled:
            self.tails.note(values)
        return np.asarray(values.mean(axis=(-4, -3) if self._pooled else -3, keepdims=True))

    def _term_by_term(self, series: t.Series) -> Array:
        """So that memory does not grow with the terms, and an inner limit may depend on the index."""
        places = range(self.integer(series.first), self.integer(series.last) + 1)
        if len(places) > _MOST_TERMS:
            raise CannotEvaluate(f"${series}$ has too many terms")
        is_sum = isinstance(series, t.Sum)
        total = self.matrices(t.Zero(series.shape)) if is_sum else np.ones((1, 1))
        for place in places:
            value = self.where({series.index: place}).matrices(series.body)
            total = total + value if is_sum else total * value
        return total
