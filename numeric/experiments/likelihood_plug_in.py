"""The simplified rules against the likelihood ratio worked out afresh, for unequal and for equal sizes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from derivations.notation import N1, N2, S, x, xbar1, xbar2
from numeric.evaluation import Array
from numeric.experiment import Decisions, Experiment, Identity, Observations, Sampled
from numeric.reference.samples import Totals
from numeric.statistical_tests import Frequency
from numeric.world import World
from stepcheck.derivation import Derivation


def _cases(world: World) -> tuple[tuple[tuple[int, int], str, str, str], ...]:
    """The sizes and what to call them, and the results that give their rule and their statistic."""
    return (
        (world.sizes, r"$N_1 \ne N_2$", "rule", "statistic"),
        ((max(world.sizes), max(world.sizes)), "$N_1 = N_2$", "same_rule", "equal_sizes"),
    )


def _values(totals: Totals, points: Array) -> dict[Any, Any]:
    known = (*totals.sizes, *totals.means, totals.pooled_covariance, points)
    return dict(zip((N1, N2, xbar1, xbar2, S, x), known, strict=True))


def identities(derivation: Derivation, world: World) -> Observations:
    tools = world.tools
    for sizes, label, rule, statistic in _cases(world):
        totals, points = Totals.of(world.draw(1, sizes[0]), world.draw(2, sizes[1])), world.points()
        values, before = _values(totals, points), tools.log_determinant(totals.within)
        growth = [
            tools.arithmetic.exp(tools.log_determinant(each.within) - before)
            for each in totals.joined(points)
        ]
        own = (growth[1] - growth[0]) * (sum(sizes) - 2)
        yield Identity(
            f"The statistic, from determinants, {label}", own, world.predict(derivation[statistic], values)
        )
        yield Decisions(
            rf"The rule is $L_0 \ge L_1$, {label}", own >= 0, world.decide(derivation[rule], values)
        )
    # A point that is near a mean would leave few digits in the growth of the scatter.
    totals, point = Totals.of(*world.samples()), world.draw(1) + 20
    first, second = (
        np.trace(after.within - totals.within) / ((centre - point) @ (centre - point))
        for after, centre in zip(totals.joined(point), totals.means, strict=True)
    )
    yield Identity("Difference of the weights", second - first, world.predict(derivation["weights"]))


def simulation(derivation: Derivation, world: World, batches: Iterator[int]) -> Observations:
    """Each rule gets its own data. If they are one rule, a lone mistake is as likely to be either's."""
    for count in batches:
        for sizes, label, rule, _ in _cases(world):
            own = world.totals(count, sizes).log_likelihood_ratio(world.draw(1, count)) >= 0
            proved = world.decide(derivation[rule], _values(world.totals(count, sizes), world.draw(1, count)))
            yield Sampled(
                f"The rule's share of lone mistakes, {label}", Frequency.of(own[own != proved], 0.5)
            )


experiment = Experiment(identities, simulation, cost=20)
