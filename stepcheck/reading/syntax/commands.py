"""Tokens to pieces: each command takes its arguments, and what changes only the look is dropped."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from stepcheck.reading.syntax import atoms, signs
from stepcheck.reading.syntax import vocabulary as known
from stepcheck.reading.syntax.brackets import nest
from stepcheck.reading.syntax.cursor import Cursor
from stepcheck.reading.syntax.pieces import (
    MAX_NESTING,
    OPERAND_ENDS,
    POSTFIXES,
    TOO_DEEP,
    Kind,
    NotUnderstood,
    Piece,
    has,
    is_operator,
    without_layout,
)
from stepcheck.reading.syntax.spelling import respell
from stepcheck.reading.syntax.tokens import Fault, Token, environment_name, is_command, plain_text
from stepcheck.reading.syntax.tree import Name, Number, Operator, Symbol

# A handler is given the token just taken, and appends its pieces to those read so far.
Handler = Callable[[Cursor, Token, list[Piece]], None]
_HANDLERS: dict[str, Handler] = {}

_PLAIN_KINDS = {
    **dict.fromkeys(known.SIGNS, Kind.SIGN),
    **dict.fromkeys(known.INFIXES, Kind.INFIX),
    **dict.fromkeys((",", ";", ":"), Kind.SEPARATOR),
    **dict.fromkeys(("'", r"\top"), Kind.PRIME),
    "!": Kind.FACTORIAL,
    "&": Kind.GAP,
    r"\forall": Kind.QUANTIFIER,
}


def to_pieces(tokens: Iterable[Token]) -> list[Piece]:
    return _read(Cursor.over(respell(tokens)))


def _read(cursor: Cursor) -> list[Piece]:
    if cursor.depth > MAX_NESTING and cursor.peek():
        return [Piece(Kind.ERROR, TOO_DEEP, cursor.take().span)]
    pieces: list[Piece] = []
    while cursor.peek():
        token = cursor.take()
        try:
            _HANDLERS.get(token.text, _other)(cursor, token, pieces)
        except NotUnderstood as error:
            pieces.append(Piece(Kind.ERROR, error.reason, error.span))
    return pieces


def _handles(*texts: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _HANDLERS.update(dict.fromkeys(texts, handler))
        return handler

    return register


def _other(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    if isinstance(token, Fault):
        raise NotUnderstood(token.text, token.span)
    if environment_name(token.text):
        _environment(cursor, token, pieces)
    elif is_command(token.text):
        raise NotUnderstood(f"the command {token.text[:40]} is not known", token.span)
    elif token.text == "}":
        raise NotUnderstood("} closes nothing", token.span)
    else:
        shown = token.text if token.text.isprintable() else ascii(token.text)
        raise NotUnderstood(f"the character {shown} is not known", token.span)


@_handles(*atoms.LATIN)
def _latin(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    if token.text == "s" and all(cursor.at(offset) == text for offset, text in enumerate("qrt(")):
        cursor.position += 3
        _radical(cursor, token, pieces)
    else:
        pieces.extend(atoms.letters(cursor, token))


@_handles(*known.LETTERS)
def _greek(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    pieces.append(atoms.letter(token.text, cursor.font, token.span))


@_handles(*atoms.DIGITS, ".")
def _digit_or_stop(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    follows_operand = bool(pieces) and pieces[-1].kind in (*OPERAND_ENDS, Kind.CLOSE)
    if token.text == "." and (follows_operand or cursor.at() not in atoms.DIGITS):
        pieces.append(signs.stop(cursor, token))
    else:
        pieces.append(atoms.number(cursor, token))


@_handles(*known.OPERATOR_COMMANDS, r"\arg")
def _operator(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    name = known.OPERATOR_COMMANDS.get(token.text)
    if name is None:
        cursor.accept(r"\,")
        name = "arg" + (cursor.take().text[1:] if cursor.peek() in (r"\max", r"\min") else "")
    pieces.append(Piece(Kind.ATOM, name, cursor.since(token), Operator(name, span=cursor.since(token))))


@_handles(r"\operatorname")
def _operator_name(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    cursor.accept("*")
    name = cursor.argument(token)
    if any(each.text in known.FONTS or each.text in known.LETTERS for each in name.rest()):
        pieces.extend(_read(replace(name, font="rm")))
    else:
        pieces.append(atoms.upright_word(name.words().replace(" ", ""), cursor.since(token)))


@_handles(*known.SYMBOLS)
def _symbol(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    pieces.append(Piece(Kind.ATOM, token.text, token.span, Symbol(token.text, span=token.span)))


@_handles(*_PLAIN_KINDS, *known.RELATIONS, *known.CONNECTIVES)
def _sign(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    token = signs.typed_sign(cursor, token)
    kind = _PLAIN_KINDS.get(token.text)
    pieces.append(Piece(kind, token.text, token.span) if kind else signs.relation(cursor, token))


@_handles(r"\not")
def _not(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    pieces.append(signs.negated(cursor, token))


@_handles(r"\xrightarrow", r"\xRightarrow", r"\xLeftrightarrow", r"\xlongequal")
def _long_sign(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    sign = {r"\xrightarrow": r"\to", r"\xRightarrow": r"\Rightarrow", r"\xLeftrightarrow": r"\iff"}
    cursor.optional()
    note = cursor.argument(token)
    piece = signs.relation(cursor, Token(sign.get(token.text, "="), token.span))
    pieces.append(signs.annotated(piece, note, token.span))


@_handles(r"\overset", r"\underset")
def _stacked(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    note, base = cursor.argument(token), _read(cursor.argument(token))
    span = cursor.since(token)
    if len(base) == 1 and base[0].kind in (Kind.RELATION, Kind.CONNECTIVE):
        pieces.append(signs.annotated(base[0], note, span))
    elif base and is_operator(base[0]):
        script = "^" if token.text == r"\overset" else "_"
        pieces.extend([*base, Piece(Kind.SCRIPT, script, span, arguments=(_read(note),))])
    elif token.text == r"\underset" and note.peek() == r"\sim":
        pieces.extend(_marked(base, "underline"))
    elif token.text == r"\underset" and (note.peek() in known.TEXT_COMMANDS or r"\times" in _texts(note)):
        pieces.extend(base)  # a remark, or the size of a matrix
    else:
        raise NotUnderstood(f"{token.text} is read only on a relation or an operator", span)


def _texts(cursor: Cursor) -> list[str]:
    return [token.text for token in cursor.rest()]


@_handles(*known.SIZES, *known.BRACKETS, *known.BRACKETS.values(), "|", r"\|", r"\mid")
def _bracket(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    if token.text == r"\left" and (rows := _braced_rows(cursor)):
        _cases(_read(rows), Token(token.text, cursor.since(token)), pieces)
    else:
        pieces.extend(signs.bracket(cursor, token))


def _braced_rows(cursor: Cursor) -> Cursor | None:
    r"""The rows of an environment that has a brace on one side, as in `\left\{ ... \right.`."""
    for opener, closer in ((r"\{", "."), (".", r"\}")):
        ahead = replace(cursor)
        if ahead.accept(opener) and ahead.peek().startswith(r"\begin{") and ahead.partner(ahead.position):
            rows = _environment_body(ahead, ahead.take())
            if ahead.accept(r"\right", closer):
                cursor.position = ahead.position
                return rows
    return None


def _environment_body(cursor: Cursor, token: Token) -> Cursor:
    body = cursor.enclosed()
    if body.at() == "[" and body.at(1) in ("t", "b", "c", "l", "r") and body.at(2) == "]":
        body.optional()
    if environment_name(token.text) in known.ENVIRONMENTS_WITH_ARGUMENT:
        body.argument(token)
    return body


def _environment(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    name = environment_name(token.text).replace("small", "")
    if token.text.startswith(r"\end"):
        raise NotUnderstood(f"{token.text} closes nothing", token.span)
    body = _read(_environment_body(cursor, token))
    span = cursor.since(token)
    if name in known.CASES_ENVIRONMENTS:
        _cases(body, Token(name, span), pieces)
    elif name in known.DISPLAY_ENVIRONMENTS or (name in ("array", "matrix") and has(body, Kind.RELATION)):
        pieces.extend(body)
    elif name in known.MATRIX_ENVIRONMENTS:
        matrix = Piece(Kind.COMMAND, "matrix", span, arguments=(body,))
        bars = {"vmatrix": "|", "Vmatrix": r"\|"}.get(name)
        pieces.append(Piece(Kind.GROUP, bars, span, arguments=([matrix],)) if bars else matrix)
    else:
        raise NotUnderstood(f"the environment {name} is not known", token.span)


def _cases(body: list[Piece], token: Token, pieces: list[Piece]) -> None:
    """Cases where they are a value; else a system of statements, one to a row."""
    before = without_layout(pieces[-4:])
    if before and before[-1].kind in (Kind.RELATION, Kind.SIGN, Kind.INFIX, Kind.ATOM, Kind.OPEN):
        pieces.append(Piece(Kind.COMMAND, "cases", token.span, arguments=(body,)))
    else:
        pieces.extend([*body, Piece(Kind.ROW, "", token.span)])


@_handles("{")
def _braces(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    inside = _read(cursor.enclosed())
    span = cursor.since(token)
    balanced = sum((piece.kind is Kind.OPEN) - (piece.kind is Kind.CLOSE) for piece in inside) == 0
    if len(inside) > 1 and cursor.peek() in ("^", "_", "'") and balanced and not has(inside, Kind.RELATION):
        pieces.append(Piece(Kind.GROUP, "{", span, arguments=(nest(inside),)))
    else:
        pieces.extend(inside)


@_handles("^", "_")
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
    pieces.append(Piece(Kind.SCRIPT, token.text, cursor.since(token), arguments=(_read(argument),)))


def _decimals_follow(cursor: Cursor) -> bool:
    return cursor.at() == "." and cursor.at(1) in atoms.DIGITS


@_handles(r"\frac", r"\binom", r"\sqrt", *known.ACCENTS)
def _construct(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    index = cursor.optional() if token.text == r"\sqrt" else None
    arguments = [cursor.argument(token) for _ in range(2 if token.text in (r"\frac", r"\binom") else 1)]
    read = tuple(_read(argument) for argument in (*arguments, index) if argument)
    name = known.ACCENTS.get(token.text, token.text[1:])
    pieces.append(Piece(Kind.COMMAND, name, cursor.since(token), arguments=read))


@_handles("√")
def _radical(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    if cursor.accept("("):
        body = _read(cursor.enclosed())
    elif cursor.peek() in atoms.DIGITS:
        body = [atoms.number(cursor, cursor.take())]
    else:
        body = _read(cursor.argument(token))
    pieces.append(Piece(Kind.COMMAND, "sqrt", cursor.since(token), arguments=(body,)))


@_handles(r"\over", r"\choose")
def _infix_fraction(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    top, bottom = pieces[:], _read(cursor.within(cursor.position, cursor.end))
    cursor.position = cursor.end
    span = (top[0].span if top else token.span).to(cursor.since(token))
    pieces[:] = [
        Piece(Kind.COMMAND, "frac" if token.text == r"\over" else "binom", span, None, (top, bottom))
    ]


@_handles(r"\pdv", r"\dv")
def _physics_derivative(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    if cursor.optional():
        raise NotUnderstood(f"{token.text} is read only as a first derivative", cursor.since(token))
    cursor.accept("*")
    function, variable = [], _read(cursor.argument(token))
    if cursor.peek() == "{":
        function, variable = variable, _read(cursor.argument(token))
    span = cursor.since(token)
    d = Piece(Kind.ATOM, "d", span, Operator("partial" if token.text == r"\pdv" else "d", span=span))
    pieces.append(Piece(Kind.COMMAND, "frac", span, arguments=([d, *function], [d, *variable])))


@_handles(*known.FONTS)
def _font(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    argument, font = cursor.argument(token), known.FONTS[token.text]
    if (
        font == "rm"
        and any(text in ("~", "\\ ", r"\;") for text in _texts(argument))
        and argument.words().strip()
    ):
        pieces.append(atoms.words(argument.words(), "", cursor.since(token)))
        return
    if not (cursor.font == "bold" and font in ("rm", "it", "sf")):
        argument.font = font
    inside = _read(argument)
    if len(inside) == 1 and isinstance(node := inside[0].node, Name | Operator):
        span = cursor.since(token)
        inside = [inside[0]._replace(span=span, node=replace(node, span=span))]
    pieces.extend(inside)


@_handles(*known.FONT_SWITCHES)
def _font_switch(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    cursor.font = known.FONT_SWITCHES[token.text]


@_handles(*known.VECTOR_MARKS)
def _vector_mark(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    inside = _read(cursor.argument(token))
    if len(inside) == 1:
        inside = [inside[0]._replace(span=cursor.since(token))]
    pieces.extend(_marked(inside, known.VECTOR_MARKS[token.text]))


def _marked(pieces: list[Piece], font: str) -> list[Piece]:
    """Mark one name as a vector. A line under anything longer only stresses it."""
    if not pieces or any(piece.kind not in POSTFIXES for piece in pieces[1:]):
        return pieces
    first = pieces[0]
    if isinstance(first.node, Name) or (isinstance(first.node, Number) and first.text in ("0", "1")):
        return [first._replace(node=Name(first.text, font, span=first.span)), *pieces[1:]]
    return pieces


@_handles(*known.TEXT_COMMANDS)
def _text(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    """Words, and any mathematics between dollars among them."""
    text = cursor.argument(token)
    font = "bold" if token.text == r"\textbf" else cursor.font
    dollars = [i for i in range(text.position, text.end) if text.tokens[i].text in ("$", r"\(", r"\)")]
    for count, (start, end) in enumerate(
        zip([text.position - 1, *dollars], [*dollars, text.end], strict=True)
    ):
        run = text.within(start + 1, end)
        run.font = font
        if count % 2:
            pieces.extend(_read(run))
        else:
            _text_run(run, Token(token.text, cursor.since(token)), pieces)


def _text_run(run: Cursor, token: Token, pieces: list[Piece]) -> None:
    words = run.words().strip()
    is_sign = words in ("", ",", ";", ".", ":", "=", "+", "-") or words.replace(".", "").isdecimal()
    if is_sign:
        pieces.extend(_read(run) or [Piece(Kind.GAP, "narrow", token.span)])
        return
    kept: list[Token] = []
    cites: list[Piece] = []
    while run.position < run.end:
        each = run.take()
        if each.text in known.CITATIONS:
            _citation(run, each, cites)
        else:
            kept.append(Token(each.text[1:], each.span) if each.text in known.LETTERS else each)
    if words := plain_text(kept).strip():
        pieces.append(atoms.words(words, run.font, token.span))
    pieces.extend(cites)


@_handles(*known.CITATIONS)
def _citation(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    pieces.extend(Piece(Kind.CITE, label, token.span) for label in signs.cited_labels(cursor, token))


@_handles(r"\label", r"\tag")
def _label(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    cursor.accept("*")
    pieces.append(Piece(Kind.LABEL, cursor.argument(token).words().strip(), token.span))


@_handles(*known.UNSEEN, r"\qty", *known.DISCARDED)
def _unseen(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    if token.text in known.DISCARDED:
        cursor.accept("*")
        cursor.optional()
        cursor.argument(token)
    elif token.text == r"\qty" and cursor.peek() == "{":
        inside = _read(cursor.argument(token))
        pieces.append(Piece(Kind.GROUP, r"\{", cursor.since(token), arguments=(nest(inside),)))


@_handles(*known.WRAPPERS, r"\textcolor", r"\colorbox", r"\cancelto", r"\underbrace", r"\overbrace")
def _wrapper(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    cursor.optional()
    if token.text in (r"\textcolor", r"\colorbox", r"\cancelto"):
        cursor.argument(token)
    pieces.extend(_read(cursor.argument(token)))
    if token.text.endswith("brace") and cursor.accept("_" if token.text == r"\underbrace" else "^"):
        cursor.argument(token)


@_handles(r"\substack")
def _substack(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    rows = _read(cursor.argument(token))
    pieces.extend(Piece(Kind.SEPARATOR, ",", each.span) if each.kind is Kind.ROW else each for each in rows)


@_handles(*known.NARROW_SPACES, *known.WIDE_SPACES, r"\phantom")
def _space(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    if token.text == r"\phantom":
        cursor.accept("*")
        cursor.argument(token)
    repeated = bool(pieces) and pieces[-1][:2] == (Kind.GAP, "narrow")
    width = "narrow" if token.text in known.NARROW_SPACES and not repeated else "wide"
    pieces.append(Piece(Kind.GAP, width, token.span))


@_handles("\\\\")
def _row(cursor: Cursor, token: Token, pieces: list[Piece]) -> None:
    pieces.append(signs.row_break(cursor, token))
