"""The integral of a real function over an interval, by the double exponential rule.

An end that is None is infinite. Each halving of the step about doubles the digits, so sums that agree to
twenty digits give thirty. That is observed and not proved, as it is for a limit.

>>> from flint import arb, ctx
>>> with ctx.workprec(BITS):
...     print(integral(lambda x: (-x).exp() * x.sqrt(), [arb(0), None]).str(20, radius=False))
0.88622692545275801365
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise

from flint import arb

from stepcheck.evidence.failures import Undecided

RealFunction = Callable[[arb], arb]
End = arb | None

BITS = 640
"""Enough to tell a node from the end of its interval."""

_FINEST, _COARSEST, _REACH = 128, 8, 704
"""Node k lies at k / _FINEST on the rule's own axis. The first sum takes every `_FINEST // _COARSEST`th."""
_SETTLED, _ERROR, _NEGLIGIBLE = arb(2) ** -68, arb(2) ** -108, arb(2) ** -120
_BISECTIONS = 140
_UNSETTLED = "an integral does not settle"


@cache
def _node(k: int) -> tuple[arb, arb]:
    """A point of the positive axis, and the rate at which its logarithm grows."""
    place = arb(k) / _FINEST
    return (arb.pi() / 2 * place.sinh()).exp(), arb.pi() / 2 * place.cosh()


def _placed(k: int, lower: End, upper: End) -> tuple[arb, arb]:
    """Node k of an interval that has an end, and its weight."""
    far, rate = _node(k)
    if upper is None:
        assert lower is not None
        return lower + far, rate * far
    if lower is None:
        return upper - 1 / far, rate / far
    share = far * far / (1 + far * far)
    return lower + (upper - lower) * share, 2 * rate * (upper - lower) * share / (1 + far * far)


def middle(lower: End, upper: End) -> arb:
    """A point well inside the interval."""
    return _placed(0, lower, upper)[0]


def integral(function: RealFunction, ends: Sequence[End]) -> arb:
    """The function is smooth between each two of the ends, which ascend."""
    return sum((_over(function, *pair) for pair in pairwise(ends)), arb(0))


def _over(function: RealFunction, lower: End, upper: End) -> arb:
    def term(k: int) -> arb:
        point, weight = _placed(k, lower, upper)
        if not (value := function(point) * weight).is_finite():
            raise Undecided("an integrand has no value at some point")
        return value

    step = _FINEST // _COARSEST
    total = term(0)
    size, reach = abs(total), []
    for side in (-1, 1):
        for k in range(step, _REACH + 1, step):
            value = term(side * k)
            total, size = total + value, size + abs(value)
            if k >= 2 * _FINEST and abs(value) <= _NEGLIGIBLE * size:
                break
        else:
            raise Undecided(_UNSETTLED)
        reach.append(side * k)
    while step > 1:
        added = sum(map(term, range(reach[0] + step // 2, reach[1], step)), arb(0))
        if abs(added - total) <= _SETTLED * size:
            return (total + added + size * arb(0, _ERROR)) * step / (2 * _FINEST)
        total, size, step = total + added, 2 * size, step // 2
    raise Undecided(_UNSETTLED)


def cut_at_zeros(function: RealFunction, ends: Sequence[End]) -> list[End]:
    """The ends, and between them the points at which the function changes its sign."""
    found = [ends[0]]
    for lower, upper in pairwise(ends):
        nodes = range(-4 * _FINEST, 4 * _FINEST + 1, _FINEST // _COARSEST)
        points = (_placed(k, lower, upper)[0].mid() for k in nodes)
        for (left, starts_above), (right, ends_above) in pairwise((x, function(x) > 0) for x in points):
            if starts_above != ends_above:
                for _ in range(_BISECTIONS):
                    half = ((left + right) / 2).mid()
                    left, right = (half, right) if (function(half) > 0) == starts_above else (left, half)
                found.append(left)
        found.append(upper)
    return found
