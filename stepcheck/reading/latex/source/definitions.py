r"""Reading `\newcommand` and its kin. Each reader takes what follows the command and gives the new macros.

>>> from stepcheck.span import Source
>>> read_definition(r"\newcommand", Stream(Source("", r"{\sq}[1]{#1^2}")), {}.get)[r"\sq"].body
(0, '^', '2')
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import takewhile

from stepcheck.reading.latex.source.macros import (
    OPTION,
    STAR,
    Body,
    BuiltIn,
    Macro,
    Parameter,
    body_of,
    with_parameters,
)
from stepcheck.reading.latex.source.stream import Stream
from stepcheck.reading.latex.source.structure import part_name
from stepcheck.reading.latex.tokens import UNREADABLE

Lookup = Callable[[str], Macro | None]
_Reader = Callable[[Stream, Lookup], dict[str, Macro]]
_MAX_PARAMETER_TOKENS = 40
_UNKNOWN = Macro((UNREADABLE,))
_OVERLAY = Parameter("optional", "<", ">", ())
_GROUP = Parameter("optional", "{", "}")
_LETTERS = {"m": Parameter(), "o": OPTION, "s": STAR, "g": _GROUP, "b": Parameter("delimited")}
_TOKEN = r"(?:\\[A-Za-z]+|\\?.)"
_KEY = re.compile(r"(?:^|,)\s*([1-9])(?:=((?:[^,{]|\{[^{}]*\})*))?")
_SPECIFIER = re.compile(
    rf"[\s+!]*(?:(?P<plain>[mosgb])|t(?P<test>{_TOKEN})|e\{{(?P<scripts>[_^']+)\}}"
    rf"|(?:(?P<letter>[OG])|[dDrR](?P<opener>{_TOKEN})(?P<closer>{_TOKEN}))"
    r"(?:\{(?P<default>(?:[^{}]|\{[^{}]*\})*)\})?)"
)


def read_definition(command: str, stream: Stream, lookup: Lookup) -> dict[str, Macro]:
    """What one of the `DEFINERS` defines. `lookup` gives the macros in force."""
    stream.accept("*")
    return dict(_checked(name, macro) for name, macro in DEFINERS[command](stream, lookup).items())


def _checked(name: str, macro: Macro) -> tuple[str, Macro]:
    """Digits are no part of a command's name. TeX takes those of `\\chi2` for text that must follow it."""
    if any(part >= len(macro.parameters) for part in macro.body if isinstance(part, int)):
        return name, _UNKNOWN
    stem = name.rstrip("0123456789")
    digits = tuple(Parameter("test", digit) for digit in name[len(stem) :])
    if not digits:
        return name, macro
    return stem, Macro(_shifted(macro.body, len(digits)), (*digits, *macro.parameters))


def _body(stream: Stream) -> Body:
    return with_parameters([token.text for token in stream.argument()[0]])


def _count(stream: Stream) -> int:
    count = "".join(token.text for token in stream.optional()[0]).strip()
    return int(count) if count in tuple("123456789") else 0


def _parameters(stream: Stream) -> tuple[Parameter, ...]:
    parameters = [Parameter()] * _count(stream)
    default, given = stream.optional()
    if given and parameters:
        parameters[0] = replace(OPTION, default=tuple(token.text for token in default))
    return tuple(parameters)


def _specified(stream: Stream) -> tuple[Parameter, ...] | None:
    """The parameters that xparse's letters stand for, or None if a letter is not known."""
    letters = stream.word()
    parameters: list[Parameter] = []
    while letters:
        if not (match := _SPECIFIER.match(letters)):
            return None
        parameters.extend(_specifier(match))
        letters = letters[match.end() :]
    return tuple(parameters)


