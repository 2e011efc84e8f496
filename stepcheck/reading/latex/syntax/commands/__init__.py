"""Tokens to pieces: each command takes its arguments, and what changes only the look is dropped."""

# Importing these registers their handlers.
from stepcheck.reading.latex.syntax.commands import constructs, enclosures, layout, lettering, symbols  # noqa: F401
from stepcheck.reading.latex.syntax.commands.dispatch import read
from stepcheck.reading.latex.syntax.cursor import Cursor
from stepcheck.reading.latex.syntax.pieces import Piece
from stepcheck.reading.latex.tokens import Token


def to_pieces(tokens: list[Token]) -> list[Piece]:
    return read(Cursor.over(tokens))
