"""Pieces to trees, by precedence: lists, then relations, sums, products and scripts."""

from dataclasses import replace
from itertools import dropwhile
from typing import cast

from stepcheck.reading.latex.syntax.brackets import nest
from stepcheck.reading.latex.syntax.pieces import (
    MAX_NESTING,
    OPERANDS,
    POSTFIXES,
    TOO_DEEP,
    NotUnderstood,
    Piece,
    PieceKind,
    extent,
    has,
    split,
    without_layout,
)
from stepcheck.reading.latex.syntax.scripts import with_scripts
from stepcheck.reading.latex.syntax.tree import (
    Accented,
    Binomial,
    Blank,
    Cases,
    Chain,
    Expr,
    Fraction,
    Group,
    Matrix,
    Name,
    Number,
    Operator,
    Product,
    Relation,
    Root,
    Scripted,
    Sum,
    Symbol,
    Transpose,
    Unparsed,
)
from stepcheck.span import Span


def parse_chain(pieces: list[Piece], span: Span) -> Chain:
    """Parse each side alone, so that one that is not understood costs only its own links."""
    runs, relations = split(without_layout(pieces), lambda piece: piece.kind is PieceKind.RELATION)
    places = [*(relation.span for relation in relations), relations[-1].span if relations else span]
    sides = tuple(parse_side(run, place) for run, place in zip(runs, places, strict=True))
    return Chain(sides, tuple(cast(Relation, piece.node) for piece in relations), span=span)


def parse_side(pieces: list[Piece], place: Span) -> Expr:
    if not pieces:
        return Blank(span=place)
    try:
        return _expression(pieces, place, 0)
    except NotUnderstood as error:
        return Unparsed(error.reason, error.span, span=extent(pieces))


def _expression(pieces: list[Piece], place: Span, depth: int) -> Expr:
    if len(pieces) == 1 and pieces[0].kind is PieceKind.ATOM:
        return cast(Expr, pieces[0].node)
    items, separators = _items(pieces, place, depth)
    return Group("", items, separators, span=extent(pieces)) if separators else items[0]


def _items(pieces: list[Piece], place: Span, depth: int) -> tuple[tuple[Expr, ...], tuple[str, ...]]:
    if depth > MAX_NESTING:
        raise NotUnderstood(TOO_DEEP, place)
    runs, separators = split(without_layout(pieces), lambda piece: piece.kind is PieceKind.SEPARATOR)
    if separators and not all(runs):
        lone = separators[min(runs.index([]), len(separators) - 1)]
        raise NotUnderstood(f"{lone.text} has nothing on one side", lone.span)
    return tuple(_item(run, place, depth) for run in runs), tuple(piece.text for piece in separators)


def _item(pieces: list[Piece], place: Span, depth: int) -> Expr:
    if not pieces:
        raise NotUnderstood("this is empty", place)
    if len(pieces) == 1 and (
        pieces[0].kind in (PieceKind.SIGN, PieceKind.INFIX, PieceKind.STOP) or pieces[0].text == r"\perp"
    ):
        return Symbol(r"\cdot" if pieces[0].kind is PieceKind.STOP else pieces[0].text, span=pieces[0].span)
    if not has(pieces, PieceKind.RELATION):
        return _sum(pieces, depth)
    runs, relations = split(pieces, lambda piece: piece.kind is PieceKind.RELATION)
    sides = tuple(_sum(run, depth) if run else Blank(span=place) for run in runs)
    return Chain(sides, tuple(cast(Relation, piece.node) for piece in relations), span=extent(pieces))


def _sum(pieces: list[Piece], depth: int) -> Expr:
    signs, terms = [], []
    position = 0
    while position < len(pieces):
        sign, position = _sign(pieces, position)
        term, position = _product(pieces, position, depth)
        signs.append(sign)
        terms.append(term)
    return terms[0] if signs == ["+"] else Sum(tuple(signs), tuple(terms), span=extent(pieces))


def _sign(pieces: list[Piece], position: int) -> tuple[str, int]:
    """The sign that a run of signs comes to, and where the run ends."""
    sign = "+"
    while position < len(pieces) and pieces[position].kind is PieceKind.SIGN:
        piece = pieces[position]
        if sign == piece.text == "-":
            sign = "+"
        elif "+" in (sign, piece.text):
            sign = piece.text if sign == "+" else sign
        else:
            raise NotUnderstood(f"{piece.text} follows another sign", piece.span)
        position += 1
    if position == len(pieces):
        raise NotUnderstood(f"nothing follows {pieces[-1].text}", pieces[-1].span)
    return sign, position


