"""Subscripts, superscripts and primes on one base, with transposes told from powers and labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from stepcheck.reading.latex.syntax.brackets import nest
from stepcheck.reading.latex.syntax.pieces import (
    MAX_NESTING,
    TOO_DEEP,
    NotUnderstood,
    Piece,
    PieceKind,
    split,
    symbol_piece,
    without_layout,
)
from stepcheck.reading.latex.syntax.tree import (
    Chain,
    Expr,
    Factorial,
    Group,
    Name,
    Number,
    Operator,
    Scripted,
    Sum,
    Symbol,
    Transpose,
)
from stepcheck.span import Span

Parse = Callable[[list[Piece], Span], Expr]


@dataclass(frozen=True, slots=True)
class _Raised:
    """One thing in the upper position: a power, a label such as `(1)` or `*`, or a transpose's mark."""

    script: Expr | None = None
    is_label: bool = False
    mark: str = ""


def with_scripts(base: Expr, postfixes: Sequence[Piece], parse: Parse) -> Expr:
    if len(postfixes) > MAX_NESTING // 5:
        raise NotUnderstood(TOO_DEEP, postfixes[0].span)
    for index, piece in enumerate(postfixes):
        if piece.kind is PieceKind.FACTORIAL:
            body = with_scripts(base, postfixes[:index], parse)
            return with_scripts(Factorial(body, span=base.span.to(piece.span)), postfixes[index + 1 :], parse)
    if not postfixes:
        return base
    span = base.span.to(postfixes[-1].span)
    if _is_operator(base, "sum") and _is_inverse(postfixes):
        base = Name(r"\Sigma", span=base.span)  # no sum runs up to -1
    node, raised, plain = base, [], None
    for piece in postfixes:
        if piece.text != "_":
            raised.extend(_raised(base, piece, parse))
        elif isinstance(node, Scripted) and node is not base:
            raise NotUnderstood("two subscripts on one symbol", piece.span)
        elif piece.arguments[0]:
            lower = parse(_indices(nest(piece.arguments[0])), piece.span)
            node = _attach(_big_operator(node, lower), lower, None, base.span.to(piece.span))
    if sum(bool(each.script) and not each.is_label for each in raised) > 1:
        raise NotUnderstood("two superscripts on one symbol", span)
    if any(each.mark == "T" for each in raised):
        upper = next(piece for piece in reversed(postfixes) if piece.text == "^")
        plain = _power_reading(node, upper, parse, span)
    for each in sorted(raised, key=lambda each: not each.is_label):
        if each.mark:
            node = Transpose(node, each.mark, plain if each.mark == "T" else None, span=span)
        else:
            node = _attach(node, None, each.script, span)
    return node


def _indices(inside: list[Piece]) -> list[Piece]:
    r"""A subscript's indices. In `i\cdot`, `..`, `*j`, `:, j` or `++`, a mark holds the place of one."""
    inside = without_layout(inside) or inside
    if len(inside) == 1 and inside[0].text == r"\dots":
        inside = [inside[0]._replace(kind=PieceKind.STOP)] * 2
    if len(inside) == 2 and all(isinstance(piece.node, Number) for piece in inside):  # `A_{1 2}`
        return [inside[0], Piece(PieceKind.SEPARATOR, ",", inside[1].span), inside[1]]
    if inside[0][:2] == (PieceKind.INFIX, r"\setminus"):  # all but one, like `y_{-i}`
        return [Piece(PieceKind.SIGN, "-", inside[0].span), *inside[1:]]
    runs, commas = split(inside, lambda piece: piece[:2] == (PieceKind.SEPARATOR, ","))
    marked = [_with_placeholders(run) for run in runs]
    return [
        *marked[0],
        *(piece for comma, run in zip(commas, marked[1:], strict=True) for piece in (comma, *run)),
    ]


def _with_placeholders(run: list[Piece]) -> list[Piece]:
    """A mark at either end cannot be an operation, and then neither is any other."""
    marks = [_placeholder(piece) for piece in run]
    if not run or not (marks[-1] or marks[0] in (r"\cdot", "*")) or (run[0].text == "-" and len(run) > 1):
        return run
    return [symbol_piece(mark, piece.span) if mark else piece for mark, piece in zip(marks, run, strict=True)]


def _placeholder(piece: Piece) -> str:
    if piece.kind is PieceKind.STOP or piece[:2] in ((PieceKind.INFIX, r"\cdot"), (PieceKind.SEPARATOR, ":")):
        return r"\cdot"
    return (
        piece.text
        if piece.kind in (PieceKind.INFIX, PieceKind.SIGN) and piece.text in ("*", "+", "-")
        else ""
    )


def _is_inverse(postfixes: Sequence[Piece]) -> bool:
    scripts = {
        piece.text: [each.text for each in piece.arguments[0]] for piece in postfixes if piece.arguments
    }
    return scripts.get("^") == ["-", "1"] and "=" not in scripts.get("_", [])


def _is_operator(node: Expr, *names: str) -> bool:
    return isinstance(node, Operator) and node.name in names


def _big_operator(base: Expr, lower: Expr) -> Expr:
    r"""`\Sigma_{i=1}^n` is a sum."""
    if isinstance(base, Name) and isinstance(lower, Chain) and base.text in (r"\Sigma", r"\Pi"):
        return Operator("sum" if base.text == r"\Sigma" else "prod", span=base.span)
    return base


def _power_reading(base: Expr, upper: Piece, parse: Parse, span: Span) -> Expr | None:
    inside = nest(upper.arguments[0])
    if any(piece.kind in (PieceKind.SCRIPT, PieceKind.INFIX) for piece in inside):
        return None
    return _attach(base, None, parse(inside, upper.span), span)


