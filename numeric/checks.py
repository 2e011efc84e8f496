"""From an experiment's observations to its checks."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from numeric.evaluation import PRECISE, CannotEvaluate, mp
from numeric.experiment import Decisions, Identity, Observations, Sampled
from numeric.world import Setting, World
from stepcheck.results.simulation import Check


class Ledger:
    """Keeps a running tally for each Monte Carlo check, and the worst case of each other one."""

    def __init__(self, draws_samples: bool = False) -> None:
        self._draws_samples = draws_samples
        self._sampled: dict[tuple[str, Setting], Sampled] = {}
        self._compared: dict[tuple[str, bool], list[tuple[Setting, Check]]] = {}

    def record(self, world: World, observations: Observations) -> None:
        try:
            self._record(world, observations)
        except (CannotEvaluate, ZeroDivisionError, np.linalg.LinAlgError) as error:
            name = f"A term cannot be evaluated: {str(error) or 'it divides by zero'}"
            check = Check(name, "", "identity", np.nan, np.nan, passed=False, relative_error=np.nan)
            self._compared.setdefault((name, False), []).append((world.setting, check))

    def _record(self, world: World, observations: Observations) -> None:
        is_precise = world.tools.arithmetic is PRECISE
        for seen in observations:
            if isinstance(seen, Sampled):
                earlier = self._sampled.get((seen.name, world.setting))
                tally = earlier.tally + seen.tally if earlier else seen.tally
                self._sampled[seen.name, world.setting] = replace(seen, tally=tally)
            elif isinstance(seen, Identity) or not is_precise:  # a decision has no digits to lose
                check = _identity(seen, world) if isinstance(seen, Identity) else _decisions(seen)
                self._compared.setdefault((seen.name, is_precise), []).append((world.setting, check))

    def checks(self, false_alarm_rate: float) -> tuple[Check, ...]:
        """The Monte Carlo checks share the rate equally, which bounds the chance that any of them fails."""
        names = [name for name, _ in self._sampled]
        sampled = sorted(self._sampled.items(), key=lambda item: names.index(item[0][0]))
        return (
            *(
                _tested(seen, self._described(setting), false_alarm_rate / len(sampled))
                for (_, setting), seen in sampled
            ),
            *(_worst(cases, is_precise) for (_, is_precise), cases in self._compared.items()),
        )

    def _described(self, setting: Setting) -> str:
        first, second = setting.sizes
        detail = f"N = {first} + {second}" if self._draws_samples else rf"\Delta = {setting.distance:g}"
        return f"$p = {setting.p}$, ${detail}$"


def _tested(seen: Sampled, setting: str, level: float) -> Check:
    found = seen.tally.estimate()
    return Check(
        seen.name,
        setting,
        "monte carlo",
        found.predicted,
        found.value,
        passed=(found.p_value <= level) == seen.must_differ,
        standard_error=found.standard_error,
        z_score=found.z_score,
        samples=seen.tally.draws,
        p_value=found.p_value,
        must_differ=seen.must_differ,
    )


def _identity(seen: Identity, world: World) -> Check:
    """The error is relative to the largest entry, since one that is nearly 0 has no digits of its own."""
    own, predicted = np.asarray(seen.own), np.asarray(seen.predicted)
    if own.shape != predicted.shape:
        raise CannotEvaluate(f"{seen.name} has the shape {predicted.shape}, not {own.shape}")
    own, predicted = own.ravel(), predicted.ravel()
    gaps = abs(own - predicted)
    worst = gaps.astype(float).argmax()  # a NaN counts as the greatest
    error = float(gaps[worst] / abs(own).max())
    tolerance = world.tools.search_tolerance if seen.searched else world.tools.tolerance
    shown = float(mp.re(predicted[worst])), float(own[worst])
    return Check(seen.name, "", "identity", *shown, error <= tolerance, relative_error=error, samples=1)


def _decisions(seen: Decisions) -> Check:
    """It shows the share of the points in each region, and as its error the share that they dispute."""
    shares = float(np.mean(seen.predicted)), float(np.mean(seen.own))
    disputed = float(np.mean(seen.own != seen.predicted))
    return Check(
        seen.name, "", "identity", *shares, not disputed, relative_error=disputed, samples=seen.own.size
    )


def _worst(cases: list[tuple[Setting, Check]], is_precise: bool) -> Check:
    checks = [check for _, check in cases]
    worst = max(checks, key=lambda check: (not check.passed, check.relative_error))
    text = f"$p = {', '.join(dict.fromkeys(str(setting.p) for setting, _ in cases))}$"
    if is_precise:
        power = round(np.log10(max(setting.condition for setting, _ in cases)))
        text += rf", $\kappa(\Sigma)$ up to $10^{{{power}}}$"
        worst = replace(worst, method="high precision")
    return replace(worst, setting=text, samples=sum(check.samples for check in checks))
