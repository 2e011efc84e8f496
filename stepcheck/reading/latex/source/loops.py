r"""The loops with which preambles define a macro for each letter, as in `\foreach \x in {A,...,Z}{…}`."""

import re
from collections.abc import Callable

from stepcheck.reading.latex.source.stream import Stream
from stepcheck.reading.latex.tokens import TOKEN, Token

_MAX_ROUNDS = 60
_MAX_TOKENS = 200
_RANGE = re.compile(r"([A-Za-z]),(?:[A-Za-z],)?\.\.\.,([A-Za-z])")


def _values(tokens: list[Token]) -> list[str]:
    listed = "".join(token.text for token in tokens if not token.text.isspace())
    listed = _RANGE.sub(lambda ends: ",".join(map(chr, range(ord(ends[1]), ord(ends[2]) + 1))), listed)
    return list(filter(None, listed.split(",")))[:_MAX_ROUNDS]


def _unrolled(variable: str, values: list[str], body: list[Token]) -> list[Token]:
    """Only a loop that makes names. Another draws a picture, or repeats its text."""
    if len(body) > _MAX_TOKENS or not any(token.text == r"\csname" for token in body):
        return []
    return [
        Token(text, token.span)
        for value in values
        for token in body
        for text in (TOKEN.findall(value) if token.text == variable else [token.text])
    ]


def _for_each(stream: Stream) -> list[Token]:
    variable = stream.word()
    stream.until("n")  # the end of "in"
    return _unrolled(variable, _values(stream.argument()[0]), stream.argument()[0])


def _for(stream: Stream) -> list[Token]:
    variable = stream.word()
    stream.until("=")
    listed = [token for token in stream.enclosed(r"\do")[0] if token.text not in ("{", "}")]
    return _unrolled(variable, _values(listed), stream.argument()[0])


def _for_list(stream: Stream) -> list[Token]:
    handler = stream.argument()[0][:_MAX_TOKENS]
    return [
        token
        for value in _values(stream.argument()[0])
        for last in handler[-1:]
        for token in (*handler, *(Token(text, last.span) for text in TOKEN.findall(f"{{{value}}}")))
    ]


LOOPS: dict[str, Callable[[Stream], list[Token]]] = {
    r"\foreach": _for_each,
    r"\@for": _for,
    r"\forcsvlist": _for_list,
}
"""Each takes its arguments from the stream, and gives the tokens of all its rounds."""
