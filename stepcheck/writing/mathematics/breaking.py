"""Where a long formula may be broken. TeX and the browser, which know the widths, choose among the places."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from stepcheck.reading.latex.symbols import Glyph
from stepcheck.writing.mathematics import tree
from stepcheck.writing.mathematics.tree import Part, Parts, kind, parse

WIDEST_UNBROKEN = 22.0
"""In ems: about half a line."""
_WIDEST_FRACTION = 42.0
_WIDTHS = {"binary": 1.2, "relation": 1.35, "open": 0.4, "close": 0.4, "comma": 0.45, "large": 1.6}
_OVER = Glyph("{/}", "/", "other")
"""The slash of a fraction that has been taken apart."""
_CLAUSE, _RELATION, _SUM, _PRODUCT = 1, 3, 4, 14


@dataclass(frozen=True)
class HalfFence:
    """Half of a `Fenced` that has been taken apart, with its scripts."""

    symbol: Glyph | None
    opens: bool
    tall: bool
    below: Parts = ()
    above: Parts = ()


class Unbroken(NamedTuple):
    cost: int
    """How bad a break before it is: least before a relation, then a sum, and more inside brackets."""
    parts: list[Part | HalfFence]


def width(parts: Parts) -> float:
    """A rough width in ems."""
    is_signed = bool(parts) and kind(parts[0]) == "binary"
    return sum(map(_width, parts)) - 0.4 * is_signed


def is_short_side(latex: str) -> bool:
    """Whether a chain's left side leaves room for the right sides beside it."""
    return width(parse(latex)) <= 8


def _width(part: Part) -> float:
    match part:
        case Glyph(_, character, "digit"):
            return 0.51 * len(character) - 0.22 * character.count(".")
        case Glyph(_, character, symbol_kind):
            return _WIDTHS.get(symbol_kind, (0.8 if character.isupper() else 0.53) * len(character))
        case tree.Words(text):
            return 0.53 * len(text)
        case tree.Group(body) | tree.Styled(_, body):
            return width(body)
        case tree.Fraction(top, bottom):
            return max(width(top), width(bottom)) + 0.3
        case tree.Root(body) | tree.Fenced(_, body):
            return width(body) + 1.3
        case tree.Scripted(base, below, above):
            return _width(base) + 0.65 * max(width(below), width(above))
        case tree.Grid(rows):
            return max(map(len, rows)) * (1 + max(width(cell) for row in rows for cell in row))


def pieces(parts: Parts, room: float = _WIDEST_FRACTION) -> list[Unbroken]:
    """`room` is the width of a line, in ems."""
    found = [Unbroken(0, [])]
    depth = 0
    before: Part | None = None
    for item in _opened(parts, room):
        part = _stand_in(item) if isinstance(item, HalfFence) else item
        if before is not None and (cost := _cost(before, part)):
            found.append(Unbroken(cost + 2 * min(depth, 4), []))
        found[-1].parts.append(item)
        depth = max(0, depth + (kind(part) == "open") - (kind(part) == "close"))
        before = part
    return found


def _cost(before: Part, part: Part) -> int | None:
    if kind(before) in ("open", "relation", "binary", "large", "function"):
        return None
    if tree.is_arrow(part):
        return _CLAUSE
    if tree.is_infix(part, before):
        return _RELATION if kind(part) == "relation" else _SUM
    if kind(part) in ("close", "comma", "space"):
        return None
    if isinstance(part, tree.Words) and part.role == "text":
        return _CLAUSE + 1
    if kind(before) == "comma" or before == _OVER or isinstance(before, tree.Words):
        return _SUM
    return _PRODUCT + 2 * (kind(before) != "close")


def _stand_in(bracket: HalfFence) -> Glyph:
    return Glyph("", "", "open" if bracket.opens else "close")


def _opened(parts: Parts, room: float) -> Iterator[Part | HalfFence]:
    """The parts, with wide brackets taken apart and a fraction that no line could hold set with a slash."""
    for part in parts:
        match part:
            case _ if _width(part) <= min(WIDEST_UNBROKEN, room):
                yield part
            case tree.Fenced(_, (tree.Grid(),), _):
                yield part
            case tree.Fenced(opening, body, closing):
                yield from _between(opening, body, closing, room)
            case tree.Scripted(tree.Fenced(opening, body, closing), below, above):
                *inside, last = _between(opening, body, closing, room)
                yield from inside
                yield replace(last, below=below, above=above) if isinstance(last, HalfFence) else last
            case tree.Group(body):
                yield from _opened(body, room)
            case tree.Fraction(top, bottom) if _width(part) > room:
                left, right = Glyph(r"\{", "{", "open"), Glyph(r"\}", "}", "close")
                yield from (
                    top if len(top) == 1 and isinstance(top[0], Glyph) else _between(left, top, right, room)
                )
                yield _OVER
                yield from _between(left, bottom, right, room)
            case tree.Words(text, "text"):
                yield from (tree.Words(text[start : start + 30]) for start in range(0, len(text), 30))
            case _:
                yield part


def _between(
    opening: Glyph | None, body: Parts, closing: Glyph | None, room: float
) -> Iterator[Part | HalfFence]:
    tall = any(map(_is_tall, body))
    yield HalfFence(opening, True, tall)
    yield from _opened(body, room)
    yield HalfFence(closing, False, tall)


def _is_tall(part: Part) -> bool:
    match part:
        case tree.Scripted(base):
            return _is_tall(base)
        case tree.Fraction():
            return not part.small
    return isinstance(part, tree.Fenced | tree.Grid) or kind(part) == "large"
