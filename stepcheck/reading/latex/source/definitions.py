r"""Reading `\newcommand` and its kin. Each reader takes what follows the command and gives the new macros."""

from collections.abc import Callable

from stepcheck.reading.latex.source.macros import (
    Body,
    Expander,
    Macro,
    Parameter,
    body_of,
    paired,
    with_parameters,
)
from stepcheck.reading.latex.source.stream import Stream
from stepcheck.reading.latex.syntax.tokens import Token, is_command

Reader = Callable[[Stream, Expander], dict[str, Macro]]
_MAX_PARAMETER_TOKENS = 40
_UNKNOWN = Macro((r"\unreadabledefinition",))


def define(command: Token, stream: Stream, expander: Expander) -> dict[str, Macro]:
    """Carry out one of the `DEFINERS`, and give the meanings that it replaces."""
    stream.accept("*")
    replaced = {}
    for name, macro in DEFINERS[command.text](stream, expander).items():
        fits = all(part < len(macro.parameters) for part in macro.body if isinstance(part, int))
        if is_command(name) and "@" not in name:
            if name in expander.defined:
                replaced[name] = expander.defined[name]
            expander.defined[name] = macro if fits else _UNKNOWN
    return replaced


def _body(stream: Stream) -> Body:
    return with_parameters([token.text for token in stream.argument()[0]])


def _name(stream: Stream) -> str:
    name = stream.word()
    return f"{name}@" if stream.accept("@") else name


def _count(stream: Stream) -> int:
    text = "".join(token.text for token in stream.optional()[0]).strip()
    return int(text) if text in tuple("123456789") else 0


def _parameters(stream: Stream) -> tuple[Parameter, ...]:
    parameters = [Parameter()] * _count(stream)
    default, given = stream.optional()
    if given and parameters:
        parameters[0] = Parameter("optional", tuple(token.text for token in default))
    return tuple(parameters)


def _command(stream: Stream, expander: Expander) -> dict[str, Macro]:
    name, parameters = _name(stream), _parameters(stream)
    return {name: Macro(_body(stream), parameters)}


def _provided(stream: Stream, expander: Expander) -> dict[str, Macro]:
    return {name: macro for name, macro in _command(stream, expander).items() if name not in expander.defined}


def _environment(stream: Stream, expander: Expander) -> dict[str, Macro]:
    name, parameters = stream.word(), _parameters(stream)
    return {rf"\begin{{{name}}}": Macro(_body(stream), parameters), rf"\end{{{name}}}": Macro(_body(stream))}


def _plain_tex(stream: Stream, expander: Expander) -> dict[str, Macro]:
    name = _name(stream)
    written: list[str] = []
    while len(written) < _MAX_PARAMETER_TOKENS and (token := stream.take()):
        if token.text == "{":
            stream.unread([token])
            break
        if not token.text.isspace():
            written.append(token.text)
    body = _body(stream)
    parameters: list[Parameter] = []
    for part in with_parameters(written):
        if isinstance(part, int):
            parameters.append(Parameter())
        elif parameters and not parameters[-1].closer:
            parameters[-1] = Parameter("delimited", closer=part)
        else:
            return {name: _UNKNOWN}
    return {name: Macro(body, tuple(parameters))}


def _let(stream: Stream, expander: Expander) -> dict[str, Macro]:
    name = _name(stream)
    stream.accept("=")
    old = stream.word()
    if old in (r"\relax", r"\undefined", ""):  # only makes room for a new definition
        expander.defined.pop(name, None)
        return {}
    return {name: expander.meaning(old) or Macro((old,), is_alias=True)}


def _operator(stream: Stream, expander: Expander) -> dict[str, Macro]:
    return {_name(stream): Macro((r"\operatorname", "{", *_body(stream), "}"))}


def _delimiters(stream: Stream, expander: Expander) -> dict[str, Macro]:
    return {_name(stream): paired(_body(stream), _body(stream))}


def _delimiters_with_body(stream: Stream, expander: Expander) -> dict[str, Macro]:
    name, count = _name(stream), _count(stream)
    return {name: paired(_body(stream), _body(stream), _body(stream), count)}


def _document_command(stream: Stream, expander: Expander) -> dict[str, Macro]:
    name, specification, body = _name(stream), stream.word().replace(" ", ""), _body(stream)
    parameters = []
    while specification:
        kind, specification = specification[0], specification[1:]
        if kind == "O" and specification.startswith("{"):
            default, _, specification = specification[1:].partition("}")
            parameters.append(Parameter("optional", tuple(map(str, body_of(default)))))
        elif kind in "mos":
            parameters.append({"m": Parameter(), "o": Parameter("optional"), "s": Parameter("star")}[kind])
        else:
            return {name: _UNKNOWN}
    return {name: Macro(body, tuple(parameters))}


DEFINERS: dict[str, Reader] = {
    **dict.fromkeys((r"\newcommand", r"\renewcommand", r"\DeclareRobustCommand"), _command),
    **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), _plain_tex),
    **dict.fromkeys((r"\newenvironment", r"\renewenvironment"), _environment),
    **{rf"\{verb}DocumentCommand": _document_command for verb in ("New", "Renew", "Declare", "Provide")},
    r"\providecommand": _provided,
    r"\let": _let,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _delimiters,
    r"\DeclarePairedDelimiterX": _delimiters_with_body,
}
