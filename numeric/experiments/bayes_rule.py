"""With unit costs: the rule against all procedures, and what a rival loses by differing from it."""

import numpy as np

from derivations.notation import R1_star, R2_star, x
from numeric.experiment import Batches, Comparison, Decisions, Experiment, Measurements, Sampled
from numeric.finite_space import TwoPopulations
from numeric.model import NormalModel
from numeric.predictions import Predictor


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    space, points = TwoPopulations(model, (1, 1)), model.points()
    least, rival = space.loss(space.best), space.rival
    yield Comparison("Least error of all procedures", least, predict("optimal", space.values()))
    excess = predict("excess", space.values(rival, (R1_star, R2_star)))
    yield Comparison("Extra loss of another procedure", space.loss(rival) - least, excess)
    likelier = model.log_ratio(points) >= np.log(model.priors[1] / model.priors[0])
    region = predict.holds("region", {**model.densities(), x: points})
    yield Decisions("The region has the larger posterior", likelier, region)


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    space = TwoPopulations(model, (1, 1))
    best, rival = space.best, space.rival
    least = predict("optimal", space.values())
    excess = predict("excess", space.values(rival, (R1_star, R2_star)))
    for count in batches:
        yield Sampled("Error rate of the best procedure", space.simulated_loss(best, count, least))
        yield Sampled("Error rate of another procedure", space.simulated_loss(rival, count, least + excess))


experiment = Experiment(identities, simulation)
