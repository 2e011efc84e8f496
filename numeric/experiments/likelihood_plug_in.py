"""The simplified rules against the likelihood ratio worked out afresh, for unequal and for equal sizes."""

from typing import Any

import numpy as np

from derivations.notation import N1, N2, S, x, xbar1, xbar2
from numeric.evaluation import Array
from numeric.experiment import Batches, Comparison, Decisions, Experiment, Measurements, Sampled
from numeric.model import NormalModel
from numeric.predictions import Predictor
from numeric.reference.samples import Totals
from numeric.statistical_tests import Frequency


def _cases(model: NormalModel) -> tuple[tuple[tuple[int, int], str, str, str], ...]:
    """The sizes and what to call them, and the results that give their rule and their statistic."""
    return (
        (model.sizes, r"$N_1 \ne N_2$", "rule", "statistic"),
        ((max(model.sizes), max(model.sizes)), "$N_1 = N_2$", "same_rule", "equal_sizes"),
    )


def _values(totals: Totals, points: Array) -> dict[Any, Any]:
    known = (*totals.sizes, *totals.means, totals.pooled_covariance, points)
    return dict(zip((N1, N2, xbar1, xbar2, S, x), known, strict=True))


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    tools = model.tools
    for sizes, label, rule, statistic in _cases(model):
        totals, points = Totals.of(model.draw(1, sizes[0]), model.draw(2, sizes[1])), model.points()
        values, before = _values(totals, points), tools.log_determinant(totals.within)
        growth = [
            tools.arithmetic.exp(tools.log_determinant(totals.joined(points, sample).within) - before)
            for sample in (0, 1)
        ]
        own = (growth[1] - growth[0]) * (sum(sizes) - 2)
        yield Comparison(f"The statistic, from determinants, {label}", own, predict(statistic, values))
        yield Decisions(rf"The rule is $L_0 \ge L_1$, {label}", own >= 0, predict.holds(rule, values))
    # A point that is near a mean would leave few digits in the growth of the scatter.
    totals, point = Totals.of(*model.samples()), model.draw(1) + 20
    first, second = (
        np.trace(totals.joined(point, sample).within - totals.within) / ((centre - point) @ (centre - point))
        for sample, centre in enumerate(totals.means)
    )
    yield Comparison("Difference of the weights", second - first, predict("weights"))


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    """Each rule gets its own data. If they are one rule, a lone mistake is as likely to be either's."""
    for count in batches:
        for sizes, label, rule, _ in _cases(model):
            own = model.totals(count, sizes).log_likelihood_ratio(model.draw(1, count)) >= 0
            proved = predict.holds(rule, _values(model.totals(count, sizes), model.draw(1, count)))
            yield Sampled(
                f"Chance that, if just one errs, it is the proved rule, {label}",
                Frequency.of(own[own != proved], 0.5),
            )


experiment = Experiment(identities, simulation, cost=20)
