"""The simulations that `stepcheck verify` runs, beside a plain NumPy loop and beside their normals alone.

Times are CPU time on one thread, the least of several interleaved rounds. Run: python -m benchmarks.simulation
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

import derivations
from numeric.checks import Ledger
from numeric.crosscheck import experiment_for
from numeric.evaluation import Array
from numeric.principles import SciPyTools
from numeric.world import Setting, World

# None of these is a setting of `verify`.
SETTINGS = (Setting(2, (8, 5), 1.5), Setting(4, (50, 50), 3), Setting(10, (40, 70), 2))
SAMPLES, LOOPED, ROUNDS = 400_000, 500, 5


def _sample(world: World, population: int, *shape: int) -> Array:
    return np.asarray(world.means[population] + world.rng.standard_normal((*shape, world.p)) @ world.root.T)


def _scatter(rows: Array) -> Array:
    centred = rows - rows.mean(axis=0)
    return np.asarray(centred.T @ centred)


def looped_discriminant(world: World) -> Any:
    values = []
    for population in (1, 2):
        point = _sample(world, population)
        near, far = point - world.means[1], point - world.means[2]
        solve = np.linalg.solve
        values.append((far @ solve(world.covariance, far) - near @ solve(world.covariance, near)) / 2)
    return values


def looped_plug_in(world: World) -> Any:
    first, second = _sample(world, 1, world.sizes[0]), _sample(world, 2, world.sizes[1])
    pooled = (_scatter(first) + _scatter(second)) / (sum(world.sizes) - 2)
    one, other = first.mean(axis=0), second.mean(axis=0)
    return (_sample(world, 1) - (one + other) / 2) @ np.linalg.solve(pooled, one - other)


def looped_regression(world: World) -> Any:
    rows = np.vstack([_sample(world, 1, world.sizes[0]), _sample(world, 2, world.sizes[1])])
    response = np.repeat([1.0, 0.0], world.sizes)
    residual = np.linalg.lstsq(np.column_stack([np.ones(len(rows)), rows]), response)[1]
    return 1 - residual / (response.var() * len(rows))


def looped_likelihood_ratio(world: World) -> Any:
    first, second = _sample(world, 1, world.sizes[0]), _sample(world, 2, world.sizes[1])
    point = _sample(world, 1)
    under_0 = np.linalg.slogdet(_scatter(np.vstack([first, point])) + _scatter(second))[1]
    under_1 = np.linalg.slogdet(_scatter(first) + _scatter(np.vstack([second, point])))[1]
    return min(1, np.exp((under_1 - under_0) * (sum(world.sizes) + 1) / 2))


LOOPS: dict[str, Callable[[World], Any]] = {
    "discriminant_moments": looped_discriminant,
    "plug_in_statistic": looped_plug_in,
    "regression_coefficient": looped_regression,
    "likelihood_ratio": looped_likelihood_ratio,
}


class RecordingWorld(World):
    """Notes the shape of each array of normals that is drawn."""

    shapes: list[tuple[int, ...]]

    def __init__(self, setting: Setting) -> None:
        self.shapes = []
        super().__init__(setting, SciPyTools(), np.random.default_rng(1))

    def normals(self, *shape: int) -> Array:
        self.shapes.append(shape)
        return super().normals(*shape)


def _seconds(work: Callable[[], Any]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def per_replicate(name: str, setting: Setting) -> tuple[float, float, float]:
    """Microseconds for the whole simulation with its set-up and tests, for its normals, and for the loop."""
    derivation, experiment = derivations.load(name), experiment_for(name)
    replicates, rounds = experiment.replicates(SAMPLES), []

    def simulate() -> None:
        ledger = Ledger()
        ledger.record(world, experiment.simulation(derivation, world, experiment.batches(SAMPLES)))
        ledger.checks(1e-4)

    def draw() -> None:
        for shape in world.shapes:
            world.rng.standard_normal(shape)

    def loop() -> None:
        for _ in range(LOOPED):
            LOOPS[name](world)

    for _ in range(ROUNDS):
        world = RecordingWorld(setting)
        rounds.append((_seconds(simulate) / replicates, _seconds(draw) / replicates, _seconds(loop) / LOOPED))
    ours, normals, looped = 1e6 * np.min(rounds, axis=0)
    return ours, normals, looped


def process(*arguments: str) -> tuple[float, float]:
    """CPU seconds and peak megabytes of a fresh Python process."""
    child = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"{' '.join(arguments)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def _all_experiments(samples: int) -> tuple[str, str]:
    return "-c", (
        "import derivations; from numeric.crosscheck import cross_check\n"
        f"for name in derivations.NAMES: cross_check(derivations.load(name), samples={samples})"
    )


def main() -> None:
    # First, because a child's peak memory starts from its parent's.
    print(f"{'whole process, with imports':52}{'CPU s':>8}{'MB':>6}")
    for label, arguments in {
        "Python: every experiment, 100 samples": _all_experiments(100),
        "Python: every experiment, 100,000 samples": _all_experiments(100_000),
        "Python: every experiment, 2,000,000 samples": _all_experiments(2_000_000),
        "stepcheck verify, proofs included": ("-m", "stepcheck", "verify"),
        "pytest: one test for each simulation": ("-m", "pytest", "-q", "tests/numeric/test_simulations.py"),
    }.items():
        seconds, megabytes = process(*arguments)
        print(f"{label:52}{seconds:8.1f}{megabytes:6.0f}")
    print(
        f"\n{'µs a replicate':24}{'p':>3}{'N':>9}{'ours':>8}{'normals':>9}{'ratio':>7}{'loop':>8}{'speed-up':>10}"
    )
    with threadpool_limits(1):
        for setting in SETTINGS:
            for name in LOOPS:
                ours, normals, looped = per_replicate(name, setting)
                sizes = "+".join(map(str, setting.sizes))
                print(
                    f"{name:24}{setting.p:3}{sizes:>9}{ours:8.2f}{normals:9.2f}{ours / normals:7.1f}"
                    f"{looped:8.1f}{looped / ours:10.0f}"
                )


if __name__ == "__main__":
    main()
