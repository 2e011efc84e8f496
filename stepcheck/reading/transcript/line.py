"""A step of a document as terms, with what its words make of it."""

from dataclasses import dataclass
from typing import Literal

from stepcheck.reading.transcript.words import Remark
from stepcheck.span import Span
from stepcheck.terms import Define, Statement, Term

Position = Literal["opens", "continues", "implies", "iff", "implied by", "alone"]
"""What stands `alone` is an expression with no relation sign. It has a left side only."""
ARROWS: tuple[Position, ...] = ("implies", "iff", "implied by")
Stance = Literal["claimed", "reason", "announced", "assumed", "supposed", "explained", "result"]
"""What the words make of a line: "so", "because", "show that", "assume", "let", "where", "the answer is"."""


@dataclass(frozen=True, eq=False)
class WrittenLine:
    """One link of a chain, or one statement."""

    span: Span
    """The place of its relation sign."""
    extent: Span
    text: str
    position: Position
    stance: Stance
    sign: str = ""
    left: Term | None = None
    right: Term | None = None
    readings: tuple[Statement, ...] = ()
    """The usual one first. There is none if it is not understood."""
    definition: Define | None = None
    why: str = ""
    """Why it is not understood."""
    doubt: str = ""
    """Why a counterexample would not show the student wrong."""
    is_stacked: bool = False
    """Whether it is displayed under another statement, with no words between."""
    remarks: frozenset[Remark] = frozenset()
    is_optimised: bool = False
    """Whether a side is what stands under an arg max."""

    @property
    def follows_arrow(self) -> bool:
        return self.position in ARROWS
