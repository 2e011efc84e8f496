r"""Tokens: a command, a character or a run of white space, with its place. `\begin{name}` is one token."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from stepcheck.span import Span

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿᵀᵃᵇᶜᵈᵉʲᵏᵐᵖʳˢᵗˣʸᴺ"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"

TOKEN = re.compile(
    r"\\(?:begin|end)\s{0,9}\{[A-Za-z0-9@-]{1,40}\*?\}"
    r"|\\[A-Za-z@]+|\\.|\s+"
    r"|&(?:amp|lt|gt|nbsp);"
    rf"|[{SUPERSCRIPTS}]+|[{SUBSCRIPTS}]+"
    r"|.[\u0300-\u036f\u20d7]{0,4}",
    re.DOTALL,
)


UNREADABLE = r"\@unreadable"
"""Stands for a part of a macro that is beyond the expander."""
UNDEFINED = "is not known, and no preamble defines it"
COMPUTED = "this value is computed by code, which is not run"


class Token(NamedTuple):
    text: str
    span: Span


class Fault(Token):
    """Stands where something could not be read. Its text is the reason."""

    __slots__ = ()


def environment_name(text: str) -> str:
    r"""`align` for the token `\begin{align*}` or `\end{align*}`, and "" for any other token."""
    if text[-1] != "}" or not text.startswith((r"\begin", r"\end")):
        return ""
    return text[text.index("{") + 1 : -1].rstrip("*")


def is_command(text: str) -> bool:
    return len(text) > 1 and text[0] == "\\"


def plain_text(tokens: Iterable[Token]) -> str:
    """The characters of `tokens`, without commands and braces."""
    return "".join(_plain(token.text) for token in tokens)


def _plain(text: str) -> str:
    if text.isspace() or text in ("~", "\\ ", r"\,", r"\;", r"\:", r"\quad", r"\qquad", "\\\\"):
        return " "
    if text in (r"\%", r"\&", r"\_", r"\#", r"\$"):
        return text[1]
    return "" if is_command(text) or text in ("{", "}", "$") else text
