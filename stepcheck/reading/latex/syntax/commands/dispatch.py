"""The loop that gives each token to its handler."""

from collections.abc import Callable
from dataclasses import replace

from stepcheck.reading.latex.symbols import SYMBOLS
from stepcheck.reading.latex.syntax import vocabulary as known
from stepcheck.reading.latex.syntax.atoms import upright_word
from stepcheck.reading.latex.syntax.cursor import Cursor
from stepcheck.reading.latex.syntax.pieces import MAX_NESTING, TOO_DEEP, NotUnderstood, Piece, PieceKind
from stepcheck.reading.latex.tokens import UNDEFINED, Fault, Token, environment_name, is_command

_STANDARD = known.commands("mod bmod pmod atop brack brace sideset prescript bigoplus bigotimes xleftarrow")

# A handler is given the token just taken, and appends its pieces to those read so far.
Handler = Callable[[Cursor, Token, list[Piece]], None]
_HANDLERS: dict[str, Handler] = {}


def read(cursor: Cursor) -> list[Piece]:
    if cursor.depth > MAX_NESTING and cursor.peek():
        return [Piece(PieceKind.ERROR, TOO_DEEP, cursor.take().span)]
    pieces: list[Piece] = []
    while cursor.peek():
        token = cursor.take()
        try:
            _HANDLERS.get(token.text, _other)(cursor, token, pieces)
        except NotUnderstood as error:
            pieces.append(Piece(PieceKind.ERROR, error.reason, error.span))
        if len(pieces) > 1 and pieces[-1].text in ("max", "min"):
            _join_arg(pieces)
    return pieces


def _join_arg(pieces: list[Piece]) -> None:
    """The two words of "arg max" come in every mixture of fonts and spaces."""
    start = len(pieces) - 2 - (len(pieces) > 2 and pieces[-2].kind is PieceKind.GAP)
    if pieces[start].text == "arg":
        pieces[start:] = [upright_word(f"arg{pieces[-1].text}", pieces[start].span.to(pieces[-1].span))]


def handles(*texts: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _HANDLERS.update(dict.fromkeys(texts, handler))
        return handler

    return register


def _other(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    if isinstance(token, Fault):
        raise NotUnderstood(token.text, token.span)
    if environment_name(token.text):
        _HANDLERS[r"\begin{}"](cursor, token, pieces)
    elif is_command(token.text):
        while cursor.at() == "{" and not set(replace(cursor).argument(token).texts()) & known.RELATIONS:
            cursor.argument(token)
        cause = (
            "has no meaning for stepcheck" if token.text in SYMBOLS or token.text in _STANDARD else UNDEFINED
        )
        raise NotUnderstood(f"the command {token.text[:40]} {cause}", token.span)
    elif token.text == "}":
        raise NotUnderstood("} closes nothing", token.span)
    else:
        shown = token.text if token.text.isprintable() else ascii(token.text)
        raise NotUnderstood(f"the character {shown} is not known", token.span)
