"""A page, described once and rendered as LaTeX, as HTML or for a terminal.

Every string is untrusted, and the renderers escape it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from stepcheck.results.judgement import Verdict
from stepcheck.results.simulation import Figure
from stepcheck.text import Latex, Text

Tone: TypeAlias = Literal["good", "bad", "likely", "neutral", "open"]

SIGNS: dict[Tone, str] = {"good": "✓", "bad": "✗", "likely": "≈", "neutral": "□", "open": "?"}
_TONES: dict[Verdict, Tone] = {
    Verdict.PROVED: "good",
    Verdict.REFUTED: "bad",
    Verdict.ILL_FORMED: "bad",
    Verdict.SUPPORTED: "likely",
    Verdict.ASSUMED: "neutral",
    Verdict.UNCHECKED: "open",
}


@dataclass(frozen=True)
class Mark:
    """A sign with its word, so that colour is never the only cue."""

    tone: Tone
    word: Text

    @staticmethod
    def of(verdict: Verdict) -> Mark:
        return Mark(_TONES[verdict], verdict.value)


@dataclass(frozen=True)
class Paragraph:
    text: Text
    lead: Text = ""
    """Bold opening words, with their own punctuation."""
    style: Literal["normal", "quiet", "key"] = "normal"
    """`quiet` is small print, and `key` is a shaded box for a result."""


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Text]


@dataclass(frozen=True)
class Row:
    """A formula, broken over lines where it is long. With a sign and no `left` it continues the row above."""

    left: Latex = ""
    sign: Latex = ""
    right: Latex = ""
    reason: Text = ""
    mark: Mark | None = None
    below: Sequence[Block] = ()
    words: Text = ""
    """Text in place of a formula, such as a theorem that is only cited."""
    anchor: str = ""
    """A name by which a table can lead to it."""


@dataclass(frozen=True)
class Equations:
    rows: Sequence[Row]

    def runs(self) -> list[list[Row]]:
        """Each row that starts afresh, with the rows that continue it."""
        runs: list[list[Row]] = []
        for row in self.rows:
            if row.left or not row.sign or not runs:
                runs.append([])
            runs[-1].append(row)
        return runs


@dataclass(frozen=True)
class Formulas:
    """Displayed side by side, as many to a line as fit."""

    items: Sequence[Latex]


Cell: TypeAlias = Text | Mark


@dataclass(frozen=True)
class Table:
    header: Sequence[Text]
    rows: Sequence[Sequence[Cell]]
    align: str = ""
    """`l` or `r` for each column; left where it stops short."""
    caption: Text = ""
    targets: Sequence[str] = ()
    """In a browser, the anchor to which each row's first cell leads."""

    @property
    def alignment(self) -> str:
        return self.align.ljust(max(map(len, [self.header, *self.rows])), "l")


@dataclass(frozen=True)
class Listing:
    """Lines of a file exactly as typed, with no mathematics in them."""

    lines: Sequence[str]
    first_line: int = 1
    underline: tuple[int, int] | None = None
    """The column at which it starts in the first line, and one past its end in the last, counted from 1."""


@dataclass(frozen=True)
class Together:
    """Blocks with no empty line between them in a terminal."""

    blocks: Sequence[Block]


@dataclass(frozen=True)
class Details:
    """Folded in a browser, and written out on paper and in a terminal unless it is `optional`."""

    summary: Text
    blocks: Sequence[Block]
    unfolded: bool = False
    optional: bool = False
    titled: bool = True
    """Whether the summary is written out too."""


@dataclass(frozen=True)
class Card:
    """One finding, erratum or slip, set apart under its own heading."""

    title: Text
    blocks: Sequence[Block]
    mark: Mark | None = None
    message: Text = ""
    """What is the matter, in a few words. It follows the mark."""
    anchor: str = ""
    """A name by which a table can lead to it."""


@dataclass(frozen=True)
class RawHtml:
    """HTML that its maker has escaped, for a page that is only ever shown in a browser."""

    html: str


@dataclass(frozen=True)
class Section:
    title: Text
    blocks: Sequence[Block]
    new_page: bool = False


Block: TypeAlias = (
    Paragraph
    | Bullets
    | Equations
    | Formulas
    | Table
    | Listing
    | Figure
    | Together
    | Details
    | Card
    | Section
    | RawHtml
)


@dataclass(frozen=True)
class Page:
    title: Text
    blocks: Sequence[Block]
    subtitle: Text = ""
    contents: bool = False
    """Whether the sections are numbered and listed."""

    @property
    def first_section(self) -> int:
        """The index of the first section among the blocks. The contents stand before it."""
        return next((n for n, block in enumerate(self.blocks) if isinstance(block, Section)), 0)


def section_anchor(number: int) -> str:
    """The anchor of a section that is listed in the contents."""
    return f"section-{number}"


def nested(blocks: Sequence[Block]) -> Iterator[Block | Row]:
    """Every block and row, at any depth, in reading order."""
    for block in blocks:
        yield block
        match block:
            case Together() | Details() | Card() | Section():
                yield from nested(block.blocks)
            case Equations(rows):
                for row in rows:
                    yield row
                    yield from nested(row.below)


def figures_in(blocks: Sequence[Block]) -> Iterator[Figure]:
    return (each for each in nested(blocks) if isinstance(each, Figure))
