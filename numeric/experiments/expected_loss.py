"""The integrals over a procedure's regions against what the procedure costs when it is played."""

from collections.abc import Iterator

from derivations.notation import R1, R2
from numeric.experiment import Comparison, Experiment, Measurements, Sampled
from numeric.finite_space import TwoPopulations
from numeric.model import NormalModel
from stepcheck.derivation import Derivation


def identities(derivation: Derivation, model: NormalModel) -> Measurements:
    space = TwoPopulations(model, model.costs)
    procedure = space.rival
    predicted = model.predict(derivation["loss"], space.values(procedure, (R1, R2)))
    yield Comparison("Expected loss on a finite space", space.loss(procedure), predicted)
    totals = [model.predict(derivation[f"total_{i}"]).item() for i in (1, 2)]
    yield Comparison("Sum of the chances of being right and wrong", space.masses.sum(axis=1), totals)


def simulation(derivation: Derivation, model: NormalModel, batches: Iterator[int]) -> Measurements:
    space = TwoPopulations(model, model.costs)
    procedure = space.rival
    predicted = model.predict(derivation["loss"], space.values(procedure, (R1, R2)))
    for count in batches:
        yield Sampled("Mean loss of a procedure", space.simulated_loss(procedure, count, predicted))


experiment = Experiment(identities, simulation)
