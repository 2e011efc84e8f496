"""Collecting the tokens of one formula, from its opening sign to its closing one."""

import re
from dataclasses import dataclass, field

from stepcheck.reading.latex.source.definitions import DEFINERS
from stepcheck.reading.latex.source.expander import Expander
from stepcheck.reading.latex.source.stream import Stream
from stepcheck.reading.latex.syntax.vocabulary import TEXT_COMMANDS
from stepcheck.reading.latex.tokens import Token, environment_name
from stepcheck.span import Span

MAX_FORMULA_TOKENS = 500_000

_DELIMITERS = ("$", r"\(", r"\)", r"\[", r"\]")
_INTERTEXT = (r"\intertext", r"\shortintertext")
_HOLDS_TEXT = TEXT_COMMANDS | {r"\tag", r"\footnote", r"\fbox", r"\Sexpr"}
_NEVER_INSIDE = (r"\section", r"\subsection", r"\item", r"\[", r"\end{document}", r"\end{proof}")
_PROSE_AHEAD = re.compile(r"#+ |\*\*[A-Z]|(?:[A-Za-z]{2,}[,.:]? +){2}[A-Za-z$]|[A-Z][a-z]{2,}[,.: ]")
_QUOTATION_MARKS = re.compile(r"(?:>[ \t]?)+")


@dataclass(slots=True)
class Collected:
    span: Span
    tokens: list[Token] = field(default_factory=list)
    problem: str = ""
    interrupted: bool = False  # by an `\intertext`, whose argument comes next in the stream


def collect(
    stream: Stream, expander: Expander, opener: Token, closer: str, quoted: bool = False
) -> Collected:
    """The formula that `opener` begins. In a `quoted` one each line opens with Markdown's `>`."""
    outer, expander.branches.in_mathematics = expander.branches.in_mathematics, True
    try:
        return _collect(stream, expander, opener, closer, quoted)
    finally:
        expander.branches.in_mathematics = outer


def _collect(stream: Stream, expander: Expander, opener: Token, closer: str, quoted: bool) -> Collected:
    formula = Collected(opener.span)
    tokens = formula.tokens
    inline = closer in ("$", r"\)")
    text_depth = 0  # the braces open within a `\text`, where a dollar closes nothing
    wants_text = False
    while token := expander.take(stream):
        text = token.text
        if not text_depth and (last := _closing(token, closer, stream)):
            formula.span = opener.span.to(last.span)
            return formula
        if text.isspace():
            if (
                closer
                and text.count("\n") > 1
                and (inline or _PROSE_AHEAD.match(stream.text, stream.position))
            ):
                break
            if quoted and "\n" in text and (marks := _QUOTATION_MARKS.match(stream.text, stream.position)):
                stream.position = marks.end()
        elif text in DEFINERS:
            expander.define(text, stream)
            continue
        elif text == r"\require":  # MathJax's way to load a package
            expander.use_package(stream.word())
            continue
        elif closer and text in _NEVER_INSIDE:
            stream.unread([token])
            break
        elif text in _INTERTEXT and environment_name(closer or "."):
            formula.interrupted = True
            formula.span = opener.span.to(token.span)
            return formula
        else:
            if text_depth or wants_text:
                text_depth = max(text_depth + (text == "{") - (text == "}"), 0)
            wants_text = text in _HOLDS_TEXT
        tokens.append(token)
        if not wants_text:
            tokens += stream.take_plain()
        if len(tokens) > MAX_FORMULA_TOKENS:
            stream.pending.clear()
            stream.skip_past(closer)
            return Collected(opener.span, problem=f"longer than the limit of {MAX_FORMULA_TOKENS:,} tokens")
    if closer:
        formula.problem = f"{opener.text} is never closed by {closer}"
    return formula


def _closing(token: Token, closer: str, stream: Stream) -> Token | None:
    """The last token of `closer`, if that begins with `token`."""
    if token.text == closer:
        return token
    if closer in ("$$", r"\\]", r"\\)") and token.text == closer[:-1]:
        following = stream.take()
        if following and following.text == closer[-1]:
            return following
        stream.unread([following] if following else [])
    elif token.text.startswith(r"\end") and closer.startswith(r"\end"):
        return token if environment_name(token.text) == environment_name(closer) else None
    return None


def without_delimiters(tokens: list[Token]) -> list[Token]:
    r"""Drop the dollars outside braces. Those inside belong to a `\text`."""
    kept, depth = [], 0
    for token in tokens:
        depth += (token.text == "{") - (token.text == "}")
        if depth or token.text not in _DELIMITERS:
            kept.append(token)
    return kept
