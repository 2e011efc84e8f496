"""The result of verifying a derivation. Text is plain, with mathematics in $...$."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from stepcheck.results.display import Displayed
from stepcheck.results.judgement import Judgement, Verdict, exit_status
from stepcheck.results.simulation import Check, Figure

if TYPE_CHECKING:
    from stepcheck.terms import Statement


@dataclass(frozen=True)
class LinkResult:
    statement: Statement | None
    """None for a cited theorem that is stated only in words."""
    reason: str
    judgement: Judgement
    continues: bool = False
    """Whether its left side, or its premise, is what the link above ended with."""
    marks: float = 0
    place: str = ""
    """Where it stands in the source."""

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict


@dataclass(frozen=True)
class PartResult:
    title: str
    givens: tuple[Statement, ...]
    """What is in force here, besides the givens of the whole derivation."""
    links: tuple[LinkResult, ...]
    text: str = ""
    """A sentence or two that lead into the part."""


@dataclass(frozen=True)
class ErratumResult:
    place: str
    kind: Literal["error", "slip"]
    explanation: str
    written: LinkResult
    corrected: LinkResult
    givens: tuple[Statement, ...] = ()
    """The givens that bear on either formula."""
    flagged_at: int | None = None
    """The line of the source at which `stepcheck check` reports it."""
    needs_reader: str = ""
    """Why `stepcheck check` cannot find it in the source."""

    @property
    def is_confirmed(self) -> bool:
        return self.written.verdict.is_wrong and self.corrected.verdict is Verdict.PROVED


@dataclass(frozen=True)
class DerivationResult(Displayed):
    name: str
    title: str
    statement: str
    givens: tuple[Statement, ...]
    side_conditions: tuple[str, ...]
    parts: tuple[PartResult, ...]
    errata: tuple[ErratumResult, ...] = ()
    checks: tuple[Check, ...] = ()
    figures: tuple[Figure, ...] = ()
    source: str = ""
    """Where the result stands in the notes."""
    unsimulated: tuple[tuple[str, str], ...] = ()
    """The name of each step that could not be simulated, with the reason."""

    @property
    def links(self) -> tuple[LinkResult, ...]:
        return tuple(link for part in self.parts for link in part.links)

    @property
    def exit_status(self) -> int:
        """1 if a step is wrong, a check disagrees or an erratum is not wrong; 3 if something is unchecked."""
        if not all(check.passed for check in self.checks):
            return 1
        if not all(erratum.written.verdict.is_wrong for erratum in self.errata):
            return 1
        steps = (*self.links, *(erratum.corrected for erratum in self.errata))
        return exit_status(step.verdict for step in steps)
