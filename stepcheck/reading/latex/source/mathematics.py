"""Collecting the tokens of one formula, from its opening sign to its closing one."""

import re
from dataclasses import dataclass, field

from stepcheck.reading.latex.source.definitions import DEFINERS, define
from stepcheck.reading.latex.source.macros import Expander
from stepcheck.reading.latex.source.stream import Stream
from stepcheck.reading.latex.syntax.tokens import Token, environment_name
from stepcheck.reading.latex.syntax.vocabulary import TEXT_COMMANDS
from stepcheck.span import Span

MAX_FORMULA_TOKENS = 500_000

_INTERTEXT = (r"\intertext", r"\shortintertext")
_HOLDS_TEXT = TEXT_COMMANDS | {r"\tag", r"\footnote", r"\fbox"}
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
    formula = Collected(opener.span)
    tokens = formula.tokens
    inline = closer in ("$", r"\)")
    text_depth = 0  # the braces open within a `\text`, where a dollar closes nothing
    wants_text = False
    open_branches = 0  # of `\ifmmode`, which is true here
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
            define(token, stream, expander)
            continue
        elif text == r"\ifmmode":
            open_branches += 1
            continue
        elif open_branches and text in (r"\else", r"\fi"):
            open_branches -= 1
            if text == r"\else":
                stream.until(r"\fi")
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
