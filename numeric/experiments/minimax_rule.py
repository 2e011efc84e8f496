"""The root of the cut-off equation against a search for the least larger risk."""

import numpy as np
from scipy import optimize

from derivations.notation import c
from numeric.experiment import Batches, Comparison, Decisions, Experiment, Measurements, Sampled
from numeric.experiments.error_probabilities import CUTOFF, RuleErrors
from numeric.finite_space import TwoPopulations
from numeric.model import NormalModel
from numeric.predictions import Predictor
from numeric.statistical_tests import BoundedMean


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    errors, space = RuleErrors(model), TwoPopulations(model, model.costs)
    balance = predict("balance", {c: CUTOFF})
    yield Comparison("Difference of the risks", errors.risks(CUTOFF) @ [1, -1], balance)
    yield Comparison("The same at $c = 0$", errors.risks(0) @ [1, -1], predict("equal_costs"))
    larger = space.risks(space.procedures).max(axis=-1)
    bounded = larger >= predict("bound", space.values())
    yield Decisions("No procedure's larger risk is below the bound", np.ones_like(bounded), bounded)


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    errors = RuleErrors(model)

    def imbalance(cutoff: float) -> float:
        return abs(float(predict("balance", {c: cutoff})))

    # This search needs no change of sign. A wrong term may have no root, and must then fail its checks.
    root = optimize.minimize_scalar(imbalance, bounds=(-5, 5), options={"xatol": 1e-9}).x
    found = optimize.minimize_scalar(lambda cutoff: errors.risks(cutoff).max(), bracket=(-1, 1)).x
    yield Comparison("The minimax $c$, by search", found, root, searched=True)
    for count in batches:
        first, second = (model.quick_log_ratio(model.draw(i, count)) >= root for i in (1, 2))
        difference = model.costs[0] * ~first - model.costs[1] * second
        tally = BoundedMean.of(difference, 0, -model.costs[1], model.costs[0])
        yield Sampled("Difference of the two risks at the minimax $c$", tally)


experiment = Experiment(identities, simulation)
