"""The root of the cut-off equation against a search for the least larger risk."""

from collections.abc import Iterator

import numpy as np
from scipy import optimize

from derivations.notation import c
from numeric.cells import TwoPopulations
from numeric.experiment import Decisions, Experiment, Identity, Observations, Sampled
from numeric.experiments.error_probabilities import CUTOFF, Errors
from numeric.statistical_tests import BoundedMean
from numeric.world import World
from stepcheck.derivation import Derivation


def identities(derivation: Derivation, world: World) -> Observations:
    errors, cells = Errors(world), TwoPopulations(world, world.costs)
    balance = world.predict(derivation["balance"], {c: CUTOFF})
    yield Identity("Difference of the risks", errors.risks(CUTOFF) @ [1, -1], balance)
    yield Identity("The same at $c = 0$", errors.risks(0) @ [1, -1], world.predict(derivation["equal_costs"]))
    larger = cells.risks(cells.procedures).max(axis=-1)
    bounded = larger >= world.predict(derivation["bound"], cells.values())
    yield Decisions("No procedure's larger risk is below the bound", np.ones_like(bounded), bounded)


def simulation(derivation: Derivation, world: World, batches: Iterator[int]) -> Observations:
    errors, scope = Errors(world), world.scope(derivation["balance"])

    def imbalance(cutoff: float) -> float:
        return abs(float(scope.where({c: cutoff})(derivation["balance"].term)))

    # This search needs no change of sign. A wrong term may have no root, and must then fail its checks.
    root = optimize.minimize_scalar(imbalance, bounds=(-5, 5), options={"xatol": 1e-9}).x
    found = optimize.minimize_scalar(lambda cutoff: errors.risks(cutoff).max(), bracket=(-1, 1)).x
    yield Identity("The minimax $c$, by search", found, root, searched=True)
    for count in batches:
        first, second = (world.quick_log_ratio(world.draw(i, count)) >= root for i in (1, 2))
        difference = world.costs[0] * ~first - world.costs[1] * second
        tally = BoundedMean.of(difference, 0, -world.costs[1], world.costs[0])
        yield Sampled("Difference of the mean costs at the root", tally)


experiment = Experiment(identities, simulation)