def _attach(base: Expr, sub: Expr | None, sup: Expr | None, span: Span) -> Expr:
    """Fill a free place of a base that has a script already, so that `{x_1}^2` is `x_1^2`."""
    if isinstance(base, Scripted) and not (base.sub and sub) and not (base.sup and sup):
        return Scripted(base.base, base.sub or sub, base.sup or sup, span=span)
    if isinstance(base, Transpose) and sub and not isinstance(base.base, Group):
        return replace(base, base=_attach(base.base, sub, None, span), span=span)
    return Scripted(base, sub, sup, span=span)


def _raised(base: Expr, piece: Piece, parse: Parse, depth: int = 0) -> list[_Raised]:
    if piece.kind is PieceKind.PRIME:
        return [_Raised(mark=piece.text)]
    inside = without_layout(nest(piece.arguments[0]))
    if not inside:
        return []
    if _is_operator(base, "int", "sum", "prod") and len(inside) == 1 and inside[0].text == r"\top":
        return [_Raised(Name("T", span=inside[0].span))]  # what a search and replace makes of a limit T
    if all(each[:2] == (PieceKind.INFIX, "*") for each in inside) and len(inside) > 1:
        return [_Raised(Symbol("*" * len(inside), span=piece.span), is_label=True)]
    if (
        len(inside) == 1 and inside[0][:2] == (PieceKind.SCRIPT, "^") and depth < 2
    ):  # raised twice, to be smaller
        return _raised(base, inside[0], parse, depth + 1)
    if _is_operator(base, "nabla") and len(inside) == 1 and inside[0].kind is PieceKind.PRIME:
        return [_Raised(mark=inside[0].text)]
    is_a_space = isinstance(base, Name) and base.font == "bb" and base.text in "CNQRSZ"
    if (isinstance(base, Operator) or is_a_space) and not (len(inside) == 1 and inside[0].text == r"\top"):
        return [_Raised(parse(inside, piece.span))]  # limits and sizes
    if len(inside) <= 6 and depth < 2 and (parts := _decorations(base, inside, parse, depth)):
        return parts
    return [_Raised(parse(inside, piece.span))]


def _decorations(base: Expr, inside: list[Piece], parse: Parse, depth: int) -> list[_Raised] | None:
    """Take apart a superscript such as `T`, `(1)'`, `-T` or `*2`. None for an ordinary power."""
    if all(_mark(piece) for piece in inside):
        return [_Raised(mark=_mark(piece)) for piece in inside]
    if isinstance(base, Number) or (isinstance(base, Name) and base.text == "e" and not _is_label(inside[0])):
        return None
    if inside[0].kind is PieceKind.PRIME and inside[1].text != "^":
        inside = [*inside[1:], inside[0]]
    first, rest = inside[0], inside[1:]
    if _is_label(first):
        label = [_Raised(parse([first], first.span), is_label=True)]
        if all(_mark(piece) for piece in rest):
            return label + [_Raised(mark=_mark(piece)) for piece in rest]
        if len(rest) == 1 and rest[0].text == "^":
            return label + _raised(base, rest[0], parse, depth + 1)
        if (first.text == "*" and len(rest) <= 2) or (len(rest) == 1 and isinstance(rest[0].node, Number)):
            return [*label, _Raised(parse(rest, first.span))]
    *power, last = inside
    if len(power) == 1 and first[:2] == (PieceKind.GROUP, "{"):
        power = first.arguments[0]
    if power and last[:2] == (PieceKind.SCRIPT, "^"):  # `-1^T` and `T^{-1}`
        outer = _raised(base, last, parse, depth + 1)
        if len(power) == 1 and _mark(first):
            return [_Raised(mark=_mark(first)), *outer]
        if all(each.mark for each in outer) and all(map(_is_numeric, power)):
            return [_Raised(parse(power, first.span)), *outer]
    if not _mark(last):
        return None
    if [piece.text for piece in power] == ["+"]:
        return [_Raised(parse(power, first.span), is_label=True), _Raised(mark=_mark(last))]
    if [piece.text for piece in power] == ["-"]:
        minus_one = Sum(("-",), (Number("1", span=first.span),), span=first.span)
        return [_Raised(minus_one), _Raised(mark=_mark(last))]
    is_bold = isinstance(base, Name) and base.is_bold  # as in w^{{l-1}T}
    if power[-1].kind in (PieceKind.ATOM, PieceKind.COMMAND) and (is_bold or all(map(_is_numeric, power))):
        return [_Raised(parse(power, first.span)), _Raised(mark=_mark(last))]
    return None


def _mark(piece: Piece) -> str:
    """How `piece` spells a transpose, or ""."""
    if piece.kind is PieceKind.PRIME:
        return piece.text
    if not isinstance(piece.node, Name):
        return ""
    if piece.node.font in ("rm", "sf") and piece.text in ("T", "t"):
        return r"\top"
    return "T" if piece.text == "T" else ""


def _is_label(piece: Piece) -> bool:
    if piece.kind is PieceKind.GROUP and piece.text in ("(", "["):
        return len(piece.arguments[0]) == 1 or _is_step_label(piece.arguments[0])
    return piece[:2] == (PieceKind.INFIX, "*") or piece.node == Symbol(r"\dagger", span=piece.span)


def _is_step_label(inside: list[Piece]) -> bool:
    """Whether a bracket holds the like of `t+1`, which counts the steps of an iteration."""
    return len(inside) == 3 and inside[0].text in ("t", "k", "i", "l", r"\ell") and inside[2].text == "1"


def _is_numeric(piece: Piece) -> bool:
    if piece[:2] == (PieceKind.COMMAND, "frac"):
        return all(isinstance(each.node, Number) for argument in piece.arguments for each in argument)
    return isinstance(piece.node, Number) or piece.text in ("-", "/")
