"""What a rule is shown, a `ChainLine`, and what it gives back, a `Misprint`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from stepcheck.reading.elaborate.names import split
from stepcheck.reading.latex.source.document import Formula
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.printing import to_latex
from stepcheck.reading.proofreading.binding import Side, Use
from stepcheck.reading.proofreading.mentions import Mention, MentionIndex
from stepcheck.reading.steps.links import EQUALS
from stepcheck.span import Span

_BESIDE, _NEARBY = 3, 15  # formulas on either side


class Misprint(NamedTuple):
    message: str
    span: Span


@dataclass(frozen=True)
class ChainLine:
    """One side of a chain, with the sides round it."""

    side: Side
    before: tuple[Side, ...]  # from the head of the chain on
    after: tuple[Side, ...]
    signs: tuple[str, ...]  # of the chain so far; the last is before it, or after it if it is the head
    ranged: frozenset[str]  # the letters in the ranges and conditions beside the chain
    formula: Formula
    mentions: MentionIndex

    @property
    def is_equation(self) -> bool:
        return self.signs[-1] in EQUALS

    @property
    def follows_equals(self) -> bool:
        """Whether it is said to equal a side before it."""
        return bool(self.before) and self.is_equation

    @property
    def is_exact(self) -> bool:
        return all(sign in EQUALS for sign in self.signs)

    def is_loose(self, use: Use) -> bool:
        """Whether a letter is free here though the chain is not about it, as y_i = … is about i."""
        others = self.before or self.after
        is_fixed = use.letter in self.ranged or any(use.letter in side.free for side in others)
        return use.is_free and not is_fixed and all(side.is_read for side in others[:1])

    def is_explained(self, letter: str) -> bool:
        """Whether the words or formulas right beside this one speak of the letter."""
        return bool(self.mentions.count(Mention.NAMED, letter, self.formula, _BESIDE))

    def is_unheard_of(self, letter: str) -> bool:
        """Whether the text round this side has the letter nowhere else."""
        here = sum(use.letter == letter for use in self.side.uses)
        written, named = (
            self.mentions.count(each, letter, self.formula, _NEARBY)
            for each in (Mention.WRITTEN, Mention.NAMED)
        )
        return written <= here and not named

    def has_a_value(self, node: tree.Expr) -> bool:
        """Whether an equation nearby gives a name in terms of others, which may tie it to any letter."""
        found = split(node)
        return bool(found and self.mentions.count(Mention.VALUED, found[0].outline, self.formula, _NEARBY))


def quoted(node: tree.Node) -> str:
    """As mathematics in a message."""
    return f"${to_latex(node).replace(' (', '(')}$"
