"""The simulations that `stepcheck verify` runs, beside a plain NumPy loop and beside their normals alone.

Times are CPU time on one thread, the least of several interleaved rounds. `observed` is the time to draw
the normals of a replicate's observations. `drawn` is that of the normals that are really drawn, which are
fewer where samples are drawn as their sufficient statistics.
"""

import math
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

import derivations
from benchmarks import loops
from benchmarks.accuracy import read_cases
from benchmarks.process import HEADINGS, ROOT, run_python
from numeric.checks import CheckLog
from numeric.crosscheck import experiment_for
from numeric.evaluation import Array
from numeric.model import ModelSetting, NormalModel
from numeric.predictions import Predictor
from numeric.reference.tools import SciPyTools
from numeric.step_simulation import simulate_file
from stepcheck import check

# None of these is a setting of `verify`.
SETTINGS = (ModelSetting(2, (8, 5), 1.5), ModelSetting(4, (50, 50), 3), ModelSetting(10, (40, 70), 2))
SAMPLES, LOOPED, ROUNDS = 400_000, 500, 3


def whole_experiment(name: str) -> Callable[[NormalModel], int]:
    """A derivation's simulation, with its set-up and its tests. It returns the number of replicates."""
    derivation, experiment = derivations.load(name), experiment_for(name)

    def simulate(model: NormalModel) -> int:
        log = CheckLog()
        log.record(
            model, experiment.simulation(model, Predictor(derivation, model), experiment.batches(SAMPLES))
        )
        if not all(check.passed for check in log.checks(1e-6)):
            raise RuntimeError(f"a check of {name} fails")
        return experiment.replicates(SAMPLES)

    return simulate


def plug_in_values(model: NormalModel) -> int:
    """V from fresh samples, as the check of Wald's limit draws it."""
    experiment = experiment_for("wald_limit")
    for count in experiment.batches(SAMPLES):
        model.totals(count).plug_in(model.draw(1, count))
    return experiment.replicates(SAMPLES)


CASES: dict[str, tuple[Callable[[NormalModel], int], Callable[[NormalModel], Any]]] = {
    "posterior from U": (whole_experiment("log_density_ratio"), loops.posterior),
    "moments and law of U": (whole_experiment("discriminant_moments"), loops.discriminant),
    "Fisher's criterion": (whole_experiment("fisher_lagrange"), loops.projections),
    "regression": (whole_experiment("regression_coefficient"), loops.regression),
    "likelihood ratio": (whole_experiment("likelihood_ratio"), loops.likelihood_ratio),
    "plug-in statistic V": (plug_in_values, loops.plug_in),
    "S, from real rows": (whole_experiment("plug_in_statistic"), loops.fit),
}


class RecordingModel(NormalModel):
    """Notes the shape of each array of normals that is drawn."""

    shapes: list[tuple[int, ...]]

    def __init__(self, setting: ModelSetting) -> None:
        self.shapes = []
        super().__init__(setting, SciPyTools(), np.random.default_rng(1))

    def normals(self, *shape: int) -> Array:
        self.shapes.append(shape)
        return super().normals(*shape)


def _draw(shapes: list[tuple[int, ...]]) -> float:
    rng, start = np.random.default_rng(1), time.process_time()
    for shape in shapes:
        rng.standard_normal(shape)
    return time.process_time() - start


def one_round(
    simulate: Callable[[NormalModel], int], loop: Callable[[NormalModel], Any], setting: ModelSetting
) -> Array:
    """Microseconds a replicate: ours, the loop's, the observed normals' and the drawn normals'."""
    model, start = RecordingModel(setting), time.process_time()
    replicates = simulate(model)
    ours, drawn = time.process_time() - start, _draw(model.shapes)
    model.shapes.clear()
    start = time.process_time()
    for _ in range(LOOPED):
        loop(model)
    looped = (time.process_time() - start) / LOOPED
    each = sum(map(math.prod, model.shapes)) // LOOPED
    observed = _draw([(100_000,)] * 20) / 2e6 * each
    return np.multiply(1e6, [ours / replicates, looped, observed, drawn / replicates])


def _all_experiments(samples: int) -> tuple[str, str]:
    return "-c", (
        "import derivations; from numeric.crosscheck import cross_check\n"
        f"for name in derivations.NAMES: cross_check(derivations.load(name), samples={samples})"
    )


def labelled_steps() -> None:
    """Monte Carlo from the givens alone, on the labelled cases about chance: its time, alarms and power."""
    outcomes: Counter[tuple[str, str]] = Counter()
    seconds = []
    for case in read_cases(ROOT / "tests" / "cases"):
        result, start = check(case.document, name="case.tex"), time.process_time()
        found = simulate_file(result).simulation
        if found and (found.checks or found.unsimulated):
            seconds.append(time.process_time() - start)
            agrees = "agree" if all(each.passed for each in found.checks) else "disagree"
            outcomes[case.verdict, agrees if found.checks else "are not simulated"] += 1
    print(f"\nA labelled step about chance: median {np.median(seconds):.2f} s, most {max(seconds):.1f} s")
    for (verdict, outcome), count in sorted(outcomes.items()):
        print(f"{count:6} that should be {verdict} {outcome}")


def main() -> None:
    # First, because a child's peak memory starts from its parent's.
    print(f"{HEADINGS}  whole process, with imports")
    for label, arguments in {
        "Python: every experiment, 100,000 samples": _all_experiments(100_000),
        "Python: every experiment, 1,000,000 samples": _all_experiments(1_000_000),
        "pytest: one test for each simulation": ("-m", "pytest", "-q", "tests/numeric/test_simulations.py"),
    }.items():
        print(f"{run_python(*arguments)}  {label}")
    headings = "".join(f"{word:>10}" for word in ("ours", "loop", "loop/ours", "/observed", "/drawn"))
    print(f"\n{'µs a replicate':22}{'p':>3}{'N':>7}{headings}")
    with threadpool_limits(1):
        for label, case in CASES.items():
            for setting in SETTINGS:
                ours, looped, observed, drawn = np.min(
                    [one_round(*case, setting) for _ in range(ROUNDS)], axis=0
                )
                print(
                    f"{label:22}{setting.p:3}{'+'.join(map(str, setting.sizes)):>7}{ours:10.2f}{looped:10.1f}"
                    f"{looped / ours:10.0f}{ours / observed:10.1f}{ours / drawn:10.1f}"
                )
    labelled_steps()


if __name__ == "__main__":
    main()
