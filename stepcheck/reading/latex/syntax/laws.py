r"""What stands around a `\sim`: the condition in `X | Z = 0 \sim`, and the "i.i.d." before a law's name."""

import re
from collections.abc import Callable
from dataclasses import replace

from stepcheck.reading.latex.syntax import atoms
from stepcheck.reading.latex.syntax.pieces import Piece, PieceKind, extent, without_layout
from stepcheck.reading.latex.syntax.tree import Relation

_IID = re.compile(r"i[. ]*i[. ]*d\b[. ]*", re.IGNORECASE)
_MOST_PIECES = 8  # in "i.i.d." typed as letters, with the spaces before it


def with_laws(row: list[Piece], is_linking: Callable[[Piece], bool]) -> list[Piece]:
    """`is_linking` tells the words that divide two statements."""
    return _with_notes(_with_conditions(row, is_linking))


def _with_conditions(row: list[Piece], is_linking: Callable[[Piece], bool]) -> list[Piece]:
    """Make one piece of a subject and its condition, so that the condition is no step."""
    result: list[Piece] = []
    start, has_bar, has_relation = 0, False, False  # of the statement so far
    for piece in row:
        if piece[:2] == (PieceKind.RELATION, r"\sim") and has_bar and has_relation:
            subject = without_layout(result[start:])
            result[start:] = [Piece(PieceKind.GROUP, "", extent(subject), arguments=(subject,))]
        result.append(piece)
        is_next = piece.kind is PieceKind.SEPARATOR and has_relation and not has_bar
        if (
            is_next
            or piece.text in (r"\sim", "wide")
            or piece.kind is PieceKind.CONNECTIVE
            or is_linking(piece)
        ):
            start, has_bar, has_relation = len(result), False, piece.text == r"\sim"
        else:
            has_bar |= piece[:2] == (PieceKind.SEPARATOR, "|")
            has_relation |= piece.kind is PieceKind.RELATION
    return result


def _with_notes(row: list[Piece]) -> list[Piece]:
    result: list[Piece] = []
    place = 0
    while place < len(row):
        piece = row[place]
        place += 1
        if piece.text == r"\sim" and isinstance(piece.node, Relation):
            count, rest = _leading_note(row[place : place + _MOST_PIECES])
            piece = piece._replace(node=replace(piece.node, note="iid")) if count else piece
            result.extend([piece, *rest])
            place += count
        else:
            result.append(piece)
    return result


def _leading_note(pieces: list[Piece]) -> tuple[int, list[Piece]]:
    """How many pieces spell "i.i.d.", and what is left of the last."""
    spelled = ""
    for count, piece in enumerate(pieces, 1):
        spelled += "" if piece.kind is PieceKind.GAP else piece.text
        if note := _IID.match(spelled):
            rest = spelled[note.end() :].strip()
            has_stop = not rest and [each.kind for each in pieces[count : count + 1]] == [PieceKind.STOP]
            return count + has_stop, [atoms.words(rest, "", piece.span)] if rest else []
    return 0, []
