"""Tokens to pieces: each command takes its arguments, and what changes only the look is dropped."""

from collections.abc import Iterable

# Importing these registers their handlers.
from stepcheck.reading.syntax.commands import constructs, enclosures, layout, lettering, symbols  # noqa: F401
from stepcheck.reading.syntax.commands.dispatch import read
from stepcheck.reading.syntax.cursor import Cursor
from stepcheck.reading.syntax.pieces import Piece
from stepcheck.reading.syntax.spelling import respell
from stepcheck.reading.syntax.tokens import Token


def to_pieces(tokens: Iterable[Token]) -> list[Piece]:
    return read(Cursor.over(respell(tokens)))
