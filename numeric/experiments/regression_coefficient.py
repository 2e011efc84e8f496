"""The closed form of the coefficient against a library's least squares, with an intercept."""

from collections.abc import Iterator

import numpy as np

from derivations.notation import D2, x, x1, x2
from derivations.regression_coefficient import b
from numeric.evaluation import Array
from numeric.experiment import Experiment, Identity, Observations, Sampled
from numeric.principles.samples import mean, median_sample_distance, scatter
from numeric.world import World
from stepcheck.derivation import Derivation
from stepcheck.evidence.sampling import Frequency


def _dummy(world: World) -> Array:
    """1 in the first sample and 0 in the second, less the mean."""
    is_first = world.array(np.repeat([1, 0], world.sizes))
    return np.asarray(is_first - is_first.mean())


def identities(derivation: Derivation, world: World) -> Observations:
    first, second = world.samples()
    rows, response, points = np.concatenate([first, second]), _dummy(world), world.points()
    data, centred = {x1: first, x2: second}, rows - mean(rows)
    yield Identity("Sum of products", response @ centred, world.predict(derivation["cross_product"], data))
    yield Identity("Total scatter", scatter(rows), world.predict(derivation["total_scatter"], data))
    tried = world.normals(world.p)
    yield Identity(
        "The gradient",
        2 * (centred @ tried - response) @ centred,
        world.predict(derivation["gradient"], {**data, b: tried}),
    )
    design = np.column_stack([world.array(np.ones(len(rows))), rows])
    fit = world.tools.least_squares(design, response)
    yield Identity(
        "Coefficient $b$, by least squares", fit[1:], world.predict(derivation["coefficient"], data)
    )
    explained = ((design @ fit) ** 2).sum() / (response @ response)
    yield Identity("$R^2$", explained, world.predict(derivation["r_squared"], data))
    # The fitted value and the shifted V are proportional, so each is scaled by its greatest size.
    fitted, shifted = (
        points @ fit[1:] + fit[0],
        world.predict(derivation["cutoff_shift"], {**data, x: points}),
    )
    yield Identity("Fitted values, up to scale", fitted / abs(fitted).max(), shifted / abs(shifted).max())


def simulation(derivation: Derivation, world: World, batches: Iterator[int]) -> Observations:
    """R² rises with D², whose law is known. So the term at the median of D² is the median of R²."""
    distance = median_sample_distance(world.p, world.sizes, world.setting.distance)
    median, response = world.predict(derivation["r_squared"], {D2: distance}), _dummy(world)
    for count in batches:
        totals = world.totals(count)
        products = response[0] * totals.sums[0] + response[-1] * totals.sums[1]
        explained = np.vecdot(world.tools.solve(totals.total, products), products) / (response @ response)
        yield Sampled("$R^2$ is below its predicted median", Frequency.of(explained <= median, 0.5))


experiment = Experiment(identities, simulation, cost=10)
