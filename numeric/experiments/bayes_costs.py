"""The Bayes rule's loss against the least loss of all procedures, found by trying each."""

from collections.abc import Iterator

from derivations.notation import x
from numeric.experiment import Comparison, Decisions, Experiment, Measurements, Sampled
from numeric.finite_space import TwoPopulations
from numeric.model import NormalModel
from stepcheck.derivation import Derivation


def identities(derivation: Derivation, model: NormalModel) -> Measurements:
    space, points = TwoPopulations(model, model.costs), model.points()
    least = model.predict(derivation["optimal"], space.values())
    yield Comparison("Least loss of all procedures", space.loss(space.best), least)
    densities = model.densities()
    # What it costs, on average, to turn the point away from each population.
    first, second = (
        cost * prior * density(points)
        for cost, prior, density in zip(model.costs, model.priors, densities.values(), strict=True)
    )
    region = model.decide(derivation["region"], {**densities, x: points})
    yield Decisions("The region is the cheaper decision", first >= second, region)


def simulation(derivation: Derivation, model: NormalModel, batches: Iterator[int]) -> Measurements:
    space = TwoPopulations(model, model.costs)
    best, least = space.best, model.predict(derivation["optimal"], space.values())
    for count in batches:
        yield Sampled("Mean loss of the best procedure", space.simulated_loss(best, count, least))


experiment = Experiment(identities, simulation)
