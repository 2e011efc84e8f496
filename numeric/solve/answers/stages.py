"""The stages of an exercise, each with the rule that gives it from earlier ones. Rules work on batches."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from derivations import several_populations as several
from derivations.notation import N1, N2, S, Sigma, U, d, l, q1, q2, x, xbar1, xbar2
from numeric.evaluation import DOUBLE, Array
from numeric.solve import formulas, rules
from numeric.solve.error_rates import two_class_errors
from numeric.solve.exercise import Observations
from numeric.solve.key import Key, Pair, TwoClasses

Get: TypeAlias = Callable[[str], Array]
Rule: TypeAlias = Callable[[Get], Any]

SCALE = "scale"
"""The student's coefficient over the key's. Midpoint, cut-off and scores must be scaled alike."""
DEVIATES = "deviates"
"""Where Φ is taken for the two error rates. No student states them, but a printed table rounds them."""
MOST_POINTS = 100
_MOST_RECOUNTED = 2000


@dataclass(frozen=True)
class WorkingStage:
    name: str
    rule: Rule
    kind: Literal["number", "matrix", "direction", "class", "count"] = "number"
    """A `direction` is right up to scale. A `class` has a margin for each class: not negative if it wins."""


def stages_of(key: Key) -> dict[str, WorkingStage]:
    """The exercise's stages by name, in the order of working."""
    fit = key.fit
    stages = [WorkingStage(f"mean {j}", _fixed(mean)) for j, mean in enumerate(fit.means, 1)]
    stages += [
        WorkingStage("covariance", _fixed(fit.covariance), "matrix"),
        WorkingStage("inverse", lambda get: formulas.INVERSE({S: get("covariance")}), "matrix"),
    ]
    stages += _two_classes(key, key.two_classes) if key.two_classes else _several_classes(key)
    stages += _other_rules(key)
    stages += _error_counts(key)
    return {stage.name: stage for stage in stages}


def _fixed(value: Any) -> Rule:
    return lambda get: value


def _estimates(get: Get, first: int = 1, second: int = 2) -> dict[Any, Array]:
    """The terms are written in S, and a student works on from the inverse."""
    covariance = formulas.INVERSE({S: get("inverse")})
    return {S: covariance, xbar1: get(f"mean {first}"), xbar2: get(f"mean {second}")}


def _projection(get: Get) -> dict[Any, Array]:
    return {l: get("coefficient"), xbar1: get("mean 1"), xbar2: get("mean 2")}


def deviates_at(distance: Rule) -> Rule:
    """The threshold is read back from the cut-off, so that the error rates of a student's rule follow."""
    from scipy.special import ndtri

    return lambda get: ndtri(two_class_errors(distance(get), (get("cutoff") - get("midpoint")) / get(SCALE)))


def _points(key: Key) -> Iterator[tuple[int, Array]]:
    return enumerate((np.array(point.values) for point in key.exercise.points[:MOST_POINTS]), 1)


def _two_classes(key: Key, two: TwoClasses) -> Iterator[WorkingStage]:
    stakes, sizes = key.exercise.stakes, key.fit.sizes

    def regression(get: Get) -> Array:
        assert sizes is not None
        values = _estimates(get)
        return formulas.REGRESSION(values | {d: values[xbar1] - values[xbar2], N1: sizes[0], N2: sizes[1]})

    yield WorkingStage(SCALE, _fixed(1.0))
    yield WorkingStage(
        "coefficient", lambda get: get(SCALE)[..., None] * formulas.COEFFICIENT(_estimates(get)), "direction"
    )
    if sizes is not None:
        yield WorkingStage("regression", regression, "direction")
    yield WorkingStage("midpoint", lambda get: formulas.MIDPOINT_OF_L(_projection(get)))
    yield WorkingStage("threshold", _fixed(key.pair.threshold))
    yield WorkingStage("cutoff", lambda get: get("midpoint") + get(SCALE) * get("threshold"))
    yield WorkingStage("d2", lambda get: formulas.DISTANCE_OF_L(_projection(get)) / get(SCALE))
    yield WorkingStage("distance", lambda get: np.sqrt(get("d2")))
    yield WorkingStage("minimax cutoff", lambda get: get("midpoint") + get(SCALE) * two.minimax_threshold)
    for number, point in _points(key):
        yield from _two_class_point(key, number, point)
    yield WorkingStage(DEVIATES, deviates_at(lambda get: get("d2")))
    yield WorkingStage("error 1", lambda get: DOUBLE.phi(get(DEVIATES)[..., 0]))
    yield WorkingStage("error 2", lambda get: DOUBLE.phi(get(DEVIATES)[..., 1]))
    yield WorkingStage(
        "error", lambda get: stakes.priors[0] * get("error 1") + stakes.priors[1] * get("error 2")
    )


