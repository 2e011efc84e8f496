"""Mathematics and text as LaTeX that pdflatex accepts and that can do nothing but be typeset."""

import re
import unicodedata
from functools import lru_cache

from stepcheck.reading.latex.symbols import ACCENTS, SYMBOLS, Glyph
from stepcheck.text import printable
from stepcheck.writing.mathematics import tree
from stepcheck.writing.mathematics.breaking import WIDEST_UNBROKEN, HalfFence, pieces, width
from stepcheck.writing.mathematics.tree import Part, Parts, parse
from stepcheck.writing.transliteration import romanised

_SHORT = 5.0
_WIDEST = 400.0
"""In ems. TeX stops at a box that is wider than 16,383 points."""

# Only glyphs of the Computer Modern fonts that every TeX has in outline.
_TEXT = {
    **{sign: "\\" + sign for sign in "#%&_"},
    **{sign: rf"\texttt{{\char{ord(sign)}}}" for sign in '\\^~"'},
    **{sign: rf"\ensuremath{{{sign}}}" for sign in "<>|"},
    **{sign: rf"\ensuremath{{\{sign}}}" for sign in "{}"},
    **dict(zip("‘’“”–—\u00a0`", ["`", "'", "``", "''", "--", "---", "~", "{`}"], strict=True)),
    **{
        letter: rf"{{\{command}}}"
        for letter, command in zip("ßæÆœŒøØłŁı…", "ss ae AE oe OE o O l L i dots".split(), strict=True)  # noqa: SIM905
    },
    "$": r"{\upshape\char36}",
    "§": r"\ensuremath{\mathsection}",
    "°": r"\ensuremath{^\circ}",
    "′": r"\ensuremath{'}",
    "√": r"\ensuremath{\surd}",
    "⁄": "/",
    "ℝ": r"\ensuremath{\mathbb{R}}",
}
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_TEXT_ACCENTS = dict(zip(_COMBINING, "`'^~=u.\"rHvc", strict=True))
_LETTER = re.compile(r".[\u0300-\u036f]*", re.DOTALL)


def escape_text(text: str) -> str:
    text = re.sub(r'"([^"]*)"', r"“\1”", printable(text))
    text = re.sub(r"(?<!\S)'(?=\w)", "‘", text)
    words = []
    for word in text.split(" "):
        glue = r"\allowbreak{}" if len(word) > 24 else ""
        words.append(glue.join(_letter(letter) for letter in _LETTER.findall(word.replace("--", "-\0-"))))
    return " ".join(words)


def escape_source(text: str) -> str:
    """Escape text for a typewriter font, which has all of ASCII."""
    return "".join(
        (letter if letter.isalnum() else "\\ " if letter == " " else rf"\symbol{{{ord(letter)}}}")
        if letter.isascii()
        else rf"\textrm{{{_letter(letter)}}}"
        for letter in _LETTER.findall(printable(text))
    )


def _letter(letter: str) -> str:
    """One character with its accents. One that the fonts lack is written in Latin letters."""
    if letter in _TEXT:
        return _TEXT[letter]
    if letter.isascii():
        return "{}" if letter == "\0" else letter
    if letter in SYMBOLS:
        return rf"\ensuremath{{{SYMBOLS[letter].tex}}}"
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if base in SYMBOLS and not base.isascii() and accents == ["\u0301"]:
        return rf"\ensuremath{{\acute{{{SYMBOLS[base].tex}}}}}"
    if accents and all(accent in _TEXT_ACCENTS for accent in accents):
        written = _letter(base)
        for accent in accents[:3]:
            written = rf"\{_TEXT_ACCENTS[accent]}{{{written}}}"
        return written
    if accents:
        return _letter(base)
    if (simpler := unicodedata.normalize("NFKC", letter)) != letter:
        written = "".join(map(_letter, simpler))
        place = re.match(r"<(super|sub)>", unicodedata.decomposition(letter))
        return rf"\text{place[1]}script{{{written}}}" if place else written
    return "".join(map(_letter, romanised(letter)))


