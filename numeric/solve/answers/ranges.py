"""The range of a stage when earlier ones are known only to their printed digits."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from numeric.evaluation import Array
from numeric.solve.answers.stages import Get, Rule

_NOISE = 1e-9


class Box(NamedTuple):
    low: Array
    high: Array

    @staticmethod
    def around(centre: Array, half: Array | float = 0.0) -> Box:
        return Box(centre - half, centre + half)

    @property
    def centre(self) -> Array:
        return np.asarray((self.low + self.high) / 2)

    def widened(self) -> Box:
        """The box with a margin for floating-point error."""
        slack = _NOISE * np.maximum(abs(self.low), abs(self.high)) + 1e-13 * abs(self.high).max()
        return Box(self.low - slack, self.high + slack)

    def near(self, other: Box, share: float) -> Box:
        """The part that lies within this share of the other's largest entry from it."""
        margin = share * abs(other.centre).max()
        return Box(np.maximum(self.low, other.low - margin), np.minimum(self.high, other.high + margin))

    def meets(self, other: Box) -> bool:
        return bool(np.all((self.low <= other.high) & (other.low <= self.high)))


class StageRange(NamedTuple):
    box: Box
    visited: frozenset[str]
    """The stages that went into it. Those behind a stated one did not."""
    is_bounded: bool = True
    """Where the rounding of a matrix allows a singular one, `box` holds only what the printed digits give."""


def working(rules: Mapping[str, Rule], stated: Mapping[str, Array]) -> tuple[Get, dict[str, Array]]:
    """A way to get any stage, and the stages that have been got. A stated value beats a rule."""
    known: dict[str, Array] = {}

    def get(name: str) -> Array:
        if name not in known:
            with np.errstate(all="ignore"):
                known[name] = np.asarray(stated[name] if name in stated else rules[name](get), dtype=float)
        return known[name]

    return get, known


def range_of(
    name: str, matrices: Collection[str], rules: Mapping[str, Rule], boxes: Mapping[str, Box]
) -> StageRange:
    """Each entry is taken to the corners towards which it rises and falls.

    That is its exact range where it is monotone in each input, and never more than its range. Interval
    arithmetic would count an input once for each place where it stands, and accept far too much.
    """
    get, known = working(rules, {stage: box.centre for stage, box in boxes.items()})
    try:
        centre = get(name)
    except np.linalg.LinAlgError:
        return StageRange(Box.around(np.array(np.nan)), frozenset(known), is_bounded=False)
    visited = frozenset(known)
    moving, count = {}, 0
    for stage, box in boxes.items():
        if stage in visited and np.any(box.high > box.low):
            places = np.arange(box.low.size).reshape(box.low.shape)
            moving[stage] = count + (np.minimum(places, places.T) if stage in matrices else places)
            count += places.size
    if not moving:
        return StageRange(Box.around(centre).widened(), visited)

    def at(corners: Array) -> Array:
        stated = {stage: box.centre for stage, box in boxes.items()}
        for stage, places in moving.items():
            stated[stage] = stated[stage] + corners[:, places] * (boxes[stage].high - boxes[stage].low) / 2
        moved = working(rules, stated)[0]
        if any(np.ptp(np.linalg.slogdet(moved(stage)).sign) for stage in visited & {"covariance", "inverse"}):
            raise np.linalg.LinAlgError
        return np.broadcast_to(moved(name), (len(corners), *centre.shape))

    try:
        faces = at(np.vstack([np.eye(count), -np.eye(count)]))
        rising = np.sign(np.nan_to_num(faces[:count] - faces[count:])).reshape(count, -1).T
        values = np.concatenate([centre[None], faces, at(np.vstack([rising, -rising]))])
    except np.linalg.LinAlgError:
        return StageRange(Box.around(centre).widened(), visited, is_bounded=False)
    return StageRange(Box(np.fmin.reduce(values), np.fmax.reduce(values)).widened(), visited)


def scales_between(expected: Box, stated: Box) -> Box | None:
    """The multiples of a vector in `expected` that lie in `stated`, if they are all of one sign."""
    found = []
    for sign in (1, -1):
        low, high = (expected.low, expected.high) if sign > 0 else (-expected.high, -expected.low)
        # Each entry gives two conditions slope × scale ≤ limit.
        slopes, limits = np.concatenate([low, -high]), np.concatenate([stated.high, -stated.low])
        with np.errstate(all="ignore"):
            bounds = limits / slopes
        least, most = bounds[slopes < 0].max(initial=0), bounds[slopes > 0].min(initial=np.inf)
        if 0 < least <= most < np.inf and np.all(limits[slopes == 0] >= 0) and np.isfinite(slopes).all():
            found.append(Box(*map(np.array, sorted([sign * least, sign * most]))))
    return found[0] if len(found) == 1 else None
