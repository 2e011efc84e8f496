"""Macros, and their expansion under a budget."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from stepcheck.reading.latex.source.stream import Stream, Unclosed
from stepcheck.reading.latex.syntax.tokens import TOKEN, Fault, Token
from stepcheck.span import Span

MAX_EXPANSION = 50_000
"""The tokens that one use of a macro may come to, with the macros that it uses in turn."""
EXPANSION_ALLOWANCE = 300_000
EXPANSION_PER_CHARACTER = 10
"""A whole document's macros may come to the allowance, and this many tokens for each of its characters."""

Body = tuple[str | int, ...]
"""Tokens, and the indices of parameters."""


@dataclass(frozen=True, slots=True)
class Parameter:
    kind: Literal["required", "optional", "star", "delimited"] = "required"
    default: Body = ()
    closer: str = ""


@dataclass(frozen=True, slots=True)
class Macro:
    body: Body
    parameters: tuple[Parameter, ...] = ()
    is_alias: bool = False  # `\let` to a built-in command, which keeps its meaning if it is redefined


Macros = Mapping[str, Macro]


class _BuiltIn(Token):
    """A token that is not to be expanded again."""

    __slots__ = ()


def body_of(latex: str) -> Body:
    return with_parameters(TOKEN.findall(latex))


def with_parameters(texts: list[str]) -> Body:
    """Turn `#1` into its index, and the `##` of an inner definition into `#`."""
    body: list[str | int] = []
    after_hash = False
    for text in texts:
        if after_hash and text in tuple("123456789"):
            body[-1] = int(text) - 1
        elif not (after_hash and text == "#"):
            body.append(text)
        after_hash = text == "#" and not after_hash
    return tuple(body)


def paired(opener: Body, closer: Body, inside: Body = (0,), count: int = 1) -> Macro:
    r"""Brackets around arguments, with mathtools' star or size: `\norm*{x}`, `\abs[\big]{x}`."""
    shifted = tuple(part + 2 if isinstance(part, int) else part for part in inside)
    parameters = (Parameter("star"), Parameter("optional"), *[Parameter()] * count)
    return Macro((r"\left", *opener, " ", *shifted, r"\right", *closer), parameters)


# The commands of common packages (physics, commath, braket) that mean the same wherever they are defined.
_USUAL: Macros = {
    r"\abs": paired(("|",), ("|",)),
    r"\norm": paired((r"\|",), (r"\|",)),
    r"\pqty": paired(("(",), (")",)),
    r"\bqty": paired(("[",), ("]",)),
    r"\Bqty": paired((r"\{",), (r"\}",)),
    r"\vqty": paired(("|",), ("|",)),
    r"\set": paired((r"\{",), (r"\}",)),
    r"\innerproduct": paired((r"\langle",), (r"\rangle",), (0, ",", 1), 2),
    r"\braket": paired((r"\langle",), (r"\rangle",)),
    r"\pmqty": Macro(body_of(r"\begin{pmatrix}#1\end{pmatrix}"), (Parameter(),)),
    r"\bmqty": Macro(body_of(r"\begin{bmatrix}#1\end{bmatrix}"), (Parameter(),)),
    r"\vmqty": Macro(body_of(r"\begin{vmatrix}#1\end{vmatrix}"), (Parameter(),)),
    r"\pmatrix": Macro(body_of(r"\begin{pmatrix}#1\end{pmatrix}"), (Parameter(),)),
    r"\eqalign": Macro(body_of(r"\begin{aligned}#1\end{aligned}"), (Parameter(),)),
    r"\qq": Macro(body_of(r"\quad\text{#1}\quad"), (Parameter(),)),
    r"\qand": Macro(body_of(r"\quad\text{and}\quad")),
    r"\vu": Macro(body_of(r"\hat{\mathbf{#1}}"), (Parameter(),)),
}


class Expander:
    """The macros in force, and what is left of the budget for expanding them."""

    def __init__(self, macros: Macros | None = None) -> None:
        self.defined: dict[str, Macro] = {}
        self._inherited = macros or {}
        self._left = EXPANSION_ALLOWANCE
        self._left_for_use = MAX_EXPANSION
        self._use = ""
        self._endless: set[str] = set()

    @property
    def macros(self) -> Macros:
        return {**self._inherited, **self.defined}

    def allow_for(self, text: str) -> None:
        self._left += EXPANSION_PER_CHARACTER * len(text)

    def meaning(self, name: str) -> Macro | None:
        return self.defined.get(name) or self._inherited.get(name) or _USUAL.get(name)

    def take(self, stream: Stream) -> Token | None:
        """The next token that is no macro. A `Fault` stands for a use that could not be expanded."""
        while True:
            written = not stream.pending
            token = stream.take()
            if token is None or token.text[0] != "\\" or type(token) is not Token:
                return token
            macro = self.meaning(token.text)
            if macro is None:
                return token
            if written:
                self._use, self._left_for_use = token.text, MAX_EXPANSION
            if problem := self._expand(token, macro, stream):
                return Fault(f"the macro {self._use[:40]} {problem}", token.span)

    def _expand(self, token: Token, macro: Macro, stream: Stream) -> str:
        """Put the expansion in front of the stream, or say why not."""
        try:
            arguments, span = _arguments(macro, token.span, stream)
        except Unclosed as error:
            return f"cannot be expanded: {error}"
        if span is None:
            return "lacks an argument"
        size = 1 + sum(len(arguments[part]) if isinstance(part, int) else 1 for part in macro.body)
        if self._use in self._endless or size > self._left_for_use:
            self._endless.add(self._use)
            stream.pending.clear()
            return f"expands to more than the limit of {MAX_EXPANSION:,} tokens"
        if size > self._left:
            stream.pending.clear()
            return "is past the limit on all the macro expansion in one document"
        self._left_for_use -= size
        self._left -= size
        stream.push(_filled(macro.body, arguments, span, _BuiltIn if macro.is_alias else Token))
        return ""


def _filled(body: Body, arguments: list[list[Token]], span: Span, make: type[Token] = Token) -> list[Token]:
    tokens: list[Token] = []
    for part in body:
        if isinstance(part, int):
            tokens.extend(arguments[part])
        else:
            tokens.append(make(part, span))
    return tokens


def _arguments(macro: Macro, span: Span, stream: Stream) -> tuple[list[list[Token]], Span | None]:
    """The arguments of one use, and the place of the whole use, which is None if one is missing."""
    arguments = []
    for parameter in macro.parameters:
        tokens: list[Token] = []
        end: Span | None = span
        if parameter.kind == "star":
            stream.accept("*")
        elif parameter.kind == "optional":
            tokens, end = stream.optional()
            if end is None:
                tokens, end = _filled(parameter.default, [], span), span
        elif parameter.kind == "delimited":
            tokens = stream.until(parameter.closer)
            if not tokens or tokens[-1].text != parameter.closer:
                raise Unclosed(parameter.closer)
            end = tokens.pop().span
        else:
            tokens, end = stream.argument()
        if end is None:
            return [], None
        arguments.append(tokens)
        span = span.to(end)
    return arguments, span
