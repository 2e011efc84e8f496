"""The result of cross-checking a derivation by numbers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Check:
    """One comparison of a proved term with a value computed from first principles."""

    name: str
    """Plain text, with mathematics in $...$. So is `setting`."""
    setting: str
    method: Literal["monte carlo", "identity", "high precision"]
    predicted: float
    estimate: float
    passed: bool
    standard_error: float | None = None
    z_score: float | None = None
    relative_error: float | None = None
    samples: int = 0


@dataclass(frozen=True)
class Curve:
    label: str
    style: Literal["line", "dashed", "histogram", "points", "arrow", "vertical"]
    x: tuple[float, ...]
    """For a histogram, the edges of the bins."""
    y: tuple[float, ...]
    group: int = 0
    """Curves of one group, such as a density and its histogram, share a colour."""


@dataclass(frozen=True)
class Figure:
    """The data of a figure. The writers draw it."""

    name: str
    caption: str
    x_label: str
    y_label: str
    curves: tuple[Curve, ...]
    equal_axes: bool = False
