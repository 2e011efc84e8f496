"""Which steps are simulated, at which values of their parameters, and at what level."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple
from zlib import crc32

import numpy as np
from threadpoolctl import threadpool_limits

from numeric.evaluation import CannotEvaluate
from numeric.statistical_tests import monte_carlo_check
from numeric.step_simulation.comparisons import Trials
from numeric.step_simulation.joint_law import JointLaw, Values, parts_about_chance
from stepcheck import terms as t
from stepcheck.derivation import Derivation
from stepcheck.results.simulation import DEFAULT_SAMPLES, FALSE_ALARM_RATE, Check, SimulatedSteps
from stepcheck.span import Span

_SIZES = ((2, 3), (3, 2), (5, 1), (2, 8), (3, 10), (1, 4), (9, 1), (2, 2), (1, 1), (14, 0))
"""The least size letter, and the step from each to the next. They are tried until enough have worked."""
_ENOUGH = 3
_MOST_SHOWN = 4
# The bundled experiments take half of a run's rate, and a quarter is left for rounding.
_RATE = FALSE_ALARM_RATE / 4


class ClaimedStep(NamedTuple):
    name: str
    """Plain text, with mathematics in $...$."""
    claim: t.Statement
    givens: tuple[t.Statement, ...]
    span: Span | None = None


def simulate_derivation(
    derivation: Derivation, seed: int = 0, samples: int = DEFAULT_SAMPLES, among: int = 1
) -> SimulatedSteps:
    links = derivation.links
    steps = [
        ClaimedStep(f"${each.statement}$", each.statement, each.givens)
        for each in links
        if each.statement is not None
    ]
    return simulate_steps(steps, seed, samples, among)


def simulate_steps(
    steps: Sequence[ClaimedStep], seed: int = 0, samples: int = DEFAULT_SAMPLES, among: int = 1
) -> SimulatedSteps:
    """`among` is the number of such calls that share the run's rate of false alarms."""
    cases = [
        (step, *case) for step in steps if not step.claim.misfit for case in _cases(step.claim, step.givens)
    ]
    checks: list[Check] = []
    unsimulated: dict[str, str] = {}
    # Each choice of sizes may be tested twice: again with larger batches, if its draws are skewed.
    level = _RATE / among / max(len(cases), 1) / (2 * len(_SIZES))
    with np.errstate(all="ignore"), threadpool_limits(1):
        for step, claim, givens in cases:
            rng = np.random.default_rng([crc32(str(claim).encode()), seed])
            try:
                found = _checks(claim, givens, rng, samples, level)
                checks += [replace(check, name=step.name, span=step.span) for check in found]
            except CannotEvaluate as reason:
                unsimulated.setdefault(step.name, str(reason))
    return SimulatedSteps(tuple(checks), tuple(unsimulated.items()))


def _cases(
    claim: t.Statement, givens: Sequence[t.Statement]
) -> Iterator[tuple[t.Statement, list[t.Statement]]]:
    """The relations between moments, and the laws, that a claim comes to, each with its own givens."""
    match claim:
        case t.And(parts):
            for part in parts:
                yield from _cases(part, givens)
        case t.Implies(premise, conclusion):
            yield from _cases(conclusion, [*givens, premise])
        case t.Iff(left, right):
            yield from _cases(t.And((t.Implies(left, right), t.Implies(right, left))), givens)
        case t.ForAll(body, index, first, last):
            yield from _cases(body, [*givens, index >= first, index <= last])
        case t.ForEvery(body):
            yield from _cases(body, givens)
        case t.Distributed(subject, law, given) if type(law) is t.Moments:
            yield from _cases(t.equal(t.Expectation(subject, given), law.mean), givens)
            yield from _cases(t.equal(t.Variance(subject, given), law.covariance), givens)
        case t.Distributed() | t.Relation():
            used = t.relevant(claim, t.conjuncts(givens))
            is_about_chance = parts_about_chance(claim, t.definitions(used)) and t.random_names(used)
            if is_about_chance and not (isinstance(claim, t.Relation) and claim.operator == "!="):
                yield claim, used


def _checks(
    claim: t.Statement, givens: Sequence[t.Statement], rng: np.random.Generator, samples: int, level: float
) -> list[Check]:
    joint = JointLaw(claim, givens)
    fixed = joint.fixed_names(claim)
    telling: list[Check] = []
    weak: list[Check] = []
    obstacles: list[str] = []
    for least, step in _SIZES:
        try:
            parameters = joint.parameters(least, step, int(rng.integers(2**31)))
            trials = Trials(joint, fixed, parameters, rng)
            check = monte_carlo_check("", _described(parameters), trials.tally(claim, samples), level)
        except (CannotEvaluate, np.linalg.LinAlgError, OverflowError) as obstacle:
            obstacles.append(str(obstacle))
            continue
        if not check.passed and not trials.is_conclusive:
            obstacles.append("something that it averages never varied, which may hide a rare event")
        elif check.passed and not check.standard_error:
            weak.append(check)
        else:
            telling.append(check)
        if max(len(telling), len(weak)) == _ENOUGH:
            break
    if not telling and not weak:
        raise CannotEvaluate(max(obstacles, key=obstacles.count))
    return telling or weak


def _described(parameters: Values) -> str:
    """The sizes, and then the scalars."""
    scalars = [
        (name, value) for name, value in parameters.items() if isinstance(name, t.Term) and name.is_scalar
    ]
    scalars.sort(key=lambda item: not isinstance(item[0], t.Count))
    shown = [f"${name} = {float(value):.3g}$" for name, value in scalars[:_MOST_SHOWN]]
    return ", ".join([*shown, *["…"] * (len(scalars) > _MOST_SHOWN)])
