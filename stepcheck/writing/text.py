"""Plain text with mathematics in $...$, and text with nothing in it that a terminal would obey."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import pairwise

_MATHEMATICS = re.compile(r"\\\$|\$((?:\\.|[^$\\])+)\$", re.DOTALL)


def convert(text: str, words: Callable[[str], str], mathematics: Callable[[str], str]) -> str:
    r"""`text` with its words and its formulas each written their own way. `\$` is a dollar."""
    formulas = [found for found in _MATHEMATICS.finditer(text) if found[1]]
    edges = [0, *(edge for found in formulas for edge in found.span()), len(text)]
    return "".join(
        mathematics(text[start + 1 : end - 1]) if place % 2 else words(text[start:end].replace(r"\$", "$"))
        for place, (start, end) in enumerate(pairwise(edges))
    )


def sentence(text: str) -> str:
    """With a capital and a full stop."""
    start = text[:1].upper() if text[:1].isascii() else text[:1]
    return start + text[1:] + "." * (bool(text) and text[-1] not in ".?!")


def listed(items: Sequence[str], last: str = " and ") -> str:
    """As in "a, b and c"."""
    return last.join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def printable(text: str) -> str:
    """With a space for each white space, and � for each control, direction mark or other invisible."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c in "\t\n\r" or _is_space(c) else "�" for c in text)


def _is_space(character: str) -> bool:
    return unicodedata.category(character) == "Zs"


def columns(text: str) -> int:
    """How many columns of a terminal it fills."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
