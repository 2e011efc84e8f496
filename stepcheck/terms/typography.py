"""Pieces of LaTeX that know how tightly they bind, and the brackets and scripts that join them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from stepcheck.terms.node import Node


class Level(IntEnum):
    SUM = 0
    SIGNED = 1
    OPEN = 2
    """It ends in an operator that reaches to the right, such as a sum or log x."""
    PRODUCT = 3
    POWER = 4
    """A factor that cannot take a script as it stands: a power, a fraction or tr(A)."""
    ATOM = 5


class Printed(NamedTuple):
    text: str
    level: Level = Level.ATOM


_TALL = re.compile(r"\\(?:frac|sum|prod|int|begin|left)(?![a-zA-Z])")
_LABEL = re.compile(r"\^\{(\([^{}]*\))\}(?=(?:_\{[^{}]*\}|_\w)?$)")
_GREEK = (
    "alpha|beta|zeta|eta|iota|mu|nu|tau|chi|ell|(?:var)?(?:epsilon|kappa|rho)|var(?:theta|pi|sigma|phi)"
    "|[Gg]amma|[Dd]elta|[Tt]heta|[Ll]amb?da|[Xx]i|[Pp][hs]?i|[Ss]igma|[Uu]psilon|[Oo]mega"
)
_ACCENTED = re.compile(rf"([A-Za-z]|{_GREEK})(hat|bar|tilde|check|dot|ddot|vec)")
_SLOT = re.compile(r"#(\d)")


def bracketed(printed: Printed, needed: Level) -> str:
    return printed.text if printed.level >= needed else enclosed(printed.text)


def at_least(level: Level, node: Node) -> str:
    """The node's LaTeX, in brackets if it binds less tightly."""
    return bracketed(node.printed, level)


def listed(nodes: Iterable[Node]) -> str:
    return ", ".join(map(str, nodes))


def enclosed(text: str, opening: str = "", closing: str = "") -> str:
    """In brackets as tall as the text. Unless they are given, they are square around round ones."""
    outer = _outside_braces(text)
    if not opening:
        opening, closing = "[]" if re.search(r"(?:^|[\s-]|\\left)\(", outer) and "[" not in outer else "()"
    if _TALL.search(outer):
        return rf"\left{opening}{text}\right{closing}"
    return f"{opening}{text}{closing}"


def call(function: str, arguments: str) -> Printed:
    return Printed(function + enclosed(arguments), Level.POWER)


def called(function: str) -> Callable[[Node], Printed]:
    """The `latex` method of an operator that prints as f(x, y)."""
    return lambda node: call(function, listed(node.children))


def raised(base: Printed, script: str) -> Printed:
    """With a superscript. A prime joins a label such as (1); any other two are kept apart by brackets."""
    is_prime = script == r"\prime"
    if base.level is Level.ATOM and is_prime and _LABEL.search(base.text):
        return Printed(_LABEL.sub(r"^{\1\\prime}", base.text), Level.POWER)
    is_taken = base.level < Level.ATOM or re.search(r"['^]", _last_scripts(base.text))
    text = enclosed(base.text) if is_taken else base.text
    return Printed(f"{text}'" if is_prime else f"{text}^{{{script}}}", Level.POWER)


def subscripted(base: str, *indices: str) -> str:
    if not indices:
        return base
    script = (" " if all(map(_is_one_letter, indices)) else ",").join(indices)
    return f"{{{base}}}_{{{script}}}" if "_" in _last_scripts(base) else f"{base}_{{{script}}}"


@lru_cache(maxsize=4096)
def name(letters: str) -> Printed:
    """A name. A word such as `Sigma` or `RSS`, as a SymPy symbol may be called, is made one symbol."""
    return Printed(re.sub(r"^[A-Za-z]{2,}", lambda word: _symbol(word[0]), letters))


def _symbol(word: str) -> str:
    if accented := _ACCENTED.fullmatch(word):
        return rf"\{accented[2]}{{{name(accented[1]).text}}}"
    return rf"\{word}".replace("amda", "ambda") if re.fullmatch(_GREEK, word) else rf"\mathrm{{{word}}}"


def filled(template: str, arguments: Sequence[Printed]) -> tuple[Printed, list[str]]:
    """A name with arguments in place of its `#1`, `#2`, and the arguments for which it has no place."""
    is_infix = template.startswith("#")
    texts = [bracketed(argument, Level.POWER if is_infix else Level.SUM) for argument in arguments]
    slots = {int(number) for number in _SLOT.findall(template)}
    template = re.sub(r"([_^])(#\d)", r"\1{\2}", template)
    template = re.sub(r"(\\[a-zA-Z]+)(?=#)", r"\1 ", template)
    template = re.sub(r"(#\d) ?(?=#)", r"\1 " if all(map(_is_one_letter, texts)) else r"\1,", template)
    places = dict(enumerate(texts, start=1))
    text = _SLOT.sub(lambda slot: places.get(int(slot[1]), r"{\cdot}"), name(template).text)
    rest = [argument for number, argument in places.items() if number not in slots]
    # The name of P(y = 1 | x) has a bracket that already shows y.
    if template.endswith(")") and all(_is_part(argument, template) for argument in rest):
        rest = []
    return Printed(text, Level.SUM if is_infix else Level.ATOM), rest


def _is_part(part: str, whole: str) -> bool:
    def tokens(text: str) -> str:
        return " ".join(["", *re.findall(r"\\[a-zA-Z]+|[^\s{}]", text), ""])

    return tokens(part) in tokens(whole[whole.find("(") :])


def _is_one_letter(text: str) -> bool:
    return re.fullmatch(r"\w|\\[a-zA-Z]+", text) is not None


def _last_scripts(text: str) -> str:
    """The script marks and primes on the last symbol."""
    outer = _outside_braces(text)
    return re.sub(r"^.*(?:[)\]]|\\r[vV]ert)", "", outer)


def _outside_braces(text: str) -> str:
    depth = 0
    kept = []
    for piece in re.split(r"(?<!\\)([{}])", text):
        depth += (piece == "{") - (piece == "}")
        if depth == 0:
            kept.append(piece)
    return "".join(kept)
