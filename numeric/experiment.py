"""The parts of a bundled derivation's experiment, and the measurements that it yields.

A measurement's name is plain text, with mathematics in $...$.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from numeric.evaluation import Array
from numeric.model import ModelSetting, NormalModel
from numeric.predictions import Predictor
from numeric.statistical_tests import BoundedMean, Tally
from stepcheck.results.simulation import Figure

_BATCH = 20_000


@dataclass(frozen=True)
class Comparison:
    """Two arrays that must agree but for rounding: one from first principles, one from a proved term."""

    name: str
    own: Any
    predicted: Any
    searched: bool = False
    """Whether `own` comes from an optimiser, which stops short of full precision."""


@dataclass(frozen=True)
class Decisions:
    """Two rules that must put each point on the same side."""

    name: str
    own: Any
    predicted: Any


@dataclass(frozen=True)
class Sampled:
    """One batch of draws. The batches of one name are added up and tested together."""

    name: str
    tally: Tally
    must_differ: bool = False


Measurements: TypeAlias = Iterator[Comparison | Decisions | Sampled]
Batches: TypeAlias = Iterator[int]
"""The size of each batch of replicates."""


@dataclass(frozen=True)
class Experiment:
    identities: Callable[[NormalModel, Predictor], Measurements]
    """One random case. It is run in double and in high precision, so it computes with `model.tools`."""
    simulation: Callable[[NormalModel, Predictor, Batches], Measurements]
    """Monte Carlo, in double precision."""
    figure: tuple[Callable[[NormalModel, Predictor], Figure], ModelSetting] | None = None
    """How to draw it, and the setting that it shows."""
    cost: int = 1
    """How many of the run's samples one replicate counts for: more than 1 if it draws whole data sets."""
    least: int = 100
    """The fewest replicates."""

    def replicates(self, samples: int) -> int:
        return max(samples // self.cost, self.least)

    def batches(self, samples: int) -> Batches:
        total, size = self.replicates(samples), _BATCH // self.cost
        return (min(size, total - done) for done in range(0, total, size))


def calibration(name: str, is_first: Array, log_ratio: Array, posterior: Array, prior: float) -> Measurements:
    """Checks that a posterior averages to the real share of π1, overall and in a region."""
    yield Sampled(r"Mean posterior probability of $\pi_1$", BoundedMean.of(posterior, prior, 0, 1))
    excess = BoundedMean.of((is_first - posterior) * (log_ratio >= 0), 0, -1, 1)
    yield Sampled(
        rf"Chance of $\pi_1$ and ${name} \ge 0$ together: counted, less predicted from ${name}$", excess
    )
