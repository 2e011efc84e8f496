"""Any string as a tree of typeset parts. It never fails: what is not on the allow-list becomes `Words`.

This is only about looks. What a formula means is the business of `stepcheck.reading`.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

from stepcheck.reading.latex.symbols import ACCENTS, DELIMITERS, FONTS, SYMBOLS, Glyph
from stepcheck.reading.latex.tokens import TOKEN

MAX_LENGTH = 6000
MAX_DEPTH = 40


@dataclass(frozen=True)
class Words:
    text: str
    role: Literal["text", "function", "source"] = "text"


@dataclass(frozen=True)
class Group:
    body: Parts


@dataclass(frozen=True)
class Styled:
    """A body in a font, or under an accent."""

    command: str
    body: Parts


@dataclass(frozen=True)
class Fraction:
    top: Parts
    bottom: Parts
    small: bool


@dataclass(frozen=True)
class Root:
    body: Parts
    degree: Parts


@dataclass(frozen=True)
class Scripted:
    base: Part
    below: Parts
    above: Parts


@dataclass(frozen=True)
class Fenced:
    """Between brackets that grow with it. None is an invisible one."""

    opening: Glyph | None
    body: Parts
    closing: Glyph | None


@dataclass(frozen=True)
class Grid:
    rows: tuple[tuple[Parts, ...], ...]
    flush_left: bool


Part: TypeAlias = Glyph | Words | Group | Styled | Fraction | Root | Scripted | Fenced | Grid
Parts: TypeAlias = tuple[Part, ...]

PRIME = SYMBOLS[r"\prime"]
_IGNORED = re.compile(r"\s+|\\(?:!|[bB]igg?[lrm]?|middle|(?:display|text)style|(?:no)?limits|nonumber|notag)")
_WORDS = (r"\text", r"\textrm", r"\textit", r"\textbf", r"\mbox", r"\operatorname")
_FONT_ALIASES = {r"\bm": r"\boldsymbol", r"\pmb": r"\boldsymbol", r"\mathscr": r"\mathcal"}
_GRID_FENCES = {"pmatrix": "()", "bmatrix": "[]", "vmatrix": "||", "cases": (r"\{", "")}
_CELL_ENDS = ("&", r"\\", r"\end")


class _TooDeep(Exception):
    pass


@lru_cache(maxsize=8192)
def parse(latex: str) -> Parts:
    if len(latex) <= MAX_LENGTH:
        try:
            return _Parser(latex).parts(())
        except _TooDeep:
            pass
    return (as_source(latex),)


def as_source(latex: str) -> Words:
    """The start of a formula that is too large to typeset."""
    return Words(latex[:50] + "…" if len(latex) > 50 else latex, "source")


class _Parser:
    def __init__(self, latex: str) -> None:
        self.pending = TOKEN.findall(latex.replace(":=", "≔"))[::-1]
        self.depth = 0

    def peek(self) -> str:
        while self.pending and _IGNORED.fullmatch(self.pending[-1]):
            self.pending.pop()
        token = self.pending[-1] if self.pending else ""
        return r"\end" if token.startswith(r"\end") and token.endswith("}") else token

    def take(self) -> str:
        return self.pending.pop() if self.peek() else ""

    def parts(self, ends: tuple[str, ...]) -> Parts:
        found: list[Part] = []
        while (token := self.peek()) and token not in ends:
            if token in ("&", r"\\"):
                self.take()
            else:
                found.append(self.scripted())
        return tuple(found)

    def until(self, end: str) -> Parts:
        found = self.parts((end,))
        self.take()
        return found

    def scripted(self) -> Part:
        base = Group(()) if self.peek() in ("^", "_", "'") else self.number() or self.part()
        below: Parts = ()
        above: Parts = ()
        while self.peek() in ("^", "_", "'"):
            match self.take():
                case "_":
                    below += self.argument()
                case "^":
                    above += self.argument()
                case _:
                    above += (PRIME,)
        if base == Group(()) and above and set(above) == {PRIME} and not below:
            return Group(above) if len(above) > 1 else PRIME
        return Scripted(base, below, above) if below or above else base

    def number(self) -> Glyph | None:
        digits = ""
        while self.pending and self.pending[-1] in ("0123456789." if digits else "0123456789"):
            digits += self.pending.pop()
        return Glyph(digits, digits, "digit") if digits else None

    def argument(self) -> Parts:
        if self.peek() in ("", "}"):
            return ()
        part = self.part()
        return part.body if isinstance(part, Group) else (part,)

    def part(self) -> Part:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise _TooDeep
        part = self.command(self.take())
        self.depth -= 1
        return part

    def command(self, token: str) -> Part:
        token = _FONT_ALIASES.get(token, token)
        if token in SYMBOLS:
            return SYMBOLS[token]
        if token == "{":
            return Group(self.until("}"))
        if token in ACCENTS or token in FONTS:
            return Styled(token, self.argument())
        if token in (r"\frac", r"\dfrac", r"\tfrac"):
            return Fraction(self.argument(), self.argument(), small=token == r"\tfrac")
        if token == r"\sqrt":
            degree = self.until("]") if self.peek() == "[" and self.take() else ()
            return Root(self.argument(), degree)
        if token in _WORDS:
            return Words(self.words(), "function" if token == r"\operatorname" else "text")
        if token in (r"\overset", r"\stackrel", r"\underset"):
            script, base = self.argument(), self.argument()
            scripts = (script, ()) if token == r"\underset" else ((), script)
            return Scripted(base[0] if len(base) == 1 else Group(base), *scripts)
        if token == r"\left":
            return Fenced(self.delimiter(), self.until(r"\right"), self.delimiter())
        if token.startswith(r"\begin") and token.endswith("}"):
            return self.grid(token[token.index("{") + 1 : -1])
        if token[1:].isalpha() and self.pending[-1:] == ["{"]:
            return Group((Words(token, "source"), SYMBOLS[r"\{"], *self.argument(), SYMBOLS[r"\}"]))
        return Words(token, "source" if token.isascii() else "text")

    def delimiter(self) -> Glyph | None:
        symbol = SYMBOLS.get(self.peek())
        if symbol and symbol.character in DELIMITERS | {"."}:
            self.take()
        return symbol if symbol and symbol.character in DELIMITERS else None

    def words(self) -> str:
        if self.peek() == "*":
            self.take()
        if self.peek() != "{":
            return self.take()
        self.take()
        text, depth = "", 1
        while self.pending:
            token = self.pending.pop()
            depth += (token == "{") - (token == "}")
            if not depth:
                break
            if token not in ("{", "}", "$"):
                text += (
                    SYMBOLS[token].character
                    if token.startswith("\\") and token in SYMBOLS
                    else token.replace("≔", ":=")
                )
        return text

    def grid(self, environment: str) -> Part:
        if environment == "array":
            self.words()
        rows: list[list[Parts]] = [[self.parts(_CELL_ENDS)]]
        while (token := self.take()) in ("&", r"\\"):
            if token != "&":
                rows.append([])
            rows[-1].append(self.parts(_CELL_ENDS))
        grid = Grid(tuple(map(tuple, rows)), flush_left=not environment.endswith("matrix"))
        if environment not in _GRID_FENCES:
            return grid
        opening, closing = map(SYMBOLS.get, _GRID_FENCES[environment])
        return Fenced(opening, (grid,), closing)


def kind(part: Part) -> str:
    """How it is spaced: as its symbol is, as a function's name, or like any other."""
    match part:
        case Glyph():
            return part.kind
        case Scripted(base):
            return kind(base)
        case Words(role="function"):
            return "function"
    return "other"


def is_infix(part: Part, before: Part | None) -> bool:
    """Whether it stands between two operands, as the sign in a - b does and that in (-b) does not."""
    if kind(part) == "binary":
        return before is not None and kind(before) in ("letter", "digit", "other", "close", "space")
    return kind(part) == "relation"


def is_arrow(part: Part) -> bool:
    """Whether it joins two statements, and so takes more room than a relation within them."""
    return isinstance(part, Glyph) and part.character in ("⇒", "⇐", "⇔")


def opens_bracket(part: Part) -> bool:
    match part:
        case Scripted(base):
            return opens_bracket(base)
        case Fenced(opening):
            return opening is not None and opening.character in "([{"
    return isinstance(part, Glyph) and part.character in ("(", "[", "{")
