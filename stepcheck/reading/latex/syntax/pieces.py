"""Pieces: what tokens become once commands have taken their arguments, and before precedence applies."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from stepcheck.reading.latex.syntax.tree import Node, Operator
from stepcheck.span import Span

MAX_NESTING = 50
TOO_DEEP = f"nested more than the limit of {MAX_NESTING} levels deep"


class Kind(Enum):
    ATOM = auto()  # a name, number, operator or symbol, ready in `node`
    COMMAND = auto()  # a fraction, root, accent, matrix or the like, with its `arguments`
    GROUP = auto()  # paired brackets around `arguments[0]`
    WORDS = auto()  # `\text`; `node` is its reading as a quantity
    ERROR = auto()  # `text` is the reason
    SCRIPT = auto()
    PRIME = auto()
    FACTORIAL = auto()
    SIGN = auto()
    INFIX = auto()
    RELATION = auto()
    CONNECTIVE = auto()
    QUANTIFIER = auto()
    SEPARATOR = auto()
    STOP = auto()  # `.` between factors, or `. ` after a sentence
    OPEN = auto()
    CLOSE = auto()
    BAR = auto()
    GAP = auto()  # `text` is `narrow`, `wide` or `&`
    ROW = auto()
    LABEL = auto()
    CITE = auto()


OPERANDS = (Kind.ATOM, Kind.COMMAND, Kind.GROUP, Kind.WORDS, Kind.ERROR)
POSTFIXES = (Kind.SCRIPT, Kind.PRIME, Kind.FACTORIAL)
OPERAND_ENDS = OPERANDS + POSTFIXES
BINARIES = (Kind.SIGN, Kind.INFIX, Kind.RELATION)
LAYOUT = (Kind.GAP, Kind.ROW, Kind.LABEL)


class Piece(NamedTuple):
    kind: Kind
    text: str
    span: Span
    node: Node | None = None
    arguments: tuple[list["Piece"], ...] = ()
    side: str = ""  # of a bar: `open`, `close` or `middle`, where the author said which


class NotUnderstood(Exception):
    def __init__(self, reason: str, span: Span) -> None:
        super().__init__(reason)
        self.reason = reason
        self.span = span


def extent(pieces: Sequence[Piece]) -> Span:
    return pieces[0].span if len(pieces) == 1 else pieces[0].span.to(pieces[-1].span)


def has(pieces: Sequence[Piece], *kinds: Kind) -> bool:
    return any(piece.kind in kinds for piece in pieces)


def is_operator(piece: Piece) -> bool:
    return isinstance(piece.node, Operator)


def split(pieces: Sequence[Piece], at: Callable[[Piece], bool]) -> tuple[list[list[Piece]], list[Piece]]:
    """The runs between the pieces for which `at` holds, and those pieces."""
    runs: list[list[Piece]] = [[]]
    dividers = []
    for piece in pieces:
        if at(piece):
            dividers.append(piece)
            runs.append([])
        else:
            runs[-1].append(piece)
    return runs, dividers


def without_layout(pieces: Sequence[Piece]) -> list[Piece]:
    """Drop spaces and row breaks, and one of a sign that is written on both sides of a break."""
    kept: list[Piece] = []
    broken = False
    for piece in pieces:
        if piece.kind in LAYOUT:
            broken = broken or piece.kind is Kind.ROW
            continue
        if broken and kept and piece.kind in BINARIES and kept[-1][:2] == piece[:2]:
            kept.pop()
        kept.append(piece)
        broken = False
    return kept
