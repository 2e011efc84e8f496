"""Turns an experiment's measurements into checks: one for each name and setting, passed or failed."""

from dataclasses import replace
from typing import TypeAlias

import numpy as np

from numeric.evaluation import PRECISE, CannotEvaluate, mp
from numeric.experiment import Comparison, Decisions, Measurements, Sampled
from numeric.model import ModelSetting, NormalModel
from numeric.reference.tools import Tools
from numeric.statistical_tests import monte_carlo_check
from stepcheck.results.simulation import Check

_Compared: TypeAlias = Comparison | Decisions


class CheckLog:
    """Keeps a running tally for each Monte Carlo check, and the cases of each other one."""

    def __init__(self, draws_samples: bool = False) -> None:
        self._draws_samples = draws_samples
        self._sampled: dict[tuple[str, ModelSetting], Sampled] = {}
        self._compared: dict[tuple[str, Tools], dict[ModelSetting, list[_Compared]]] = {}
        self._unevaluated: dict[str, ModelSetting] = {}

    def record(self, model: NormalModel, observations: Measurements) -> None:
        try:
            for seen in observations:
                self._record(model, seen)
        except (CannotEvaluate, ZeroDivisionError, np.linalg.LinAlgError) as error:
            self._unevaluated.setdefault(str(error) or "it divides by zero", model.setting)

    def _record(self, model: NormalModel, seen: Sampled | _Compared) -> None:
        if isinstance(seen, Sampled):
            earlier = self._sampled.get((seen.name, model.setting))
            tally = earlier.tally + seen.tally if earlier else seen.tally
            self._sampled[seen.name, model.setting] = replace(seen, tally=tally)
        elif (found := np.shape(seen.predicted)) != (wanted := np.shape(seen.own)):
            raise CannotEvaluate(f"{seen.name} has the shape {found}, not {wanted}")
        elif isinstance(seen, Comparison) or model.tools.arithmetic is not PRECISE:
            # A decision has no digits to lose, so it is not made again in high precision.
            by_setting = self._compared.setdefault((seen.name, model.tools), {})
            by_setting.setdefault(model.setting, []).append(seen)

    def checks(self, false_alarm_rate: float) -> tuple[Check, ...]:
        """The Monte Carlo checks share the rate equally, which bounds the chance that any of them fails."""
        names = [name for name, _ in self._sampled]
        sampled = sorted(self._sampled.items(), key=lambda item: names.index(item[0][0]))
        level = false_alarm_rate / max(len(sampled), 1)
        return (
            *(
                monte_carlo_check(seen.name, self._described(setting), seen.tally, level, seen.must_differ)
                for (_, setting), seen in sampled
            ),
            *(_worst(cases, tools) for (_, tools), cases in self._compared.items()),
            *(_unevaluated(why, setting) for why, setting in self._unevaluated.items()),
        )

    def _described(self, setting: ModelSetting) -> str:
        first, second = setting.sizes
        detail = f"N = {first} + {second}" if self._draws_samples else rf"\Delta = {setting.distance:g}"
        return f"$p = {setting.p}$, ${detail}$"


def _unevaluated(why: str, setting: ModelSetting) -> Check:
    name = f"A term cannot be evaluated: {why}"
    return Check(name, f"$p = {setting.p}$", "identity", np.nan, np.nan, passed=False, relative_error=np.nan)


def _worst(by_setting: dict[ModelSetting, list[_Compared]], tools: Tools) -> Check:
    checks = [_compared(cases, tools) for cases in by_setting.values()]
    worst = max(checks, key=lambda check: (not check.passed, check.relative_error))
    text = f"$p = {', '.join(str(setting.p) for setting in by_setting)}$"
    if tools.arithmetic is PRECISE:
        power = round(np.log10(max(setting.condition for setting in by_setting)))
        text += rf", $\kappa(\Sigma)$ up to $10^{{{power}}}$"
        worst = replace(worst, method="high precision")
    return replace(worst, setting=text, samples=sum(check.samples for check in checks))


def _compared(cases: list[_Compared], tools: Tools) -> Check:
    own = np.concatenate([np.ravel(case.own) for case in cases])
    predicted = np.concatenate([np.ravel(case.predicted) for case in cases])
    first = cases[0]
    if isinstance(first, Decisions):
        # It shows the share of the points in each region, and as its error the share that they dispute.
        shown, error = (float(np.mean(predicted)), float(np.mean(own))), float(np.mean(own != predicted))
        return Check(first.name, "", "identity", *shown, not error, relative_error=error, samples=own.size)
    # A value that chances to be nearly 0 has no digits of its own, and would raise false alarms. So the error
    # is relative to the largest entry of all the setting's cases.
    gaps = abs(own - predicted)
    worst = gaps.astype(float).argmax()  # a NaN counts as the greatest
    shown, error = (float(mp.re(predicted[worst])), float(own[worst])), float(gaps[worst] / abs(own).max())
    passed = error <= (tools.search_tolerance if first.searched else tools.tolerance)
    return Check(first.name, "", "identity", *shown, passed, relative_error=error, samples=len(cases))
