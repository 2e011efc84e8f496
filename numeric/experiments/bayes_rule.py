"""With unit costs: the rule against all procedures, and what a rival loses by differing from it."""

from collections.abc import Iterator

import numpy as np

from derivations.notation import R1_star, R2_star, x
from numeric.cells import TwoPopulations
from numeric.experiment import Decisions, Experiment, Identity, Observations, Sampled
from numeric.world import World
from stepcheck.derivation import Derivation


def identities(derivation: Derivation, world: World) -> Observations:
    cells, points = TwoPopulations(world, (1, 1)), world.points()
    least, rival = cells.loss(cells.best), cells.rival
    yield Identity(
        "Least error of all procedures", least, world.predict(derivation["optimal"], cells.values())
    )
    excess = world.predict(derivation["excess"], cells.values(rival, (R1_star, R2_star)))
    yield Identity("A rival's excess", cells.loss(rival) - least, excess)
    likelier = world.log_ratio(points) >= np.log(world.priors[1] / world.priors[0])
    region = world.decide(derivation["region"], {**world.densities(), x: points})
    yield Decisions("The region has the larger posterior", likelier, region)


def simulation(derivation: Derivation, world: World, batches: Iterator[int]) -> Observations:
    cells = TwoPopulations(world, (1, 1))
    best, rival = cells.best, cells.rival
    least = world.predict(derivation["optimal"], cells.values())
    excess = world.predict(derivation["excess"], cells.values(rival, (R1_star, R2_star)))
    for count in batches:
        yield Sampled("Error rate of the best procedure", cells.simulated_loss(best, count, least))
        yield Sampled("Error rate of a rival", cells.simulated_loss(rival, count, least + excess))


experiment = Experiment(identities, simulation)
