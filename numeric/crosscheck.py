"""Checks a derivation by numbers: a derivation and a seed go in, and its checks and figures come out."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import NamedTuple
from zlib import crc32

import numpy as np
from threadpoolctl import threadpool_limits

from derivations import NAMES
from numeric.checks import CheckLog
from numeric.experiment import Experiment
from numeric.model import ModelSetting, NormalModel
from numeric.predictions import Predictor
from numeric.reference.tools import MpmathTools, SciPyTools
from numeric.step_simulation import simulate_derivation
from stepcheck.derivation import Derivation
from stepcheck.errors import InputError
from stepcheck.results.simulation import DEFAULT_SAMPLES, FALSE_ALARM_RATE, LEAST_SAMPLES, Check, Figure

SETTINGS = (ModelSetting(1, (6, 9), 0.8), ModelSetting(3, (7, 11), 4.5), ModelSetting(6, (16, 9), 2.5))
PRECISE_SETTINGS = (
    ModelSetting(2, (5, 3), 1.7, points=3),
    ModelSetting(4, (4, 7), 3.2, condition=1e12, points=3),
)
_CASES = 3
# Half of the rate is left for what the tests' laws leave out: rounding, and a limit taken at a finite size.
_RATE = FALSE_ALARM_RATE / 2 / len(NAMES)


class CrossCheck(NamedTuple):
    checks: tuple[Check, ...]
    figures: tuple[Figure, ...]


def experiment_for(name: str) -> Experiment:
    experiment: Experiment = import_module(f"numeric.experiments.{name}").experiment
    return experiment


def cross_check(
    derivation: Derivation,
    *,
    seed: int = 0,
    samples: int | None = None,
    progress: Callable[[float], None] = lambda amount: None,
) -> CrossCheck:
    """Compare a derivation with numbers: by its experiment if it is bundled, and otherwise step by step.

    The result depends on the seed and the number of samples, and not on what else is run. The amounts of
    progress add up to 1.
    """
    samples = DEFAULT_SAMPLES if samples is None else samples
    if samples < LEAST_SAMPLES:
        raise InputError(f"a simulation needs at least {LEAST_SAMPLES} samples, not {samples}")
    if seed < 0:
        raise InputError(f"a seed cannot be negative, as {seed} is")
    if derivation.name not in NAMES:
        found = simulate_derivation(derivation, seed, samples)
        progress(1)
        return CrossCheck(found.checks, ())
    experiment = experiment_for(derivation.name)
    log = CheckLog(draws_samples=experiment.cost > 1)
    cases, draws, picture = np.random.default_rng([crc32(derivation.name.encode()), seed]).spawn(3)
    double, precise = SciPyTools(), MpmathTools()

    def batches() -> Iterator[int]:
        for count in experiment.batches(samples):
            yield count
            progress(count / experiment.replicates(samples) / len(SETTINGS))

    # A wrong term may overflow or take the root of a negative number. Its check then fails, and says so.
    # The matrices are small, so further BLAS threads would only spin.
    with np.errstate(all="ignore"), threadpool_limits(1):
        for setting, rng in zip(SETTINGS, draws.spawn(len(SETTINGS)), strict=True):
            model = NormalModel(setting, double, rng)
            log.record(model, experiment.simulation(model, Predictor(derivation, model), batches()))
        models = [NormalModel(setting, double, cases) for setting in SETTINGS * _CASES]
        for model in (*models, *(NormalModel(setting, precise, cases) for setting in PRECISE_SETTINGS)):
            log.record(model, experiment.identities(model, Predictor(derivation, model)))
        if experiment.figure is None:
            return CrossCheck(log.checks(_RATE), ())
        draw, setting = experiment.figure
        model = NormalModel(setting, double, picture)
        return CrossCheck(log.checks(_RATE), (draw(model, Predictor(derivation, model)),))
