"""The integrals over a procedure's regions against what the procedure costs when it is played."""

from derivations.notation import R1, R2
from numeric.experiment import Batches, Comparison, Experiment, Measurements, Sampled
from numeric.finite_space import TwoPopulations
from numeric.model import NormalModel
from numeric.predictions import Predictor


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    space = TwoPopulations(model, model.costs)
    procedure = space.rival
    predicted = predict("loss", space.values(procedure, (R1, R2)))
    yield Comparison("Expected loss on a finite space", space.loss(procedure), predicted)
    totals = [predict(f"total_{i}").item() for i in (1, 2)]
    yield Comparison("Sum of the chances of being right and wrong", space.masses.sum(axis=1), totals)


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    space = TwoPopulations(model, model.costs)
    procedure = space.rival
    predicted = predict("loss", space.values(procedure, (R1, R2)))
    for count in batches:
        yield Sampled("Mean loss of a procedure", space.simulated_loss(procedure, count, predicted))


experiment = Experiment(identities, simulation)
