"""The integrals over a procedure's regions against what the procedure costs when it is played."""

from collections.abc import Iterator

from derivations.notation import R1, R2
from numeric.cells import TwoPopulations
from numeric.experiment import Experiment, Identity, Observations, Sampled
from numeric.world import World
from stepcheck.derivation import Derivation


def identities(derivation: Derivation, world: World) -> Observations:
    cells = TwoPopulations(world, world.costs)
    procedure = cells.rival
    predicted = world.predict(derivation["loss"], cells.values(procedure, (R1, R2)))
    yield Identity("Expected loss, cell by cell", cells.loss(procedure), predicted)
    totals = [world.predict(derivation[f"total_{i}"]).item() for i in (1, 2)]
    yield Identity("Chances of right and wrong together", cells.masses.sum(axis=1), totals)


def simulation(derivation: Derivation, world: World, batches: Iterator[int]) -> Observations:
    cells = TwoPopulations(world, world.costs)
    procedure = cells.rival
    predicted = world.predict(derivation["loss"], cells.values(procedure, (R1, R2)))
    for count in batches:
        yield Sampled("Mean loss of a procedure", cells.simulated_loss(procedure, count, predicted))


experiment = Experiment(identities, simulation)
