"""The result of cross-checking a derivation by numbers."""

from dataclasses import dataclass
from typing import Literal

from stepcheck.span import Span

DEFAULT_SAMPLES = 100_000
LEAST_SAMPLES = 100
FALSE_ALARM_RATE = 1e-4
"""A bound on the chance that any check of a whole run fails although every term is right."""


@dataclass(frozen=True)
class Check:
    """One comparison of a proved term with a value computed from first principles.

    A Monte Carlo check has a standard error, a z-score and a p-value. The others have a relative error, and
    show the worst of their `samples` cases.
    """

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
    p_value: float | None = None
    must_differ: bool = False
    """Whether it shows an erratum, and so passes only if the estimate is far from what was predicted."""
    span: Span | None = None
    """The place of the document's step that it simulates."""


@dataclass(frozen=True)
class SimulatedSteps:
    """The Monte Carlo checks of steps about chance, made from their givens alone."""

    checks: tuple[Check, ...] = ()
    unsimulated: tuple[tuple[str, str], ...] = ()
    """The name of each step that could not be simulated, with the reason. Both may have $...$."""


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
