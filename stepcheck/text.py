"""Text for people: plain words, with mathematics in $...$.

>>> sentence(f"{counted(3, 'name')}: {listed(list(map(inline, 'abc')))}")
'3 names: $a$, $b$ and $c$.'
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from itertools import pairwise
from typing import TypeAlias

Text: TypeAlias = str
"""Pass names, paths and other text that holds no mathematics through `plain`."""
Latex: TypeAlias = str
"""Without dollars."""

_MATHEMATICS = re.compile(r"\\\$|\$((?:\\.|[^$\\])+)\$", re.DOTALL)


def plain(text: object) -> Text:
    """Text in which a dollar is only a dollar."""
    return str(text).replace("$", r"\$")


def inline(latex: object) -> Text:
    """A formula, or a term, within text."""
    return f"${latex}$"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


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


def listed(items: Sequence[str], last: str = " and ", most: int = 0) -> str:
    """As in "a, b and c". A list of more than `most` items is cut to that many, as in "a, b and 5 more"."""
    if 0 < most < len(items):
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return last.join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing if no name is close."""
    return "".join(f" Did you mean {close!r}?" for close in get_close_matches(word, list(known), n=1))


def folded(name: str) -> str:
    """The key under which typed names are compared: case, spacing and Unicode form do not count."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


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
