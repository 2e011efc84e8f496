"""Scripts, fractions, roots and accents."""

from stepcheck.reading.latex.syntax import atoms
from stepcheck.reading.latex.syntax import vocabulary as known
from stepcheck.reading.latex.syntax.commands.dispatch import handles, read
from stepcheck.reading.latex.syntax.cursor import Cursor
from stepcheck.reading.latex.syntax.pieces import NotUnderstood, Piece, PieceKind
from stepcheck.reading.latex.tokens import Token


@handles("^", "_")
def _script(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    first, start = cursor.peek(), cursor.position
    if first == "(" and cursor.partner(start):  # `x^(n+1)` and `A^-1` have no other reading
        cursor.take()
        cursor.enclosed()
        argument = cursor.within(start, cursor.position)
    elif first == "-" and (cursor.at(1) in atoms.DIGITS or cursor.at(1) == "T"):
        cursor.position += 2
        argument = cursor.within(start, cursor.position)
    else:
        argument = cursor.argument(token)
    if cursor.at(-1) in atoms.DIGITS and (cursor.at() in atoms.DIGITS or _decimals_follow(cursor)):
        raise NotUnderstood("a script of several digits needs braces", cursor.since(token))
    argument.font = ""
    pieces.append(Piece(PieceKind.SCRIPT, token.text, cursor.since(token), arguments=(read(argument),)))


def _decimals_follow(cursor: Cursor) -> bool:
    return cursor.at() == "." and cursor.at(1) in atoms.DIGITS


@handles(r"\frac", r"\binom", r"\sqrt", *known.ACCENTS)
def _construct(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    index = cursor.optional() if token.text == r"\sqrt" else None
    arguments = [cursor.argument(token) for _ in range(2 if token.text in (r"\frac", r"\binom") else 1)]
    inside = tuple(read(argument) for argument in (*arguments, index) if argument)
    name = known.ACCENTS.get(token.text, token.text[1:])
    pieces.append(Piece(PieceKind.COMMAND, name, cursor.since(token), arguments=inside))


@handles(r"\over", r"\choose")
def _infix_fraction(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    top, bottom = pieces[:], read(cursor.within(cursor.position, cursor.end))
    cursor.position = cursor.end
    span = (top[0].span if top else token.span).to(cursor.since(token))
    pieces[:] = [
        Piece(PieceKind.COMMAND, "frac" if token.text == r"\over" else "binom", span, None, (top, bottom))
    ]


@handles(r"\substack")
def _substack(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    rows = read(cursor.argument(token))
    pieces.extend(
        Piece(PieceKind.SEPARATOR, ",", each.span) if each.kind is PieceKind.ROW else each for each in rows
    )