def _specifier(match: re.Match[str]) -> Iterator[Parameter]:
    if match["plain"]:
        yield _LETTERS[match["plain"]]
    elif match["test"]:
        yield Parameter("test", match["test"])
    elif match["scripts"]:
        yield from (Parameter("optional", mark) for mark in match["scripts"])
    else:
        letter = match["letter"]
        bare = _LETTERS[letter.lower()] if letter else Parameter("optional", match["opener"], match["closer"])
        yield bare if match["default"] is None else replace(bare, default=body_of(match["default"]))


def _command(stream: Stream, lookup: Lookup) -> dict[str, Macro]:
    overlay = (_OVERLAY,) if stream.accept("<") and stream.accept(">") else ()  # Beamer's
    name, parameters = stream.word(), _parameters(stream)
    body = _body(stream)
    if overlay:  # its number is the last, and it is usually typed first
        body = _shifted(tuple(part for part in body if part != len(parameters)), 1)
    return {name: Macro(body, (*overlay, *parameters))}


def _document_command(stream: Stream, lookup: Lookup) -> dict[str, Macro]:
    name, parameters, body = stream.word(), _specified(stream), _body(stream)
    return {name: _UNKNOWN if parameters is None else Macro(body, parameters)}


def _provided(reader: _Reader) -> _Reader:
    return lambda stream, lookup: {
        name: macro for name, macro in reader(stream, lookup).items() if not lookup(name)
    }


def _ends(name: str, parameters: tuple[Parameter, ...], begin: Body, end: Body) -> dict[str, Macro]:
    opener, closer = rf"\begin{{{name}}}", rf"\end{{{name}}}"
    if part_name(name):  # a theorem stays one, however it is set
        begin, end = (BuiltIn(opener), *begin), (*end, BuiltIn(closer))
    elif r"\comment" in begin:  # the way to make one's own comment environment
        return {opener: Macro((), (Parameter("delimited", closer=closer),))}
    if parameters[-1:] == (Parameter("delimited"),):
        return {opener: Macro((*begin, *end), (*parameters[:-1], Parameter("delimited", closer=closer)))}
    return {
        opener: Macro(begin, parameters),
        closer: Macro(tuple(part for part in end if isinstance(part, str))),
    }


def _environment(stream: Stream, lookup: Lookup) -> dict[str, Macro]:
    return _ends(stream.word(), _parameters(stream), _body(stream), _body(stream))


def _document_environment(stream: Stream, lookup: Lookup) -> dict[str, Macro]:
    name, parameters, begin, end = stream.word(), _specified(stream), _body(stream), _body(stream)
    return {} if parameters is None else _ends(name, parameters, begin, end)


def _environment_around_body(stream: Stream, lookup: Lookup) -> dict[str, Macro]:
    name, parameters, body = stream.word(), _parameters(stream), _body(stream)
    if part_name(name):  # often to hide the solutions, which are checked all the same
        return {}
    if body.count(r"\BODY") == 1:  # two halves spare the body from the limit on a macro's size
        middle = body.index(r"\BODY")
        return _ends(name, parameters, body[:middle], body[middle + 1 :])
    body = tuple(len(parameters) if part == r"\BODY" else part for part in body)
    return _ends(name, (*parameters, Parameter("delimited")), body, ())


def _plain_tex(stream: Stream, lookup: Lookup) -> dict[str, Macro]:
    name = stream.word()
    written: list[str] = []
    while len(written) < _MAX_PARAMETER_TOKENS and (token := stream.take()):
        if token.text == "{":
            stream.unread([token])
            break
        if not token.text.isspace():
            written.append(token.text)
    body = _body(stream)
    parts = with_parameters(written)
    opening = [Parameter("test", str(part)) for part in takewhile(lambda part: isinstance(part, str), parts)]
    parameters: list[Parameter] = []
    for part in parts[len(opening) :]:
        if isinstance(part, int):
            parameters.append(Parameter())
        elif not parameters[-1].closer:
            parameters[-1] = Parameter("delimited", closer=part)
        else:
            return {name: _UNKNOWN}
    return {name: Macro(_shifted(body, len(opening)), (*opening, *parameters))}


