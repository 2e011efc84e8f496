"""One pass over a LaTeX source, which tells its prose from its mathematics and follows its commands."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from stepcheck.reading.latex.source.definitions import DEFINERS, define
from stepcheck.reading.latex.source.document import GivenComment, Unread
from stepcheck.reading.latex.source.items import Items
from stepcheck.reading.latex.source.macros import Expander, Macro
from stepcheck.reading.latex.source.mathematics import collect
from stepcheck.reading.latex.source.statements import parse_source
from stepcheck.reading.latex.source.stream import Stream, Unclosed
from stepcheck.reading.latex.source.structure import RUN_IN_HEADING, part_name
from stepcheck.reading.latex.syntax import vocabulary as known
from stepcheck.reading.latex.syntax.tokens import Fault, Token, environment_name, plain_text
from stepcheck.span import Source, Span


def _commands(names: str) -> list[str]:
    return ["\\" + name for name in names.split()]


_HEADINGS = {
    name: level
    for level, name in enumerate(
        _commands("chapter section subsection subsubsection paragraph subparagraph"), 1
    )
} | {r"\frametitle": 3}
_INPUTS = _commands("input include subfile import subimport usepackage RequirePackage documentclass")
_WITHOUT_PROSE = _commands(
    """label cite citep citet url href includegraphics vspace hspace color textcolor bibliography pageref
    bibliographystyle pagestyle thispagestyle setlength setcounter index sout hypersetup lstset tikzset
    Sexpr code texttt"""
)
_INLINE_CODE = _commands("verb lstinline mintinline")
_CODE = frozenset(
    """verbatim Verbatim lstlisting minted comment alltt algorithmic algorithm algorithmize filecontents
    Sinput Soutput Highlighting pycode""".split()  # noqa: SIM905
)
_LISTS = frozenset({"enumerate", "itemize", "description", "parts", "subparts", "questions"})
_CONDITIONAL = re.compile(r"\\(?:(if(?!f\b|thenelse)[A-Za-z]*)|(fi|else)(?![A-Za-z]))|(?<!\\)%.*")
_BARE_FILE_NAME = re.compile(r" +([\w./-]+)")
_RESUME = r"\end{intertext}"


@dataclass(slots=True)
class Reading:
    """What the sources of one document share."""

    expander: Expander
    include: Callable[[str, str, Span, "Reading"], None]  # given the command and the name that it asks for
    items: Items = field(default_factory=Items)
    sources: dict[tuple[str, int | None], Source] = field(default_factory=dict)
    theorems: dict[str, str] = field(default_factory=dict)


class LatexScanner:
    markdown = False
    special = re.compile(
        r"(?P<run_in>^[ \t]*+(?:\\noindent\s*+)?(?:\\(?:text(?:bf|it|sc)|emph|underline)\{|\{\\(?:bf|it) )"
        rf"(?P<title>{RUN_IN_HEADING})[.:]?\}}[.:]?)|(?P<comment>%)|(?P<chunk>^[ \t]*+<<.*>>=)|[\\${{}}~]",
        re.MULTILINE,
    )

    def __init__(self, source: Source, reading: Reading) -> None:
        self.source = source
        self.stream = Stream(source, self.markdown)
        self.reading = reading
        self.items = reading.items
        self.outline = reading.items.outline
        self._interrupted: list[Token] = []
        self._outer_macros: list[dict[str, Macro]] = []  # for each open group, the meanings that it hides
        reading.sources[source.path, source.cell] = source
        reading.expander.allow_for(source.text)

    def scan(self) -> None:
        stream = self.stream
        while stream.pending or stream.position < len(stream.text):
            token = None
            try:
                has_more = stream.pending or self._to_next_token()
                if has_more and (token := self.reading.expander.take(stream)):
                    self._token(token)
            except Unclosed as error:
                name, span = token or ("a command", self.source.span(stream.position, stream.position))
                self.items.add(Unread(f"{name} cannot be read: {error}", span))
            self._add_givens()

    def _to_next_token(self) -> bool:
        """Take the plain words that come next, and any markup after them. True if a token is next."""
        stream = self.stream
        match = self.special.search(stream.text, stream.position)
        end = match.start() if match else len(stream.text)
        if end > stream.position:
            self.items.add_words(stream.text[stream.position : end], self.source.span(stream.position, end))
        stream.position = end
        if match and match.lastgroup:
            self.markup(match)
        return bool(match and not match.lastgroup)

    def markup(self, match: re.Match[str]) -> None:
        """Step over the match of a named group of `special`."""
        if match.lastgroup == "comment":
            self.stream.skip_comment()
        elif match.lastgroup == "chunk":  # R code, in Sweave and knitr
            self.stream.skip_past("\n@")
        else:
            self.stream.position = match.end()
            self.outline.run_in(match["title"], self.source.span(*match.span()))

    def _add_givens(self) -> None:
        for span in self.stream.givens:
            text = self.source.excerpt(span)
            piece = Source(span.path, text, span.cell, span.line, span.column)
            self.items.add(GivenComment(parse_source(piece, self.reading.expander), text, span))
        self.stream.givens.clear()

    def _token(self, token: Token) -> None:
        text = token.text
        if isinstance(token, Fault):
            self.items.add(Unread(text, token.span))
        elif text == "$":
            self.dollar(token)
        elif text in (r"\(", r"\["):
            self.formula(token, r"\)" if text == r"\(" else r"\]")
        elif text == "{":
            self._outer_macros.append({})
        elif text == "}":
            self._close_group()
        elif name := environment_name(text):
            (self._begin if text.startswith(r"\begin") else self._end)(name, token)
        elif text[0] != "\\" or not self._command(token):
            self.items.add_words("\n\n" if text == r"\par" else plain_text([token]), token.span)

    def dollar(self, token: Token) -> None:
        second = self.stream.take()
        if second and second.text == "$":
            self.formula(Token("$$", token.span.to(second.span)), "$$")
        else:
            self.stream.unread([second] if second else [])
            self.formula(token, "$")

    def is_quoted(self, opener: Token) -> bool:
        return False

    def formula(self, opener: Token, closer: str) -> None:
        found = collect(self.stream, self.reading.expander, opener, closer, self.is_quoted(opener))
        self._add_givens()
        tokens = found.tokens
        if environment_name(closer) not in ("", "math"):
            ending = r"\end" + opener.text[opener.text.index("{") :]
            tokens = [opener, *tokens, Token(ending, tokens[-1].span if tokens else opener.span)]
        if found.problem:
            self.items.add(Unread(f"this formula was not read: {found.problem}", opener.span))
        else:
            self.items.add_formula(tokens, closer not in ("$", r"\)", r"\\)", r"\end{math}"), found.span)
        if found.interrupted:
            words, end = self.stream.argument()
            self._interrupted.append(Token(closer, end or found.span))
            self.stream.push([*words, Token(_RESUME, end or found.span)])

    def _command(self, token: Token) -> bool:
        """Carry out a command in the prose. False if it is none that matters."""
        text, stream = token.text, self.stream
        if text in DEFINERS:
            self._define(token)
        elif text in _HEADINGS:
            stream.accept("*")
            stream.optional()
            title, _ = stream.argument()
            self.outline.heading(plain_text(title).strip(), _HEADINGS[text], token.span)
            stream.push([*title, Token(r"\par", token.span)])
        elif text in (r"\item", r"\part", r"\subpart"):
            label = plain_text(stream.optional()[0])
            self.outline.item(label, None, token.span)
        elif text == r"\question":
            stream.optional()
            self.outline.run_in("Question", token.span)
        elif text in known.CITATIONS:
            self.items.add_citation([label.strip() for label in stream.word().split(",")], token.span)
        elif text in _INPUTS and not self.markdown:
            stream.optional()
            self.reading.include(text, self._file_name(text), token.span, self.reading)
        elif text in _WITHOUT_PROSE:
            stream.accept("*")
            stream.optional()
            stream.argument()
        elif text == r"\newtheorem":
            stream.accept("*")
            name, _ = stream.word(), stream.optional()
            self.reading.theorems[name] = part_name(stream.word())
        elif text == r"\ensuremath":
            tokens, end = stream.argument()
            stream.push([Token(r"\(", token.span), *tokens, Token(r"\)", end or token.span)])
        elif text in _INLINE_CODE:
            self._skip_inline_code(text)
        elif text == r"\iffalse":
            self._skip_false_branch()
        elif text == r"\endinput":
            stream.position = len(stream.text)
        else:
            return False
        return True

    def _define(self, token: Token) -> None:
        expander = self.reading.expander
        is_local = bool(self._outer_macros) and not self.markdown and token.text != r"\gdef"
        for name, hidden in define(token, self.stream, expander).items():
            if is_local:
                self._outer_macros[-1].setdefault(name, hidden)

    def _close_group(self) -> None:
        if self._outer_macros:
            self.reading.expander.defined.update(self._outer_macros.pop())

    def _file_name(self, command: str) -> str:
        stream = self.stream
        if command.endswith("import"):
            return f"{stream.word()}/{stream.word()}"
        if bare := not stream.pending and _BARE_FILE_NAME.match(stream.text, stream.position):
            stream.position = bare.end()
            return bare[1]
        return stream.word()

    def _skip_inline_code(self, command: str) -> None:
        stream = self.stream
        stream.accept("*")
        if command != r"\verb":
            stream.optional()
        if command == r"\mintinline":
            stream.argument()
        if not stream.pending and stream.position < len(stream.text):
            mark = stream.text[stream.position]
            stream.position += 1
            stream.skip_past("}" if mark == "{" else mark)

    def _skip_false_branch(self) -> None:
        stream, depth = self.stream, 1
        if stream.pending:
            return
        for match in _CONDITIONAL.finditer(stream.text, stream.position):
            depth += bool(match[1]) - (match[2] == "fi")
            if depth == 0 or (depth == 1 and match[2] == "else"):
                stream.position = match.end()
                return
        stream.position = len(stream.text)

    def _begin(self, name: str, token: Token) -> None:
        closer = r"\end" + token.text[token.text.index("{") :]
        displays = known.DISPLAY_ENVIRONMENTS | known.MATRIX_ENVIRONMENTS | known.CASES_ENVIRONMENTS
        if name == "math" or name in displays:
            self.formula(token, closer)
        elif name in _CODE:
            if not self.stream.pending:
                self.stream.skip_past(closer)
        else:
            self._outer_macros.append({})
            if part := self.reading.theorems.get(name) or part_name(name):
                self.outline.begin(part, plain_text(self.stream.optional()[0]).strip(), token.span, name)
            else:
                if name in _LISTS:
                    self.outline.begin("", "", token.span, name)
                self.items.add_words("\n\n" if name != "subequations" else " ", token.span)

    def _end(self, name: str, token: Token) -> None:
        if token.text == _RESUME and self._interrupted:
            self.formula(Token(r"\begin{align}", token.span), self._interrupted.pop().text)
        elif name == "document":
            self.stream.position = len(self.stream.text)
        else:
            self._close_group()
            self.outline.end(name, token.span)
