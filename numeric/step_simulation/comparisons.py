"""One claim at one choice of the parameters: from random draws to the tally that tests it."""

from collections.abc import Iterator
from functools import reduce
from itertools import permutations
from math import ceil
from operator import add

import numpy as np

from numeric.evaluation import Array, CannotEvaluate
from numeric.statistical_tests import BatchGaps, Frequency, Tally, TwoSamples
from numeric.step_simulation import laws
from numeric.step_simulation.averaging import ROUNDING, AveragingScope, Redraw
from numeric.step_simulation.joint_law import JointLaw, Values, parts_about_chance
from stepcheck import terms as t

BATCHES = 50
_SMALLEST_BATCH, _USUAL_BATCH, _LARGEST_BATCH = 20, 2000, 4000
_MOST_SKEWNESS = 0.3
"""The limit for a batch's average, which then exceeds its mean with a chance of about 0.48 to 0.52."""
_DIRECTIONS = 3
_PILOT = 2000


class TooSkewed(CannotEvaluate):
    def __init__(self, skewness: float) -> None:
        super().__init__("its draws are too skewed for their average to be tested")
        self.batch = ceil(1.5 * (skewness / _MOST_SKEWNESS) ** 2)


class Trials:
    """Draws for one claim. What the claim is conditional on is drawn once, and then held fixed."""

    def __init__(
        self, joint: JointLaw, fixed: set[t.Node], parameters: Values, rng: np.random.Generator
    ) -> None:
        self._joint, self._rng = joint, rng
        self._known = joint.drawn(parameters, fixed, rng, ())
        self._random = [name for name in joint.random if name not in fixed]
        self.is_conclusive = True
        """False once something random was constant. It may hide a rare event, so no failure counts."""

    def tally(self, claim: t.Statement, samples: int) -> Tally:
        if isinstance(claim, t.Distributed):
            return self._law(claim, samples)
        assert isinstance(claim, t.Relation)
        for side, other in permutations((claim.left, claim.right)):
            if isinstance(side, t.Probability) and claim.operator == "=" and self._is_plain(side, other):
                return self._frequency(side.event, other, samples)
        size = min(max(ceil(samples / BATCHES), _SMALLEST_BATCH), _USUAL_BATCH)
        try:
            return self._means(claim, size, samples)
        except TooSkewed as skewed:
            if skewed.batch > _LARGEST_BATCH:
                raise
            return self._means(claim, skewed.batch, samples)

    def _is_plain(self, chance: t.Probability, other: t.Term) -> bool:
        """Whether one count is to be compared with one number, with no estimate in either."""
        is_estimated = parts_about_chance(chance.event, self._joint.definitions)
        varying = (self._joint.sources(part) & set(self._random) for part in (other, *chance.given))
        return not (is_estimated or t.events_in(chance.given) or any(varying))

    def _scope(self, values: Values, pooled: bool = True, redraw: Redraw | None = None) -> AveragingScope:
        return AveragingScope(self._joint.definitions.values(), values, self._random, pooled, redraw)

    def _redraw(self, seed: int, batch: laws.Batch) -> Redraw:
        rng = np.random.default_rng(seed)
        return lambda values, held: self._joint.drawn(values, set(self._random).difference(held), rng, batch)

    def _rounds(self, samples: int) -> Iterator[tuple[AveragingScope, laws.Batch]]:
        for done in range(0, samples, BATCHES * _USUAL_BATCH):
            batch = (1, min(samples - done, BATCHES * _USUAL_BATCH))
            yield self._scope(self._joint.drawn(self._known, self._random, self._rng, batch)), batch

    def _frequency(self, event: t.Statement, chance: t.Term, samples: int) -> Tally:
        predicted = float(_finite(self._scope(self._known).matrices(chance)).item())
        if -ROUNDING < predicted < 1 + ROUNDING:
            predicted = min(max(predicted, 0), 1)
        each = (np.broadcast_to(scope(event), batch) for scope, batch in self._rounds(samples))
        return reduce(add, (Frequency.of(happened, predicted) for happened in each))

    def _law(self, claim: t.Distributed, samples: int) -> Tally:
        """Compare with fresh draws from the stated law, along the first entry and some random directions."""

        def entries(matrices: Array, batch: laws.Batch) -> Array:
            return _finite(np.broadcast_to(matrices, batch + matrices.shape[-2:]).reshape(batch[1], -1))

        def reference(batch: laws.Batch) -> Array:
            return entries(laws.draw(claim.law, self._scope(self._known), self._rng, batch), batch)

        if parts_about_chance(claim, self._joint.definitions) != [claim]:
            raise CannotEvaluate("a law is tested only if no moment stands in it")
        pilot = reference((1, _PILOT))
        width = pilot.shape[1]
        axes = np.column_stack(
            [np.eye(width)[0], *self._rng.standard_normal((_DIRECTIONS * (width > 1), width))]
        )
        tallies = []
        for scope, batch in self._rounds(samples):
            own = entries(scope.matrices(claim.subject), batch)
            if events := t.events_in(claim.given):
                own = own[np.broadcast_to(scope(t.And(events)), batch)[0]]
            tallies.append(TwoSamples.of(own @ axes, reference(batch) @ axes, pilot @ axes))
        if not sum(tally.draws for tally in tallies):
            raise CannotEvaluate("the event that it is conditional on never happened")
        return reduce(add, tallies)

    def _means(self, claim: t.Relation, size: int, samples: int) -> Tally:
        order = self._scope(self._known).integer(t.as_term(claim.left.shape.rows))
        axes = self._rng.standard_normal((order, _DIRECTIONS))

        def sides(scope: AveragingScope) -> Array:
            """The left and the right, with a row for each batch."""
            both = np.array(
                np.broadcast_arrays(*map(scope.matrices, (claim.left, claim.right)), np.zeros((1,) * 4))[:2]
            )
            if both.shape[2] > 1:
                raise CannotEvaluate("one of its sides is itself random")
            if claim.operator.startswith("succ"):
                both = ((both @ axes) * axes).sum(axis=-2)
            return _finite(both.reshape(2, both.shape[1], -1))

        tallies = []
        for _ in range(ceil(samples / (BATCHES * size))):
            values = self._joint.drawn(self._known, self._random, self._rng, (BATCHES, size))
            seed = int(self._rng.integers(2**63))
            whole, each = (
                self._scope(values, pooled, self._redraw(seed, (BATCHES, size))) for pooled in (True, False)
            )
            pooled = sides(whole)[:, 0]
            if whole.tails.skewness > _MOST_SKEWNESS * size**0.5:
                raise TooSkewed(whole.tails.skewness)
            self.is_conclusive &= not whole.tails.is_constant
            batches = np.broadcast_to(sides(each), (2, BATCHES, pooled.shape[1]))
            tallies.append(BatchGaps.of(batches, pooled, BATCHES * size, _FORBIDDEN[claim.operator]))
        return reduce(add, tallies)


_FORBIDDEN = {"=": (-1, 1), "<": (1,), "<=": (1,), ">": (-1,), ">=": (-1,), "succ": (-1,), "succeq": (-1,)}
"""The signs of left less right that each relation rules out."""


def _finite(values: Array) -> Array:
    if not np.isfinite(values).all():
        raise CannotEvaluate("it had no finite value on some of the draws")
    return values