def _product(pieces: list[Piece], position: int, depth: int) -> tuple[Expr, int]:
    depth += _strokes(pieces, position)
    if depth > MAX_NESTING:
        raise NotUnderstood(TOO_DEEP, pieces[position].span)
    start = position
    factors: list[Expr] = []
    wants_operand = True
    while position < len(pieces):
        piece = pieces[position]
        factor: Expr
        if piece.kind is PieceKind.SIGN:
            if not wants_operand and not _is_operator(factors[-1]):
                break
            factor, position = _signed_factor(pieces, position, depth)
        elif piece.kind in (PieceKind.INFIX, PieceKind.STOP) and not wants_operand:
            factor = Symbol(r"\cdot" if piece.kind is PieceKind.STOP else piece.text, span=piece.span)
            position += 1
        else:
            factor, position = _factor(pieces, position, depth)
            if isinstance(factor, Transpose) and factor.base == Number("11", span=piece.span):  # ones, twice
                factors.append(one := Number("1", span=piece.span))
                factor = replace(factor, base=one, as_power=None)
            elif (
                factors
                and isinstance(factors[-1], Number)
                and isinstance(piece.node, Number)
                and not _is_ones(factor)
            ):
                raise NotUnderstood("two numbers stand side by side", factors[-1].span.to(piece.span))
        factors.append(factor)
        wants_operand = piece.kind in (PieceKind.INFIX, PieceKind.STOP) and isinstance(factor, Symbol)
    if wants_operand:
        raise NotUnderstood(f"nothing follows {pieces[-1].text}", pieces[-1].span)
    if len(factors) == 1:
        return factors[0], position
    return Product(tuple(factors), span=pieces[start].span.to(pieces[position - 1].span)), position


def _is_ones(factor: Expr) -> bool:
    return isinstance(factor, Transpose) and factor.base == Number("1", span=factor.span)


def _strokes(pieces: list[Piece], start: int) -> int:
    """Those of the term that starts here. Each puts all that is before it one level deeper."""
    count = 0
    for position in range(start + 1, len(pieces)):
        if pieces[position].kind is PieceKind.SIGN and pieces[position - 1].kind is not PieceKind.INFIX:
            break
        count += pieces[position].text == "/"
    return count


def _is_operator(node: Expr) -> bool:
    return isinstance(node.base if isinstance(node, Scripted) else node, Operator)


def _signed_factor(pieces: list[Piece], start: int, depth: int) -> tuple[Expr, int]:
    r"""The `-b` of `a \cdot -b` or `\sum -b`. After a stroke it is one factor, else the rest of the term."""
    sign, position = _sign(pieces, start)
    read = _factor if pieces[start - 1].text == "/" else _product
    body, position = read(pieces, position, depth + 1)
    return Sum((sign,), (body,), span=pieces[start].span.to(body.span)), position


def _factor(pieces: list[Piece], position: int, depth: int) -> tuple[Expr, int]:
    end = position + 1
    while end < len(pieces) and pieces[end].kind in POSTFIXES:
        end += 1
    postfixes = pieces[position + 1 : end]
    depth += max(len(postfixes) - 1, 0)
    base = _operand(pieces[position], depth + 1)
    if postfixes:
        base = with_scripts(base, postfixes, lambda inside, place: _expression(inside, place, depth + 1))
    return base, end


def _operand(piece: Piece, depth: int) -> Expr:
    if piece.kind in (PieceKind.ATOM, PieceKind.WORDS):
        return cast(Expr, piece.node)
    if piece.kind is PieceKind.ERROR:
        raise NotUnderstood(piece.text, piece.span)
    if piece.kind is PieceKind.INFIX and piece.text in (r"\cup", r"\cap"):  # typed for the large sign
        return Operator(f"big{piece.text[1:]}", span=piece.span)
    if piece.kind not in OPERANDS:
        shown = r"\ref" if piece.kind is PieceKind.CITE else piece.text
        raise NotUnderstood(f"{shown} stands where a quantity should", piece.span)
    if piece.kind is PieceKind.GROUP:
        return _group(piece, depth)
    if piece.text == "matrix":
        return _matrix(piece, depth)
    if piece.text == "cases":
        return _cases(piece, depth)
    first, *others = (_expression(nest(argument), piece.span, depth) for argument in piece.arguments)
    if piece.text == "frac":
        return Fraction(first, others[0], span=piece.span)
    if piece.text == "binom":
        return Binomial(first, others[0], span=piece.span)
    if piece.text == "sqrt":
        return Root(first, others[0] if others else None, span=piece.span)
    return _accented(piece.text, first, piece.span)


