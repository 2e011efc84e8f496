"""Mathematics as MathML Core, which browsers typeset by themselves."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import pairwise

from stepcheck.reading.latex.symbols import ACCENTS, Glyph
from stepcheck.text import printable
from stepcheck.writing.mathematics import tree
from stepcheck.writing.mathematics.breaking import HalfFence, Unbroken, pieces, width
from stepcheck.writing.mathematics.tree import Part, Parts, kind, parse
from stepcheck.writing.mathematics.unicode import in_font

_SHORT = 16.0
_PHONE = 18.0
"""In ems, the widest that a phone can shrink to fit and still be read."""
_ALWAYS_FITS = 9.0
_STACKING = ("∑", "∏", "max", "min", "lim")
_THIN = '<mspace width="0.17em"></mspace>'
_SPACES = {"\u2009": 0.17, " ": 0.3, "\u2003": 1, "\u2003\u2003": 2}


@lru_cache(maxsize=8192)
def to_mathml(latex: str, display: bool = False) -> str:
    """A browser never breaks a <math> element, so a long formula is several, cut where it binds least.

    If a part is still too wide for a phone, a second setting follows, and the style sheet shows one of them.
    """
    parts = parse(latex)
    roomy = list(_stretches(pieces(parts) if width(parts) > _SHORT else [Unbroken(0, list(parts))]))
    if max(map(_ems, roomy)) <= _PHONE or (narrow := list(_stretches(pieces(parts, _SHORT)))) == roomy:
        return _elements(roomy, display)
    first, second = _elements(roomy, display), _elements(narrow, display)
    return f'<span class="roomy">{first}</span><span class="narrow">{second}</span>'


def _elements(stretches: Sequence[list[Part | HalfFence]], display: bool) -> str:
    """A wide one states its width, so that the style sheet can shrink it to fit."""
    elements = []
    before: Part | None = None
    for items in stretches:
        style = ' displaystyle="true"' * display
        if (ems := _ems(items)) > _ALWAYS_FITS:
            style += f' style="--ems: {ems:.0f}"'
        elements.append(f"<math{style}>{_row(items, before=before)}</math>")
        before = tree.Group(()) if not items or isinstance(items[-1], HalfFence) else items[-1]
    return "<wbr>".join(elements)


def _ems(items: Sequence[Part | HalfFence]) -> float:
    parts = tuple(item for item in items if not isinstance(item, HalfFence))
    return width(parts) + 0.7 * (len(items) - len(parts))


def _stretches(run: Sequence[Unbroken]) -> Iterator[list[Part | HalfFence]]:
    items = [item for piece in run for item in piece.parts]
    if len(run) == 1 or _ems(items) <= _SHORT:
        yield items
        return
    least = min(piece.cost for piece in run[1:])
    starts = [place for place, piece in enumerate(run) if place == 0 or piece.cost == least]
    for start, end in pairwise([*starts, len(run)]):
        yield from _stretches(run[start:end])


def _row(
    items: Sequence[Part | HalfFence], font: str = "", tight: bool = False, before: Part | None = None
) -> str:
    """`tight` is for scripts, where operators take no space."""
    written: list[str] = []
    for item in items:
        if isinstance(item, HalfFence):
            written.append(_bracket(item))
            before = None if item.opens else tree.Group(())
            continue
        element = _element(item, font, tight)
        if tree.is_infix(item, before) and not tight:
            ems = 0.55 if tree.is_arrow(item) else 0.28 if kind(item) == "relation" else 0.22
            gap = f'<mspace width="{ems}em"></mspace>'
            element = gap + element + gap
        elif before is not None and _are_spaced(before, item) and not tight:
            element = _THIN + element
        written.append(element)
        before = item
    return f"<mrow>{''.join(written)}</mrow>"


def _are_spaced(before: Part, part: Part) -> bool:
    if kind(before) == "function":
        return not tree.opens_bracket(part)
    if kind(part) in ("function", "large"):
        return kind(before) not in ("open", "binary", "relation")
    return kind(before) in ("comma", "large")


def _element(part: Part, font: str, tight: bool) -> str:
    def row(parts: Parts) -> str:
        return _row(parts, font, tight)

    match part:
        case Glyph():
            return _symbol(part, font)
        case tree.Words(text, role):
            return f'<mtext class="{role}">{escape(printable(text)).replace(" ", "&nbsp;")}</mtext>'
        case tree.Group(body):
            return row(body)
        case tree.Styled(r"\underline" | r"\overline" | r"\bar" as command, body):
            return f'<mrow class="{command[1:]}">{row(body)}</mrow>'
        case tree.Styled(command, body) if command in ACCENTS:
            accent = _operator(ACCENTS[command][1], 'stretchy="false"')
            return f'<mover accent="true">{row(body)}{accent}</mover>'
        case tree.Styled(command, body):
            return _row(body, command, tight)
        case tree.Fraction(top, bottom, small):
            return f"<mfrac{' displaystyle=false' * small}>{row(top)}{row(bottom)}</mfrac>"
        case tree.Root(body, degree):
            return f"<mroot>{row(body)}{row(degree)}</mroot>" if degree else f"<msqrt>{row(body)}</msqrt>"
        case tree.Scripted(base, below, above):
            stacks = kind(base) == "relation" or (isinstance(base, Glyph) and base.character in _STACKING)
            return _scripted(_element(base, font, tight), below, above, stacks)
        case tree.Fenced(opening, body, closing):
            left, right = (_operator(s.character, 'stretchy="true"') if s else "" for s in (opening, closing))
            return f"<mrow>{left}{row(body)}{right}</mrow>"
        case tree.Grid(rows, flush_left):
            cells = ("".join(f"<mtd>{row(cell)}</mtd>" for cell in cells) for cells in rows)
            return f"<mtable{' class=left' * flush_left}>{''.join(f'<mtr>{c}</mtr>' for c in cells)}</mtable>"


def _symbol(symbol: Glyph, font: str) -> str:
    text = "".join(in_font(letter, font) for letter in symbol.character) if font else symbol.character
    match symbol.kind:
        case "space":
            return f'<mspace width="{_SPACES[symbol.character]}em"></mspace>'
        case "digit":
            return f"<mn>{text}</mn>"
        case "letter" if font != r"\mathrm":
            return f"<mi>{text}</mi>"
        case "function" if text in ("max", "min", "lim"):
            return _operator(text, 'movablelimits="true"')
        case "letter" | "function" | "other" if symbol != tree.PRIME:
            return f'<mi mathvariant="normal">{escape(text)}</mi>'
    return _operator(text, 'stretchy="false"')


def _operator(text: str, attributes: str) -> str:
    return f'<mo lspace="0" rspace="0" {attributes}>{escape(text)}</mo>'


def _scripted(base: str, below: Parts, above: Parts, stacks: bool = False) -> str:
    names = ("munder", "mover", "munderover") if stacks else ("msub", "msup", "msubsup")
    scripts = [_row(script, tight=True) for script in (below, above) if script]
    if not scripts:
        return base
    tag = names[2 if below and above else bool(above)]
    return f"<{tag}>{base}{''.join(scripts)}</{tag}>"


def _bracket(bracket: HalfFence) -> str:
    size = "2.4em" if bracket.tall else "1.2em"
    sized = f'stretchy="true" symmetric="true" minsize="{size}" maxsize="{size}"'
    sign = _operator(bracket.symbol.character if bracket.symbol else "", sized)
    return _scripted(f"<mrow>{sign}<mspace></mspace></mrow>", bracket.below, bracket.above)