def to_tex(latex: str) -> str:
    """Safe LaTeX for the formula, with no place to break it."""
    return _row(parse(latex))


@lru_cache(maxsize=8192)
def to_breakable_tex(latex: str) -> str:
    r"""Safe LaTeX with `\brk{cost}` where a line may end, and `\fit` round what may be too wide even so."""
    parts = parse(latex)
    if (whole := width(parts)) <= _SHORT:
        return _row(parts)
    written = []
    for cost, items in pieces(parts):
        text = " ".join(_bracket(item) if isinstance(item, HalfFence) else _fitted(item) for item in items)
        # Most places between factors are left out, to keep the source readable.
        written.append(rf"\brk{{{cost}}}{text}" if cost and (cost < 14 or whole > 12) else text)
    return " ".join(written)


def _fitted(part: Part) -> str:
    if (size := width((part,))) > _WIDEST:
        return _part(tree.as_source(_part(part)))
    return rf"\fit{{{_part(part)}}}" if size > WIDEST_UNBROKEN / 2 else _part(part)


def _bracket(bracket: HalfFence) -> str:
    size = (r"\bigg" if bracket.tall else r"\big") + ("l" if bracket.opens else "r")
    return size + _delimiter(bracket.symbol) + _scripts(bracket.below, bracket.above)


def _delimiter(symbol: Glyph | None) -> str:
    return symbol.tex if symbol else "."


def _row(parts: Parts) -> str:
    return " ".join(map(_part, parts))


def _part(part: Part) -> str:
    match part:
        case Glyph():
            return rf"\;{part.tex}\;" if tree.is_arrow(part) else part.tex
        case tree.Words(text, "source"):
            return rf"\text{{\ttfamily {escape_source(text)}}}"
        case tree.Words(text, "function") if text.isascii() and text.isalpha():
            return rf"\operatorname{{{text}}}"
        case tree.Words(text):
            return rf"\text{{{escape_text(text)}}}"
        case tree.Group(body):
            return f"{{{_row(body)}}}"
        case tree.Styled(command, body):
            return f"{command}{{{_row(body)}}}"
        case tree.Fraction(top, bottom, small):
            return rf"\{'t' * small}frac{{{_row(top)}}}{{{_row(bottom)}}}"
        case tree.Root(body, degree):
            return r"\sqrt" + (f"[{{{_row(degree)}}}]" if degree else "") + f"{{{_row(body)}}}"
        case tree.Scripted(Glyph(sign, _, "relation"), below, above):
            return rf"\mathrel{{\mathop{{{sign}}}\limits{_scripts(below, above)}}}"
        case tree.Scripted(base, below, above):
            # TeX would add the scripts to those under an accent, and stop at the double superscript.
            is_nested = (
                isinstance(base, tree.Styled) and base.command in ACCENTS and not _is_letter(base.body)
            )
            return (
                f"{{{{}}{_part(base)}}}" if is_nested or isinstance(base, tree.Scripted) else _part(base)
            ) + _scripts(below, above)
        case tree.Fenced(opening, body, closing):
            return rf"\left{_delimiter(opening)} {_row(body)} \right{_delimiter(closing)}"
        case tree.Grid(rows, flush_left):
            columns = ("l" if flush_left else "c") * max(map(len, rows))
            body_rows = r" \\[2pt] ".join(" & ".join(map(_row, row)) for row in rows)
            return rf"\begin{{array}}{{@{{}}{columns}@{{}}}} {body_rows} \end{{array}}"


def _is_letter(parts: Parts) -> bool:
    return len(parts) == 1 and isinstance(parts[0], Glyph)


def _scripts(below: Parts, above: Parts) -> str:
    lowered = f"_{{{_row(below)}}}" if below else ""
    return lowered + ("'" if above == (tree.PRIME,) else f"^{{{_row(above)}}}" if above else "")
