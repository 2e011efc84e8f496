"""The options of `stepcheck solve` that say how to read the exercise."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from numeric.solve.reading.numbers import DecimalMark


@dataclass(frozen=True)
class Request:
    group: str | None = None
    variables: Sequence[str] = ()
    ignore: Sequence[str] = ()
    classes: Sequence[str] = ()
    sheet: str | None = None
    decimal: DecimalMark | None = None
    priors: str | None = None
    costs: str | None = None
    points: Sequence[str] = ()
    new: Path | None = None
    test: Path | None = None
