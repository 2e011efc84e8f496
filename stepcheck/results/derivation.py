"""The result of verifying a derivation. Text is plain, with mathematics in $...$."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from stepcheck.results.judgement import Judgement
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
    """Whether its left side is the right side of the link above."""


@dataclass(frozen=True)
class PartResult:
    title: str
    givens: tuple[Statement, ...]
    """What is in force here, besides the givens of the whole derivation."""
    links: tuple[LinkResult, ...]


@dataclass(frozen=True)
class ErratumResult:
    place: str
    kind: Literal["error", "slip"]
    explanation: str
    written: LinkResult
    corrected: LinkResult


@dataclass(frozen=True)
class DerivationResult:
    name: str
    title: str
    statement: str
    givens: tuple[Statement, ...]
    side_conditions: tuple[str, ...]
    parts: tuple[PartResult, ...]
    errata: tuple[ErratumResult, ...] = ()
    checks: tuple[Check, ...] = ()
    figures: tuple[Figure, ...] = ()