def _group(piece: Piece, depth: int) -> Expr:
    if piece.text in ("[", "(") and (row := _spaced_entries(piece.arguments[0])):
        return Matrix((tuple(_expression(entry, piece.span, depth) for entry in row),), span=piece.span)
    items, separators = _items(piece.arguments[0], piece.span, depth)
    if piece.text == "{" and not separators and not isinstance(items[0], Sum | Product):
        return replace(items[0], span=piece.span)
    return Group(piece.text, items, separators, span=piece.span)


def _spaced_entries(inside: list[Piece]) -> list[list[Piece]]:
    r"""The entries of a row such as `[1 \quad 0 \quad 2]`, which has spaces for commas."""
    entries = [
        run for run in split(inside, lambda each: each.kind is PieceKind.GAP and each.text != "&")[0] if run
    ]
    is_list = len(entries) > 1 and all(
        len(run) <= 2 and isinstance(run[-1].node, Number) and (len(run) == 1 or run[0].text == "-")
        for run in entries
    )
    return entries if is_list and any(len(run) == 1 for run in entries[1:]) else []


def _accented(accent: str, body: Expr, span: Span) -> Expr:
    if isinstance(body, Name) and accent != "underline":
        return Name(body.text, body.font, (*body.accents, accent), span=span)
    if isinstance(body, Operator) and body.name in ("E", "Var", "Cov", "Corr", "P"):  # an estimate of it
        return Name(body.name, "rm", (accent,), span=span)
    if isinstance(body, Scripted) and isinstance(body.base, Name) and isinstance(body.sup, Group | None):
        return replace(body, base=_accented(accent, body.base, span), span=span)
    return Accented(accent, body, span=span)


def _table(piece: Piece) -> list[list[list[Piece]]]:
    rows, _ = split(nest(piece.arguments[0]), lambda each: each.kind is PieceKind.ROW)
    table = [
        split(row, lambda each: each[:2] == (PieceKind.GAP, "&"))[0] for row in rows if without_layout(row)
    ]
    if not table:
        raise NotUnderstood("this is empty", piece.span)
    return [[without_layout(cell) for cell in row] for row in table]


def _matrix(piece: Piece, depth: int) -> Matrix:
    table = _table(piece)
    if len(table) > 1:  # a row of rules, or of the bars that mark columns, holds no entry
        table = [row for row in table if any(each.text != "|" for cell in row for each in cell)] or table
    if len({len(row) for row in table}) > 1:
        raise NotUnderstood("the rows of this matrix differ in length", piece.span)
    rows = tuple(tuple(_cell(cell, piece.span, depth) for cell in row) for row in table)
    return Matrix(rows, span=piece.span)


def _cell(cell: list[Piece], place: Span, depth: int) -> Expr:
    while cell and cell[-1].kind in (PieceKind.SEPARATOR, PieceKind.STOP):
        cell.pop()
    if len(cell) > 2 and all(each.text == "-" for each in (cell[0], cell[-1])):  # dashes that mark a row
        cell = list(dropwhile(lambda each: each.text == "-", cell))
        while cell and cell[-1].text == "-":
            cell.pop()
    return _expression(cell, place, depth) if cell else Blank(span=place)


def _cases(piece: Piece, depth: int) -> Cases:
    values, conditions = [], []
    for value, *others in _table(piece):
        condition = [each for cell in others for each in cell]
        if condition and condition[0].kind is PieceKind.SEPARATOR:
            del condition[0]
        opens_with_words = len(condition) > 1 and condition[0].kind is PieceKind.WORDS
        if opens_with_words and condition[0].text in ("if", "for", "when"):
            del condition[0]
        values.append(_cell(value, piece.span, depth))
        conditions.append(_cell(condition, piece.span, depth))
    return Cases(tuple(values), tuple(conditions), span=piece.span)
