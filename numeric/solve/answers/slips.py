"""The usual slips, each as the stages that it works differently."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from derivations.notation import c12, c21, q1, q2
from numeric.evaluation import Array
from numeric.solve import formulas
from numeric.solve.answers.stages import DEVIATES, SCALE, Get, Rule, WorkingStage, deviates_at
from numeric.solve.key import Key
from numeric.solve.rules import pair_stakes


@dataclass(frozen=True, eq=False)
class Miscalculation:
    name: str
    rules: Mapping[str, Rule]


def slips_of(key: Key, stages: Mapping[str, WorkingStage]) -> list[Miscalculation]:
    """The commoner come first."""
    slips = [*_divisors(key), *_inverses()]
    if key.two_classes:
        slips += [*_thresholds(key), *_distances(stages), *_scalings(stages), *_midpoints(key, stages)]
    if key.leave_one_out:
        slips.append(
            _slip(
                "the apparent errors for the leave-one-out errors",
                "loo errors",
                key.apparent and key.apparent.count,
            )
        )
    return slips


def divisor_ratios(key: Key) -> dict[str, float]:
    """Each wrong divisor, with its ratio to the right one."""
    if (right := key.fit.divisor) is None:
        return {}
    count = len(key.fit.classes)
    wrong = {"N": right + count, "N − 1": right + count - 1, "1": 1}
    return {f"wrong divisor: {name} for N − {count}": n / right for name, n in wrong.items() if n != right}


def _slip(name: str, stage: str, value: Any) -> Miscalculation:
    return Miscalculation(name, {stage: lambda get: value})


def _divisors(key: Key) -> Iterator[Miscalculation]:
    for name, ratio in divisor_ratios(key).items():
        yield _slip(name, "covariance", key.fit.covariance / ratio)
    if (each := key.fit.class_covariances) is not None:
        yield _slip("the class covariances averaged without their weights", "covariance", each.mean(0))


def _inverses() -> Iterator[Miscalculation]:
    def adjugate(get: Get) -> Array:
        matrix = get("covariance")
        return np.asarray(np.linalg.inv(matrix) * np.linalg.det(matrix)[..., None, None])

    def of_diagonal(get: Get) -> Array:
        matrix = get("covariance")
        return np.linalg.inv(matrix * np.eye(matrix.shape[-1]))

    yield Miscalculation("S for its inverse", {"inverse": lambda get: get("covariance")})
    yield Miscalculation("the inverse not divided by the determinant", {"inverse": adjugate})
    yield Miscalculation("the covariances ignored: only the variances inverted", {"inverse": of_diagonal})


def _thresholds(key: Key) -> Iterator[Miscalculation]:
    right = pair_stakes(key.exercise.stakes)
    costs, priors = {c12: right[c21], c21: right[c12]}, {q1: right[q2], q2: right[q1]}
    changes: dict[str, Mapping[Any, Any]] = {
        "inverted cost ratio": costs,
        "inverted prior ratio": priors,
        "inverted cost and prior ratios": costs | priors,
        "the costs ignored": {c12: 1, c21: 1},
        "the priors ignored": {q1: 1, q2: 1},
        "the priors and costs ignored": {c12: 1, c21: 1, q1: 1, q2: 1},
    }
    for name, change in changes.items():
        yield _slip(name, "threshold", formulas.THRESHOLD({**right, **change}))
    yield _slip("a logarithm to base 10", "threshold", key.pair.threshold / np.log(10))
    yield _slip(
        "the ratio of priors and costs without its logarithm", "threshold", np.exp(key.pair.threshold)
    )


def _distances(stages: Mapping[str, WorkingStage]) -> Iterator[Miscalculation]:
    yield Miscalculation("D for D²", {"d2": lambda get: np.sqrt(stages["d2"].rule(get))})
    yield Miscalculation(
        "D² for D", {"distance": lambda get: get("d2"), DEVIATES: deviates_at(lambda get: get("d2") ** 2)}
    )
    yield Miscalculation("D for D/2", {DEVIATES: deviates_at(lambda get: 4 * get("d2"))})
    yield Miscalculation(
        "the Euclidean distance", {"d2": lambda get: ((get("mean 1") - get("mean 2")) ** 2).sum(axis=-1)}
    )


def _scalings(stages: Mapping[str, WorkingStage]) -> Iterator[Miscalculation]:
    def unflipped(stage: WorkingStage) -> Rule:
        return lambda get: stage.rule(get) * np.sign(get(SCALE))[..., None]

    yield Miscalculation(
        "the cut-off not scaled like the coefficient",
        {"cutoff": lambda get: get("midpoint") / get(SCALE) + get("threshold")},
    )
    yield Miscalculation(
        "the term for priors and costs not scaled like the coefficient",
        {"cutoff": lambda get: get("midpoint") + get("threshold")},
    )
    yield Miscalculation(
        "D² from the rescaled coefficient", {"d2": lambda get: stages["d2"].rule(get) * get(SCALE)}
    )
    yield Miscalculation(
        "the rule not reversed for a negative scale",
        {name: unflipped(stage) for name, stage in stages.items() if name.startswith("allocation")},
    )


def _midpoints(key: Key, stages: Mapping[str, WorkingStage]) -> Iterator[Miscalculation]:
    yield Miscalculation(
        "the midpoint without its half", {"midpoint": lambda get: 2 * stages["midpoint"].rule(get)}
    )
    if key.fit.sizes is not None:
        pooled = np.average(key.fit.means, axis=0, weights=key.fit.sizes)
        yield Miscalculation(
            "the mean of all the data for the midpoint", {"midpoint": lambda get: get("coefficient") @ pooled}
        )
