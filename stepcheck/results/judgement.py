"""What was decided about one claim, and on what grounds."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import TYPE_CHECKING

from stepcheck.results.display import Displayed

if TYPE_CHECKING:
    from stepcheck.terms import Node, ShapeError, Statement


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    ILL_FORMED = "ill-formed"
    SUPPORTED = "supported"
    ASSUMED = "assumed"
    UNCHECKED = "unchecked"

    @property
    def is_wrong(self) -> bool:
        return self in (Verdict.REFUTED, Verdict.ILL_FORMED)


def exit_status(verdicts: Iterable[Verdict]) -> int:
    """1 if a step is wrong, 3 if one is unchecked or there is none, and otherwise 0."""
    seen = set(verdicts)
    if any(verdict.is_wrong for verdict in seen):
        return 1
    return 3 if not seen or Verdict.UNCHECKED in seen else 0


Value = tuple[tuple[Fraction | str, ...], ...]
"""A matrix, row by row. An entry is exact, or a string of leading digits where it is irrational."""


@dataclass(frozen=True)
class Counterexample:
    """Values that satisfy the givens and break the claim."""

    sizes: tuple[tuple[Node, int], ...]
    values: tuple[tuple[Node, Value], ...]
    """Each name, member or function value that was chosen."""
    left: Value | None = None
    right: Value | None = None
    """The two sides of the relation that fails."""
    remarks: tuple[str, ...] = ()
    """What else a reader needs, such as the law of a random name. Plain text, with mathematics in $...$."""


@dataclass(frozen=True)
class Judgement(Displayed):
    verdict: Verdict
    why: str = ""
    """Why it is unchecked, supported or assumed. Plain text, with mathematics in $...$."""
    counterexample: Counterexample | None = None
    misfit: ShapeError | None = None
    used: tuple[Statement, ...] = ()
    """The givens that bear on the verdict."""
    side_conditions: tuple[Statement, ...] = ()
    """What the claim presumes by writing it, such as that an inverse exists."""
    trials: int = 0
    """How many numeric trials the claim passed."""
    rules: tuple[str, ...] = ()
    """The laws that its proof applied."""
    axioms: tuple[str, ...] = ()
    """The classical theorems that its proof takes on trust."""
