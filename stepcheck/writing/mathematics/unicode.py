"""Mathematics on one line of a terminal, as in x′Σ⁻¹(μ⁽¹⁾ − μ⁽²⁾)."""

import re
import unicodedata
from functools import lru_cache

from stepcheck.reading.latex.symbols import ACCENTS, FONTS, Glyph
from stepcheck.writing.mathematics import tree
from stepcheck.writing.mathematics.tree import Part, Parts, kind, parse

_RAISED = dict(zip("0123456789+−=()inkjTp′∗⊤⊺†", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿᵏʲᵀᵖ′*ᵀᵀ†", strict=True))
_LOWERED = dict(zip("0123456789+−=()aeijklmnprstx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢⱼₖₗₘₙₚᵣₛₜₓ", strict=True))
_VULGAR = {"1/2": "½", "1/3": "⅓", "1/4": "¼", "3/4": "¾"}
_COMMON = str.maketrans({"⋅": "·", "∼": "~", "\u2009": " ", "\u2003": " ", "∣": "|"})


@lru_cache(maxsize=8192)
def to_unicode(latex: str) -> str:
    return re.sub(r" {2,}", " ", _line(parse(latex)).translate(_COMMON)).strip()


def in_font(character: str, command: str) -> str:
    """A letter or digit in one of Unicode's mathematical alphabets, where it has one."""
    name = re.sub(r"^(?:LATIN|GREEK) | LETTER", "", unicodedata.name(character, ""))
    font = "BOLD" if character.isdigit() and command == r"\boldsymbol" else FONTS[command]
    for candidate in (f"MATHEMATICAL {font} {name}", f"{font} {name}"):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return character


def _line(parts: Parts) -> str:
    text = ""
    for before, part, after in zip((None, *parts), parts, (*parts[1:], None), strict=False):
        word = _word(part)
        if isinstance(part, tree.Root) and _is_operand(after) and not word.endswith(")"):
            word = word.replace("√", "√(", 1) + ")"
        if word[:1].isnumeric() and text[-1:].isdecimal():
            word = "·" + word
        if isinstance(part, tree.Fraction) and "/" in word and (_is_operand(after) or _binds(before)):
            word = f"({word})"
        if tree.is_infix(part, before):
            word = f" {word} "
        elif kind(part) in ("function", "large"):
            is_tight = kind(part) == "function" and after is not None and tree.opens_bracket(after)
            word = " " * _ends_operand(before) + word + " " * (not is_tight)
        elif kind(part) == "comma" or (_is_operand(after) and re.search(r"[_^](?:\w+|\(.*\))$", word)):
            word += " "
        text += word
    return text


def _is_operand(part: Part | None) -> bool:
    return part is not None and kind(part) not in ("binary", "relation", "close", "comma", "space")


def _ends_operand(part: Part | None) -> bool:
    return part is not None and kind(part) in ("letter", "digit", "other", "close")


def _binds(part: Part | None) -> bool:
    """Whether it would seem to take only the numerator of a fraction that follows it."""
    return _ends_operand(part) or (part is not None and kind(part) == "function")


def _word(part: Part) -> str:
    match part:
        case Glyph():
            return part.character
        case tree.Words(text):
            return text
        case tree.Group(body):
            return _line(body)
        case tree.Styled(command, body):
            return _styled(command, _line(body))
        case tree.Fraction(top, bottom):
            quotient = f"{_unit(top, product_is_one=True)}/{_unit(bottom)}"
            return _VULGAR.get(quotient, quotient)
        case tree.Root(body, degree):
            return _script(degree, _RAISED, "^") + "√" + _unit(body)
        case tree.Scripted(base, below, above):
            whole = f"({_word(base)})" if isinstance(base, tree.Fraction | tree.Root) else _word(base)
            return whole + _script(below, _LOWERED, "_") + _script(above, _RAISED, "^")
        case tree.Fenced(opening, (tree.Grid(rows, False),), _) if opening and opening.character == "(":
            return f"[{_word(tree.Grid(rows, False))}]"
        case tree.Fenced(opening, body, closing):
            return (
                (opening.character if opening else "") + _line(body) + (closing.character if closing else "")
            )
        case tree.Grid(rows, flush_left):
            return "; ".join((" " if flush_left else ", ").join(map(_line, row)) for row in rows)


def _styled(command: str, text: str) -> str:
    letters = sum(letter.isalpha() and unicodedata.category(letter) != "Lm" for letter in text)
    if command in ACCENTS and letters > 1:
        return f"{command[1:].removeprefix('wide').replace('overline', 'bar')}({text})"
    if command in ACCENTS:
        return text[:1] + ACCENTS[command][0] + text[1:]
    if command == r"\mathbb":
        return "".join(in_font(letter, command) if letter in "CNQRZ" else letter for letter in text)
    return "𝟏" if text == "1" else text


def _unit(parts: Parts, product_is_one: bool = False) -> str:
    """The parts as one operand: in brackets, unless they are plainly one thing."""
    depth, outer = 0, []
    for part in parts:
        depth -= kind(part) == "close"
        if not depth:
            outer.append(part)
        depth += kind(part) == "open"
    factors = [part for part in outer if kind(part) != "close" and getattr(part, "character", "") != "∂"]
    is_loose = any(kind(p) in ("binary", "relation", "large") or isinstance(p, tree.Fraction) for p in outer)
    text = _line(parts).strip()
    return f"({text})" if is_loose or (len(factors) > 1 and not product_is_one) else text


def _script(parts: Parts, small: dict[str, str], sign: str) -> str:
    text = _line(parts).replace(" ", "")
    if all(letter in small for letter in text):
        return "".join(small[letter] for letter in text)
    label = text.rstrip("′")
    is_one = (
        len(label) == 1 or (label.isalpha() and sign == "_") or re.fullmatch(r"\([^()]*\)|\w[₀-₉]\*?", label)
    )
    return sign + (label if is_one else f"({label})") + text[len(label) :]
