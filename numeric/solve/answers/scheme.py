"""The ways in which an exercise may have been worked: rightly, with rounding, or with a slip."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from numeric.evaluation import Array
from numeric.solve.answers.ranges import Box, StageRange, range_of, working
from numeric.solve.answers.slips import Miscalculation, slips_of
from numeric.solve.answers.stages import DEVIATES, SCALE, Get, Rule, stages_of
from numeric.solve.key import Key

_NEVER_ROUNDED = ("class", "count")


class AnswerScheme:
    def __init__(self, key: Key) -> None:
        self.key = key
        self.stages = stages_of(key)
        self._rules = {name: stage.rule for name, stage in self.stages.items()}
        self._rules |= {_error_of(name): lambda get: 0.0 for name in self.stages}
        self._rounded = [
            name for name, stage in self.stages.items() if name != SCALE and stage.kind not in _NEVER_ROUNDED
        ]
        self._matrices = {
            spelling
            for name, stage in self.stages.items()
            if stage.kind == "matrix"
            for spelling in (name, _error_of(name))
        }
        self.value = working(self._rules, {})[0]
        self.slips = slips_of(key, self.stages)
        self.roundings = self._roundings()
        self.printed = self._printed()
        self._errors = {name: self._rounding_error(name) for name in self._rounded}
        self._blur = Miscalculation(
            "any rounding", {name: partial(self._with_error, name) for name in self._rounded}
        )
        self._known: dict[object, StageRange] = {}

    def range(self, name: str, boxes: Mapping[str, Box], way: Miscalculation | None = None) -> StageRange:
        """The range of a stage, given these earlier ones. It is cached, since students share most."""
        if way and (self.range(name, boxes).visited - boxes.keys()).isdisjoint(way.rules):
            way = None
        stated = tuple((stage, box.low.tobytes(), box.high.tobytes()) for stage, box in boxes.items())
        if (name, stated, way) not in self._known:
            rules = {**self._rules, **(way.rules if way else {})}
            self._known[name, stated, way] = range_of(name, self._matrices, rules, boxes)
        return self._known[name, stated, way]

    def reach(self, name: str, boxes: Mapping[str, Box]) -> Box:
        """The range of a stage if every stage between it and `boxes` was rounded too, to any precision."""
        between = sorted((self.range(name, boxes).visited & self._errors.keys()) - boxes.keys() - {name})
        errors = {_error_of(stage): self._errors[stage] for stage in between}
        return self.range(name, {**boxes, **errors}, self._blur).box

    def _with_error(self, name: str, get: Get) -> Array:
        return np.asarray(self._rules[name](get) + get(_error_of(name)))

    def _rounding_error(self, name: str) -> Box:
        """The error of rounding a stage to three figures, or to two decimals if that leaves two figures."""
        values = np.nan_to_num(self.value(name), posinf=0, neginf=0)
        has_two_decimals = name == DEVIATES or abs(values).max() >= 0.1
        unit = np.maximum(_unit(values, 3), 0.01 if has_two_decimals else 0)
        error = abs(values - np.round(values / unit) * unit)
        # An estimate's error is known, but a later stage starts from numbers that are already a little off.
        half = error if _is_estimate(name) else np.where(error > 1e-9 * unit, unit / 2, 0)
        return Box.around(np.zeros(values.shape), half)

    def _printed(self) -> dict[str, Box]:
        """The figures of a summary, which were rounded from data that a student may have had."""
        halves = dict(self.key.fit.rounding)
        halves |= {f"mean {j}": half for j, half in enumerate(halves.pop("means", ()), 1)}
        return {name: Box.around(self.value(name), half) for name, half in halves.items() if half.any()}

    def _roundings(self) -> list[Miscalculation]:
        """The usual ways to round the stages that are not shown: all alike, or only the estimates."""
        ways: dict[str, Callable[[Array], Array]] = {
            **{f"{count} decimals": partial(_to_decimals, count=count) for count in (4, 3, 2)},
            **{f"{count} figures": partial(_to_figures, count=count) for count in (4, 3)},
        }
        choices = [
            (f"the stages not shown were rounded to {way}", names, rounding)
            for way, rounding in ways.items()
            for names in (list(filter(_is_estimate, self._rounded)), self._rounded)
        ]
        if DEVIATES in self.stages:
            choices.insert(0, ("Φ was read from a table", [DEVIATES], ways["2 decimals"]))
        return [
            Miscalculation(way, {name: _then(self._rules[name], rounding) for name in names})
            for way, names, rounding in choices
        ]


def _error_of(name: str) -> str:
    return f"rounding error of {name}"


def _is_estimate(name: str) -> bool:
    return name.startswith(("mean", "covariance"))


def _then(rule: Rule, rounding: Callable[[Array], Array]) -> Rule:
    return lambda get: rounding(np.asarray(rule(get), dtype=float))


def _to_decimals(values: Array, count: int) -> Array:
    return np.round(values, count)


def _to_figures(values: Array, count: int) -> Array:
    unit = _unit(values, count)
    return np.asarray(np.round(values / unit) * unit)


def _unit(values: Array, figures: int) -> Array:
    """The place value of the last of so many significant figures."""
    return np.asarray(10.0 ** (np.floor(np.log10(np.where(values == 0, 1, abs(values)))) + 1 - figures))
