"""The Bayes rule's loss against the least loss of all procedures, found by trying each."""

from collections.abc import Iterator

from derivations.notation import x
from numeric.cells import TwoPopulations
from numeric.experiment import Decisions, Experiment, Identity, Observations, Sampled
from numeric.world import World
from stepcheck.derivation import Derivation


def identities(derivation: Derivation, world: World) -> Observations:
    cells, points = TwoPopulations(world, world.costs), world.points()
    least = world.predict(derivation["optimal"], cells.values())
    yield Identity("Least loss of all procedures", cells.loss(cells.best), least)
    densities = world.densities()
    # What it costs, on average, to turn the point away from each population.
    first, second = (
        cost * prior * density(points)
        for cost, prior, density in zip(world.costs, world.priors, densities.values(), strict=True)
    )
    region = world.decide(derivation["region"], {**densities, x: points})
    yield Decisions("The region is the cheaper decision", first >= second, region)


def simulation(derivation: Derivation, world: World, batches: Iterator[int]) -> Observations:
    cells = TwoPopulations(world, world.costs)
    best, least = cells.best, world.predict(derivation["optimal"], cells.values())
    for count in batches:
        yield Sampled("Mean loss of the best procedure", cells.simulated_loss(best, count, least))


experiment = Experiment(identities, simulation)
