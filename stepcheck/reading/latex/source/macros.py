"""Macros as data: their parameters and bodies, and how one use takes its arguments from a stream."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from stepcheck.reading.latex.source.stream import Stream
from stepcheck.reading.latex.tokens import TOKEN, Token
from stepcheck.span import Span

Body = tuple[str | int, ...]
"""Tokens, and the indices of parameters."""

NO_VALUE, TRUE, FALSE = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"
_DRAWING = frozenset(
    rf"\{name}" for name in ("mathpalette", "rotatebox", "vcenter", "ooalign", "rlap", "vbox")
)
_DIGITS = frozenset("123456789")


class BuiltIn(str):
    """A command in a body that keeps its built-in meaning, even where it is redefined."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Parameter:
    """An `optional` one stands between its `opener` and its `closer`, or just after the opener.

    A `test` says whether the opener comes next. A `delimited` one runs up to the closer.
    """

    kind: Literal["required", "optional", "test", "delimited"] = "required"
    opener: str = ""
    closer: str = ""
    default: Body = (NO_VALUE,)


STAR = Parameter("test", "*")
OPTION = Parameter("optional", "[", "]")


@dataclass(frozen=True)
class Macro:
    body: Body
    parameters: tuple[Parameter, ...] = ()

    @cached_property
    def internals(self) -> frozenset[str]:
        """The commands with an `@` that it uses."""
        return frozenset(part for part in self.body if isinstance(part, str) and "@" in part[1:])

    @cached_property
    def is_drawn(self) -> bool:
        """Whether it builds a sign out of boxes."""
        return not _DRAWING.isdisjoint(self.body)

    def filled(self, arguments: list[list[Token]], span: Span) -> list[Token]:
        """The body's own tokens get the place of the whole use. Those of an argument keep theirs."""
        tokens: list[Token] = []
        for part in self.body:
            if isinstance(part, int):
                tokens.extend(arguments[part])
            else:
                tokens.append(Token(part, span))
        return tokens

    def arguments(self, span: Span, stream: Stream) -> tuple[list[list[Token]], Span | None]:
        """The arguments of one use, and the place of the whole use, which is None if one is missing."""
        arguments = []
        for parameter in self.parameters:
            tokens, end = _argument(parameter, span, stream)
            if end is None:
                return [], None
            arguments.append(tokens)
            span = span.to(end)
        return arguments, span


Macros = Mapping[str, Macro]


def _argument(parameter: Parameter, span: Span, stream: Stream) -> tuple[list[Token], Span | None]:
    match parameter.kind:
        case "required":
            return stream.argument()
        case "test":
            return [Token(TRUE if stream.accept(parameter.opener) else FALSE, span)], span
        case "delimited":
            return stream.enclosed(parameter.closer)
    if not stream.accept(parameter.opener):
        return [Token(str(part), span) for part in parameter.default], span
    return stream.enclosed(parameter.closer, parameter.opener) if parameter.closer else stream.argument()


def body_of(latex: str) -> Body:
    return with_parameters(TOKEN.findall(latex))


def with_parameters(texts: list[str]) -> Body:
    """Turn `#1` into its index, and the `##` of an inner definition into `#`."""
    body: list[str | int] = []
    after_hash = False
    for text in texts:
        if after_hash and text in _DIGITS:
            body[-1] = int(text) - 1
        elif not (after_hash and text == "#"):
            body.append(text)
        after_hash = text == "#" and not after_hash
    return tuple(body)