def _shifted(body: Body, by: int) -> Body:
    """For parameters that are put in front of those that the body counts."""
    return tuple(part + by if isinstance(part, int) else part for part in body)


def _keyed_command(stream: Stream, lookup: Lookup) -> dict[str, Macro]:
    """That of xargs, where `[1=a, 2]` says which parameters are optional."""
    name, parameters = stream.word(), [Parameter()] * _count(stream)
    for number, default in _KEY.findall("".join(token.text for token in stream.optional()[0])):
        if int(number) <= len(parameters):
            parameters[int(number) - 1] = replace(OPTION, default=body_of(default))
    return {name: Macro(_body(stream), tuple(parameters))}


def _let(stream: Stream, lookup: Lookup) -> dict[str, Macro]:
    name = stream.word()
    stream.accept("=")
    old = stream.word()
    if old in (r"\relax", r"\undefined", r"\@undefined", ""):  # only makes room for a new definition
        old = name
    elif macro := lookup(old):
        return {name: macro}
    return {name: Macro((BuiltIn(old),))}


def _switch(stream: Stream, lookup: Lookup) -> dict[str, Macro]:
    name = stream.word().removeprefix(r"\if")
    setters = {
        f"\\{name}{value}": Macro((r"\let", rf"\if{name}", rf"\if{value}")) for value in ("true", "false")
    }
    return setters | {rf"\if{name}": Macro((r"\iffalse",))}


def _wrapped(command: str) -> _Reader:
    return lambda stream, lookup: {stream.word(): Macro((command, "{", *_body(stream), "}"))}


def _paired(before: Body, opener: Body, closer: Body, after: Body, inside: Body, count: int) -> Macro:
    r"""Brackets around arguments, with mathtools' star or size: `\norm*{x}`, `\abs[\big]{x}`."""
    body = (*before, r"\left", *opener, " ", *inside, r"\right", *closer, *after)
    return Macro(_shifted(body, 2), (STAR, OPTION, *[Parameter()] * count))


def _delimiters(stream: Stream, lookup: Lookup) -> dict[str, Macro]:
    return {stream.word(): _paired((), _body(stream), _body(stream), (), (0,), 1)}


def _delimiters_with_body(stream: Stream, lookup: Lookup) -> dict[str, Macro]:
    name, count = stream.word(), _count(stream)
    return {name: _paired((), _body(stream), _body(stream), (), _body(stream), count)}


def _delimiters_with_code(stream: Stream, lookup: Lookup) -> dict[str, Macro]:
    name, count = stream.word(), _count(stream)
    return {name: _paired(_body(stream), _body(stream), _body(stream), _body(stream), _body(stream), count)}


_READERS: dict[str, _Reader] = {
    "newcommand renewcommand DeclareRobustCommand newrobustcmd renewrobustcmd": _command,
    "providecommand providerobustcmd": _provided(_command),
    "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand": _document_command,
    "ProvideDocumentCommand": _provided(_document_command),
    "newcommandx renewcommandx": _keyed_command,
    "def gdef edef xdef": _plain_tex,
    "let LetLtxMacro NewCommandCopy RenewCommandCopy": _let,
    "newif": _switch,
    "newenvironment renewenvironment": _environment,
    "NewDocumentEnvironment RenewDocumentEnvironment DeclareDocumentEnvironment": _document_environment,
    "NewEnviron RenewEnviron": _environment_around_body,
    "DeclareMathOperator": _wrapped(r"\operatorname"),
    "bmdefine DeclareBoldMathCommand": _wrapped(r"\boldsymbol"),
    "DeclarePairedDelimiter": _delimiters,
    "DeclarePairedDelimiterX": _delimiters_with_body,
    "DeclarePairedDelimiterXPP": _delimiters_with_code,
}
DEFINERS = {"\\" + name: reader for names, reader in _READERS.items() for name in names.split()}
