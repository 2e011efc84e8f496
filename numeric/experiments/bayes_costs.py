"""The Bayes rule's loss against the least loss of all procedures, found by trying each."""

from derivations.notation import x
from numeric.experiment import Batches, Comparison, Decisions, Experiment, Measurements, Sampled
from numeric.finite_space import TwoPopulations
from numeric.model import NormalModel
from numeric.predictions import Predictor


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    space, points = TwoPopulations(model, model.costs), model.points()
    least = predict("optimal", space.values())
    yield Comparison("Least loss of all procedures", space.loss(space.best), least)
    densities = model.densities()
    # What it costs, on average, to turn the point away from each population.
    first, second = (
        cost * prior * density(points)
        for cost, prior, density in zip(model.costs, model.priors, densities.values(), strict=True)
    )
    region = predict.holds("region", {**densities, x: points})
    yield Decisions("The region is the cheaper decision", first >= second, region)


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    space = TwoPopulations(model, model.costs)
    best, least = space.best, predict("optimal", space.values())
    for count in batches:
        yield Sampled("Mean loss of the best procedure", space.simulated_loss(best, count, least))


experiment = Experiment(identities, simulation)
