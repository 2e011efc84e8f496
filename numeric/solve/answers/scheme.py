"""The ways in which an exercise may have been worked: rightly, with rounding, or with a slip."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from numeric.evaluation import Array
from numeric.solve.answers.ranges import Box, Range, range_of, working
from numeric.solve.answers.slips import Slip, slips_of
from numeric.solve.answers.stages import SCALE, Rule, stages_of
from numeric.solve.key import Key


class Scheme:
    def __init__(self, key: Key) -> None:
        self.key = key
        self.stages = stages_of(key)
        self._rules = {name: stage.rule for name, stage in self.stages.items()}
        self.value = working(self._rules, {})[0]
        self.slips = slips_of(key, self.stages)
        self.roundings = self._roundings()
        self.printed = self._printed()
        self._known: dict[object, Range] = {}

    def range(self, name: str, boxes: Mapping[str, Box], way: Slip | None = None) -> Range:
        """Of a stage, from these earlier ones. Students share most of these, so each is worked out once."""
        stated = tuple((stage, box.low.tobytes(), box.high.tobytes()) for stage, box in boxes.items())
        if (name, stated, way) not in self._known:
            rules = {**self._rules, **(way.rules if way else {})}
            self._known[name, stated, way] = range_of(name, self.stages, rules, boxes)
        return self._known[name, stated, way]

    def _printed(self) -> dict[str, Box]:
        """The figures of a summary, which were rounded from data that a student may have had."""
        halves = dict(self.key.fit.rounding)
        halves |= {f"mean {j}": half for j, half in enumerate(halves.pop("means", ()), 1)}
        return {name: Box.around(self.value(name), half) for name, half in halves.items() if half.any()}

    def _roundings(self) -> list[Slip]:
        """How stages that a student does not show may have been rounded: all, or only the estimates."""
        ways: dict[str, Callable[[Array], Array]] = {
            **{f"{count} decimals": partial(_to_decimals, count=count) for count in (4, 3, 2)},
            **{f"{count} figures": partial(_to_figures, count=count) for count in (4, 3)},
        }
        every = [name for name, stage in self.stages.items() if name != SCALE and stage.kind != "class"]
        estimates = [name for name in every if name.startswith(("mean", "covariance"))]
        return [
            Slip(way, {name: _then(self._rules[name], rounding) for name in names})
            for way, rounding in ways.items()
            for names in (estimates, every)
        ]


def _then(rule: Rule, rounding: Callable[[Array], Array]) -> Rule:
    return lambda get: rounding(np.asarray(rule(get), dtype=float))


def _to_decimals(values: Array, count: int) -> Array:
    return np.round(values, count)


def _to_figures(values: Array, count: int) -> Array:
    unit = 10.0 ** (np.floor(np.log10(np.where(values == 0, 1, abs(values)))) + 1 - count)
    return np.asarray(np.round(values / unit) * unit)
