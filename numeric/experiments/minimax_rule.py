"""The root of the cut-off equation against a search for the least larger risk."""

from collections.abc import Iterator

import numpy as np
from scipy import optimize

from derivations.notation import c
from numeric.experiment import Comparison, Decisions, Experiment, Measurements, Sampled
from numeric.experiments.error_probabilities import CUTOFF, RuleErrors
from numeric.finite_space import TwoPopulations
from numeric.model import NormalModel
from numeric.statistical_tests import BoundedMean
from stepcheck.derivation import Derivation


def identities(derivation: Derivation, model: NormalModel) -> Measurements:
    errors, space = RuleErrors(model), TwoPopulations(model, model.costs)
    balance = model.predict(derivation["balance"], {c: CUTOFF})
    yield Comparison("Difference of the risks", errors.risks(CUTOFF) @ [1, -1], balance)
    yield Comparison(
        "The same at $c = 0$", errors.risks(0) @ [1, -1], model.predict(derivation["equal_costs"])
    )
    larger = space.risks(space.procedures).max(axis=-1)
    bounded = larger >= model.predict(derivation["bound"], space.values())
    yield Decisions("No procedure's larger risk is below the bound", np.ones_like(bounded), bounded)


def simulation(derivation: Derivation, model: NormalModel, batches: Iterator[int]) -> Measurements:
    errors, scope = RuleErrors(model), model.scope(derivation["balance"])

    def imbalance(cutoff: float) -> float:
        return abs(float(scope.where({c: cutoff})(derivation["balance"].term)))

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
