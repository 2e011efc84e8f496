"""With unit costs: the rule against all procedures, and what a rival loses by differing from it."""

from collections.abc import Iterator

import numpy as np

from derivations.notation import R1_star, R2_star, x
from numeric.experiment import Comparison, Decisions, Experiment, Measurements, Sampled
from numeric.finite_space import TwoPopulations
from numeric.model import NormalModel
from stepcheck.derivation import Derivation


def identities(derivation: Derivation, model: NormalModel) -> Measurements:
    cells, points = TwoPopulations(model, (1, 1)), model.points()
    least, rival = cells.loss(cells.best), cells.rival
    yield Comparison(
        "Least error of all procedures", least, model.predict(derivation["optimal"], cells.values())
    )
    excess = model.predict(derivation["excess"], cells.values(rival, (R1_star, R2_star)))
    yield Comparison("Extra loss of another procedure", cells.loss(rival) - least, excess)
    likelier = model.log_ratio(points) >= np.log(model.priors[1] / model.priors[0])
    region = model.decide(derivation["region"], {**model.densities(), x: points})
    yield Decisions("The region has the larger posterior", likelier, region)


def simulation(derivation: Derivation, model: NormalModel, batches: Iterator[int]) -> Measurements:
    cells = TwoPopulations(model, (1, 1))
    best, rival = cells.best, cells.rival
    least = model.predict(derivation["optimal"], cells.values())
    excess = model.predict(derivation["excess"], cells.values(rival, (R1_star, R2_star)))
    for count in batches:
        yield Sampled("Error rate of the best procedure", cells.simulated_loss(best, count, least))
        yield Sampled("Error rate of another procedure", cells.simulated_loss(rival, count, least + excess))


experiment = Experiment(identities, simulation)
