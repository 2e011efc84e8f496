"""Relations, punctuation, spaces and brackets: the pieces that stand between operands."""

import re
from dataclasses import replace

from stepcheck.reading.latex.syntax.cursor import Cursor
from stepcheck.reading.latex.syntax.pieces import NotUnderstood, Piece, PieceKind, symbol_piece
from stepcheck.reading.latex.syntax.tree import Connective, Relation
from stepcheck.reading.latex.syntax.vocabulary import BRACKETS, CITATIONS, CONNECTIVES, RELATIONS, SIZES
from stepcheck.reading.latex.tokens import Token
from stepcheck.span import Span

# Signs that are typed as several characters, longest first.
_TYPED = {
    "<": (("=>", r"\iff"), ("=", r"\le"), ("<", r"\ll")),
    ">": (("=", r"\ge"), (">", r"\gg")),
    "=": (("=>", r"\Rightarrow"), (">", r"\Rightarrow"), ("=", "="), (":", "=:")),
    ":": ((":=", ":="), ("=", ":=")),
    "-": (("->", r"\to"), (">", r"\to")),
    "!": (("=", r"\ne"),),
}
# With these, a sign claims less than it does alone: in law, up to a constant, or in large samples.
_WEAKENING_NOTES = {
    "=": ("d", "law", "dist", "c", "const", "approx", "h0"),
    r"\sim": ("a", "approx", "asy", "asym", "asymp", "h0"),
}
_DEFINING_NOTES = frozenset({"def", "df", "defn", "definition", r"\Delta", r"\triangle", r"\vartriangle"})
_ANGLES = {"<": r"\langle", ">": r"\rangle"}
_ROW_SKIP = re.compile(r"\s*-?[\d.]*\s*(?:pt|em|ex|mm|cm|in|\\jot|\\\w*skip\w*)\s*")


def typed_sign(cursor: Cursor, token: Token) -> Token:
    """The sign that `token` makes with the characters after it, as in `:=` and `<=`; else `token`."""
    if token.text == "!" and not cursor.at(-2).isspace():
        return token
    for rest, sign in _TYPED.get(token.text, ()):
        if all(cursor.at(offset) == character for offset, character in enumerate(rest)):
            cursor.position += len(rest)
            return Token(sign, cursor.since(token))
    if token.text == ":" and cursor.accept("="):
        return Token(":=", cursor.since(token))
    return token


def relation(cursor: Cursor, token: Token) -> Piece:
    """A relation or an arrow, with whatever is written at its shoulder."""
    if token.text in CONNECTIVES:
        return Piece(
            PieceKind.CONNECTIVE, token.text, token.span, Connective(CONNECTIVES[token.text], span=token.span)
        )
    while token.text == r"\perp" and (cursor.accept(r"\!") or cursor.accept(r"\perp")):
        pass
    return with_notes(
        cursor, Piece(PieceKind.RELATION, token.text, token.span, Relation(token.text, span=token.span))
    )


def with_notes(cursor: Cursor, piece: Piece) -> Piece:
    """A relation with the scripts that follow it."""
    cursor.accept(r"\limits")
    while cursor.peek() in ("^", "_"):
        mark = cursor.take()
        piece = annotated(piece, cursor.argument(mark), piece.span.to(cursor.since(mark)))
    return piece


def negated(cursor: Cursor, token: Token) -> Piece:
    if cursor.peek() not in RELATIONS:
        raise NotUnderstood(r"\not is read only before a relation", token.span)
    sign = cursor.take().text
    sign = {"=": r"\ne", r"\in": r"\notin"}.get(sign, r"\not" + sign)
    return relation(cursor, Token(sign, cursor.since(token)))


