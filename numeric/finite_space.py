"""A space of a few cells, on each of which every density is constant.

An integral over a region is then a finite sum, and the best procedure can be found by trying them all.
Populations are numbered from 0 here, and a procedure is the population that it chooses in each cell.
The rival is a procedure that differs from the best in every other cell.
"""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from derivations.notation import p1, p2, x
from numeric.evaluation import Array, Measure
from numeric.model import NormalModel
from numeric.statistical_tests import BoundedMean
from stepcheck.terms import Region

_COUNT = 6


class FiniteSpace:
    def __init__(self, model: NormalModel, means: Sequence[Array], priors: Any, costs: Any) -> None:
        """costs[i, j] is the cost of choosing i for a member of j. The densities are roughly normal ones."""
        self._rng, self.priors, self.costs = model.rng, model.array(priors), model.array(costs)
        self.centres = model.mixture(_COUNT, 0.5)[0]
        logs = np.array([model.tools.log_density(self.centres, mean, model.covariance) for mean in means])
        heights = model.tools.arithmetic.exp(logs)
        volumes = 1 / heights.sum(axis=0)
        self.masses = heights * volumes / (heights @ volumes)[:, None]
        self.densities = self.masses / volumes
        self.measure = Measure(self.centres, volumes)
        self.procedures = np.array(list(product(range(len(means)), repeat=_COUNT)))
        # Doubles are enough to tell which procedure is best.
        paid = self.costs.astype(float)[self.procedures] * (self.masses.T * self.priors).astype(float)
        self.best = self.procedures[paid.sum(axis=(1, 2)).argmin()]
        self.rival = (self.best + np.arange(_COUNT) % 2) % len(means)

    def locate(self, points: Array) -> Array:
        return np.asarray(
            abs((points[..., None, :] - self.centres).astype(float)).sum(axis=-1).argmin(axis=-1)
        )

    def risks(self, procedure: Array) -> Array:
        """The expected cost under each population."""
        return np.asarray((self.costs[procedure] * self.masses.T).sum(axis=-2))

    def loss(self, procedure: Array) -> Array:
        return self.risks(procedure) @ self.priors

    def simulated_loss(self, procedure: Array, count: int, predicted: Any) -> BoundedMean:
        """Draw a population and a cell, decide, and pay."""
        chances = self.priors[:, None] * self.masses
        populations, cells = np.divmod(self._rng.choice(chances.size, count, p=chances.ravel()), _COUNT)
        return BoundedMean.of(self.costs[procedure[cells], populations], predicted, 0, self.costs.max())


class TwoPopulations(FiniteSpace):
    def __init__(self, model: NormalModel, costs: tuple[float, float]) -> None:
        super().__init__(
            model, [model.means[1], model.means[2]], model.priors, [[0, costs[1]], [costs[0], 0]]
        )

    def values(self, procedure: Array | None = None, regions: Sequence[Region] = ()) -> dict[Any, Any]:
        """The space and its densities, and the procedure's regions under the given names."""
        tables = {p1: self.densities[0], p2: self.densities[1]}
        tables |= {region: procedure == choice for choice, region in enumerate(regions)}
        functions = {name: lambda at, table=table: table[self.locate(at)] for name, table in tables.items()}
        return {x: self.measure, **functions}