def _two_class_point(key: Key, number: int, point: Array) -> Iterator[WorkingStage]:
    score, priors = f"score {number}", key.exercise.stakes.priors

    def posterior(get: Get) -> Array:
        statistic = (get(score) - get("midpoint")) / get(SCALE)
        return formulas.POSTERIOR({q1: priors[0], q2: priors[1], U: statistic})

    def against(cutoff: str) -> Rule:
        return lambda get: ((get(score) - get(cutoff)) / get(SCALE))[..., None] * [1, -1]

    yield WorkingStage(score, lambda get: formulas.SCORE({l: get("coefficient"), x: point}))
    yield WorkingStage(f"allocation {number}", against("cutoff"), "class")
    yield WorkingStage(f"minimax allocation {number}", against("minimax cutoff"), "class")
    yield WorkingStage(f"posterior {number}", posterior)


def _several_classes(key: Key) -> Iterator[WorkingStage]:
    for number in range(1, len(key.fit.classes) + 1):
        yield from _one_class(key, number)
    for pair in key.rounded.pairs:
        yield _distance(pair)
    for number, point in _points(key):
        yield from _several_class_point(key, number, point)
    for number, error in enumerate(key.plug_in.by_class, 1):
        yield WorkingStage(f"error {number}", _fixed(error))
    yield WorkingStage("error", _fixed(key.plug_in.overall))


def _one_class(key: Key, number: int) -> Iterator[WorkingStage]:
    origin = np.zeros(len(key.fit.variables))

    def constant(get: Get) -> Array:
        values = _estimates(get, number, number)
        alone = {several.mu: values[xbar1][..., None, :], several.q: [1], several.i: 1}
        return formulas.LINEAR_SCORE(alone | {Sigma: values[S], x: origin})

    yield WorkingStage(
        f"coefficient {number}",
        lambda get: formulas.COEFFICIENT(_estimates(get, number, number) | {xbar2: origin}),
    )
    yield WorkingStage(f"constant {number}", constant)


def _distance(pair: Pair) -> WorkingStage:
    first, second = pair.first + 1, pair.second + 1
    return WorkingStage(f"d2 {first} {second}", lambda get: formulas.DISTANCE(_estimates(get, first, second)))


def _several_class_point(key: Key, number: int, point: Array) -> Iterator[WorkingStage]:
    stakes, count = key.exercise.stakes, len(key.fit.classes)

    def scores(get: Get) -> Array:
        each = (get(f"coefficient {j}") @ point + get(f"constant {j}") for j in range(1, count + 1))
        return np.asarray(np.stack(np.broadcast_arrays(*each), axis=-1) + np.log(stakes.priors))

    def from_ratios(function: Callable[..., Array]) -> Rule:
        def rule(get: Get) -> Array:
            ratios = get(f"score {number}") - np.log(stakes.priors)
            return function(ratios.reshape(-1, count), stakes).reshape(ratios.shape)

        return rule

    def margins(*arguments: Any) -> Array:
        merit = rules.merits(*arguments)
        runner_up, winner = np.sort(merit)[:, -2:].T[:, :, None]
        return np.asarray(merit - np.where(merit == winner, runner_up, winner))

    yield WorkingStage(f"score {number}", scores)
    yield WorkingStage(f"allocation {number}", from_ratios(margins), "class")
    yield WorkingStage(f"posterior {number}", from_ratios(rules.posteriors))


def _other_rules(key: Key) -> Iterator[WorkingStage]:
    if (chosen := key.allocations.likelihood) is not None:
        for number, _ in _points(key):
            margins = np.where(np.arange(len(key.fit.classes)) == chosen[number - 1], 1.0, -1.0)
            yield WorkingStage(f"likelihood allocation {number}", _fixed(margins), "class")


def _error_counts(key: Key) -> Iterator[WorkingStage]:
    data = key.exercise.data
    if not isinstance(data, Observations) or key.apparent is None:
        return
    size = len(data.values)

    def recount(get: Get) -> Array:
        margins = (get("coefficient") @ data.values.T - get("cutoff")[..., None]) / get(SCALE)[..., None]
        return np.asarray(((margins < -rules.TIE) != data.groups).sum(axis=-1))

    by_hand = key.two_classes is not None and size <= _MOST_RECOUNTED
    yield WorkingStage("apparent errors", recount if by_hand else _fixed(key.apparent.count), "count")
    yield WorkingStage("apparent rate", lambda get: get("apparent errors") / size)
    if key.leave_one_out:
        yield WorkingStage("loo errors", _fixed(key.leave_one_out.count), "count")
        yield WorkingStage("loo rate", lambda get: get("loo errors") / size)