def annotated(piece: Piece, note: Cursor, span: Span) -> Piece:
    """The relation or arrow `piece` with `note` written over or under it."""
    cites, words = [], []
    is_dot = note.peek() in (".", r"\cdot")
    while note.peek():
        token = note.take()
        if token.text in CITATIONS:
            cites.extend(cited_labels(note, token))
        elif token.text in _DEFINING_NOTES or token.text.isalnum() or token.text in ("(", ")", "!", "?", "*"):
            words.append(token.text)
    text = "".join(words)
    if isinstance(piece.node, Connective):
        return piece._replace(node=replace(piece.node, cites=tuple(cites)))
    assert isinstance(piece.node, Relation)
    text = {"iid": "iid", "ind": "ind", "indep": "ind", "independent": "ind"}.get(text.lower(), text)
    if piece.text == "=" and (text in _DEFINING_NOTES or text.lower() in _DEFINING_NOTES):
        return Piece(PieceKind.RELATION, ":=", span, Relation(":=", span=piece.span))
    if text.lower() in _WEAKENING_NOTES.get(piece.text, ()) or (piece.text == r"\sim" and is_dot):
        return Piece(PieceKind.RELATION, r"\approx", span, Relation(r"\approx", span=piece.span))
    cites.extend(re.findall(r"\((\d{1,4})\)", text))
    node = replace(piece.node, note=text or piece.node.note, cites=(*piece.node.cites, *cites))
    return piece._replace(node=node)


def cited_labels(cursor: Cursor, command: Token) -> list[str]:
    return [label.strip() for label in cursor.argument(command).words().split(",")]


def bracket(cursor: Cursor, token: Token) -> list[Piece]:
    r"""A bracket or a bar with any sizing command before it. `\left.` gives nothing."""
    text, side = token.text, ""
    while text in SIZES:
        side = SIZES[text] or side
        if not cursor.peek():
            raise NotUnderstood(f"{token.text} lacks its bracket", token.span)
        if cursor.peek() == "{" and cursor.at(2) == "}":  # as in \big{(}
            _, text, _ = (cursor.take().text for _ in range(3))
        else:
            text = cursor.take().text
        text = _ANGLES.get(text, text)
    span = cursor.since(token)
    if text == r"\mid":
        text, side = r"\|" if cursor.accept(r"\mid") else "|", "middle"
    elif text == "|" and not side and cursor.at() == "|":
        cursor.take()
        text, span = "||", cursor.since(token)
    if text in ("|", "||", r"\|"):
        return [Piece(PieceKind.BAR, text, span, side=side)]
    if text in BRACKETS or text in BRACKETS.values():
        return [Piece(PieceKind.OPEN if text in BRACKETS else PieceKind.CLOSE, text, span)]
    if text == "/":
        return [Piece(PieceKind.INFIX, text, span)]
    if text == ".":
        return []
    raise NotUnderstood(f"{text} is not a bracket", span)


def stop(cursor: Cursor, token: Token) -> Piece:
    """Dots, the end of a sentence, or a dot between factors."""
    if cursor.accept("*"):  # as in MATLAB and Julia
        return Piece(PieceKind.INFIX, r"\odot", cursor.since(token))
    if cursor.at() == "." or cursor.accept(".", "."):
        while cursor.at() == ".":
            cursor.take()
        span = cursor.since(token)
        return symbol_piece(r"\dots", span)
    ends_sentence = not cursor.at(-2).isspace() and (cursor.at().isspace() or cursor.at() in ("~", "\\ "))
    return Piece(PieceKind.STOP, ". " if ends_sentence else ".", token.span)


def row_break(cursor: Cursor, token: Token) -> Piece:
    if cursor.at() == "*":
        cursor.take()
    start = cursor.position
    if cursor.peek() == "[" and (end := cursor.partner(cursor.position)) and end - cursor.position < 16:
        inside = "".join(each.text for each in cursor.within(cursor.position + 1, end).rest())
        start = end + 1 if _ROW_SKIP.fullmatch(inside) else start
    cursor.position = start
    return Piece(PieceKind.ROW, "", token.span)
