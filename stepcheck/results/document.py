"""The result of checking a document."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from stepcheck.results.display import Displayed
from stepcheck.results.judgement import Judgement, Verdict, exit_status
from stepcheck.results.simulation import SimulatedSteps
from stepcheck.span import Span

if TYPE_CHECKING:
    from stepcheck.terms import Statement, Term


@dataclass(frozen=True)
class Given:
    """A given that was in force, and where it came from."""

    latex: str
    origin: Literal["explicit", "text", "inferred", "earlier step"]
    span: Span | None = None


@dataclass(frozen=True)
class Suggestion:
    """One small edit after which the step is proved."""

    description: str
    """Plain text, with mathematics in $...$."""
    statement: Statement
    """The corrected step, or the hypothesis to add."""
    kind: str = "other"
    """sign, factor, transpose, inverse, order, term, name, power, operator, direction or hypothesis."""


@dataclass(frozen=True)
class Step(Displayed):
    span: Span
    """The relation sign."""
    judgement: Judgement
    statement: Statement | None = None
    """The step as it was read, if it could be."""
    text: str = ""
    """The step as the author wrote it. It is untrusted."""
    guilty: Span | None = None
    """The smallest part to underline."""
    excerpt: tuple[str, ...] = ()
    """The source lines of `guilty`, or else of `span`."""
    givens: tuple[Given, ...] = ()
    notes: tuple[str, ...] = ()
    """The reading that was used, loose notation, or the given to add. Plain text, with $...$."""
    difference: Term | None = None
    """Left minus right, simplified, for a refuted equation."""
    suggestion: Suggestion | None = None
    echoes: Span | None = None
    """The step whose slip also breaks this one. A person is shown one finding for both."""
    missing_givens: tuple[str, ...] = ()
    """The givens that would settle it, as lines of a given file."""
    rule: str = ""
    """Why it was taken for a claim, a definition or a condition."""

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def line(self) -> int:
        return self.span.line


@dataclass(frozen=True, order=True)
class Fix:
    span: Span
    description: str
    """Plain text, with mathematics in $...$."""


@dataclass(frozen=True)
class CorrectedFile:
    """A file as it is saved, and as it would be with its fixes."""

    path: Path
    saved: bytes
    corrected: bytes
    encoding: str
    fixes: tuple[Fix, ...]


@dataclass(frozen=True)
class FileResult(Displayed):
    path: str
    steps: tuple[Step, ...] = ()
    givens: tuple[Given, ...] = ()
    error: str | None = None
    """Why the file could not be read."""
    simulation: SimulatedSteps | None = None
    """None unless a simulation was asked for."""

    @property
    def exit_status(self) -> int:
        if self.simulation and not all(check.passed for check in self.simulation.checks):
            return 1
        return exit_status(step.verdict for step in self.steps) if self.error is None else 2
