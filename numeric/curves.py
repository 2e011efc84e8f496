"""Arrays as the curves of a figure."""

from typing import Any, Literal

import numpy as np

from numeric.evaluation import Array
from stepcheck.results.simulation import Curve


def curve(
    label: str,
    style: Literal["line", "dashed", "points", "arrow", "vertical"],
    x: Any,
    y: Any,
    group: int = 0,
) -> Curve:
    return Curve(label, style, _rounded(x), _rounded(y), group)


def histogram(label: str, values: Array, edges: Array, group: int = 0) -> Curve:
    """A histogram on the scale of a density. Values beyond the edges count, but are not drawn."""
    heights = np.histogram(values, edges)[0] / (len(values) * np.diff(edges))
    return Curve(label, "histogram", _rounded(edges), _rounded(heights), group)


def _rounded(values: Any) -> tuple[float, ...]:
    """The last digits differ from one machine to another, and would change a report's bytes."""
    return tuple(np.round(np.asarray(values, dtype=float), 6).tolist())
