"""The tokens of a source, cut one at a time, with room in front for what a macro expands to."""

import re
from collections.abc import Sequence

from stepcheck.reading.latex.syntax.vocabulary import LETTERS
from stepcheck.reading.latex.tokens import COMPUTED, TOKEN, Fault, Token
from stepcheck.span import Source, Span

INLINE_CODE = r"`(?:r|\{(?:r|python|julia)\}) [^`\n]*+`"
"""A pattern for the code whose value knitr or Quarto puts in its place."""

_TEX_COMMENT = re.compile(r"%([^\n]*)(?:\n[ \t]*+(?!\n))?")
# In Markdown a percentage is meant as one, and a comment must not swallow the closing dollar.
_MARKDOWN_COMMENT = re.compile(r"<br ?/?>|<!--(.*?)(?:-->|\Z)|(?<![\d%])%([^\n$]*+)(?=\n)", re.DOTALL)
_PLAIN = re.compile(r"(?:[A-Za-z0-9+=^_,()|'-](?![\u0300-\u036f\u20d7])| (?!\s)){1,999}")
_CODE = re.compile(INLINE_CODE)
_GIVEN = re.compile(r"[%\s]*+givens?\s*:", re.IGNORECASE)
_IGNORE = re.compile(r"stepcheck\s*:\s*ignore\b", re.IGNORECASE)
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
# Some site generators take one backslash away before MathJax sees the formula, so authors type two.
_DOUBLED = re.compile(
    r"\\(\\(?:[},;!|]|\{(?=.{0,300}?\\\\\})|(?:[dt]?frac|sqrt|sum|left|right|hat|text|math[a-z]{2,3}|"
    rf"{'|'.join(sorted(name[1:] for name in LETTERS))})(?![A-Za-z])))"
)
_MAY_BE_NO_TOKEN = frozenset({"%", "<", "`", "\\\\"})
_new = tuple.__new__  # a named tuple's own constructor would double the cost of a token


class Stream:
    def __init__(self, source: Source, markdown: bool = False) -> None:
        self.source = source
        self.text = source.text
        self.markdown = markdown
        self.position = 0
        self.pending: list[Token] = []  # the next token is the last
        self.givens: list[Span] = []  # the statements of the `given:` comments that were passed
        self.ignores: list[Span] = []  # likewise, the `stepcheck: ignore` comments
        self._comment = _MARKDOWN_COMMENT if markdown else _TEX_COMMENT
        self._line = (0, 0, 0)  # that of the last token: its number, and the offsets of its start and end

    def take(self) -> Token | None:
        """The next token that is no comment, or None at the end."""
        if self.pending:
            return self.pending.pop()
        while match := TOKEN.match(self.text, start := self.position):
            text, source = match[0], self.source
            if text in _MAY_BE_NO_TOKEN:
                if self.skip_comment():
                    continue
                if self.markdown and (code := _CODE.match(self.text, start)):
                    self.position = code.end()
                    return Fault(COMPUTED, source.span(*code.span()))
                if self.markdown and (doubled := _DOUBLED.match(self.text, start)):
                    self.position = doubled.end()
                    return Token(doubled[1], source.span(*doubled.span()))
            self.position = end = match.end()
            line, first, last = self._line
            if first <= start and end < last:
                span = _new(Span, (source.path, line, start - first + 1, line, end - first + 1, source.cell))
            else:
                span = source.span(start, end)
                self._line = (span.end_line, *source.bounds(span.end_line))
            return _new(Token, (text, span))
        return None

    def take_plain(self) -> list[Token]:
        """The letters, digits, signs and single spaces that come next on this line, cut in one go."""
        start = self.position
        line, first, last = self._line
        if self.pending or not first <= start < last or not (run := _PLAIN.match(self.text, start)):
            return []
        self.position = run.end()
        path, cell = self.source.path, self.source.cell
        return [
            _new(Token, (text, _new(Span, (path, line, column, line, column + 1, cell))))
            for column, text in enumerate(run[0], start - first + 1)
        ]

    def push(self, tokens: Sequence[Token]) -> None:
        self.pending.extend(reversed(tokens))

    def skip_comment(self) -> bool:
        match = self._comment.match(self.text, self.position)
        if match:
            self.note_comment(*match.span(match.lastindex or 0), opener=match.start())
            self.position = match.end()
        return bool(match)

    def note_comment(self, start: int, end: int, opener: int) -> None:
        """Keep what a comment says to stepcheck. Each line after a `given:` is a statement."""
        if _IGNORE.search(self.text, start, end):
            self.ignores.append(self.source.span(opener, end))
            return
        begun = False
        for line in _LINE.finditer(self.text, start, end):
            label = _GIVEN.match(self.text, line.start(), line.end())
            begun = begun or bool(label)
            opening = label.end() if label else line.start()
            if begun and (statement := _LINE.search(self.text, opening, line.end())):
                self.givens.append(self.source.span(*statement.span()))

    def skip_past(self, text: str) -> None:
        """Step over `text` and all before it, or to the end."""
        found = self.text.find(text, self.position)
        self.position = len(self.text) if found < 0 else found + len(text)

    def skip_spaces(self) -> None:
        token = self._take_visible()
        self.unread([token] if token else [])

    def _take_visible(self) -> Token | None:
        while (token := self.take()) and token.text.isspace():
            pass
        return token

    def accept(self, text: str) -> Token | None:
        """Take the token `text` if it comes next, white space apart."""
        passed = []
        while token := self.take():
            if token.text == text:
                return token
            passed.append(token)
            if not token.text.isspace() or token.text.count("\n") > 1:
                break
        self.unread(passed)
        return None

    def comes_next(self, text: str) -> bool:
        token = self.accept(text)
        self.unread([token] if token else [])
        return token is not None

    def ahead(self, length: int) -> str:
        """About so many of the characters that come next."""
        pending = "".join(token.text for token in self.pending[: -length - 1 : -1])
        return pending + self.text[self.position : self.position + length]

    def unread(self, tokens: Sequence[Token]) -> None:
        """Give back the tokens just taken. Those cut from the text go back there, to be read as prose."""
        for token in reversed(tokens):
            start = self.position - len(token.text)
            if not self.pending and start >= 0 and self.source.span(start, self.position) == token.span:
                self.position = start
            else:
                self.pending.append(token)

    def until(self, closer: str, opener: str = "") -> list[Token]:
        """The tokens up to a `closer` outside braces, which comes last unless the text ends first.

        Round brackets nest. Square ones do not, as in LaTeX's optional arguments.
        """
        tokens, depth, brackets = [], 0, 0
        is_long = closer == "}" or closer.startswith(r"\end{")
        while token := self.take():
            tokens.append(token)
            if token.text == closer and depth <= 0:
                if not brackets:
                    break
                brackets -= 1
            brackets += token.text == opener == "(" and depth <= 0
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0 or (not is_long and token.text.count("\n") > 1):
                break
        return tokens

    def argument(self) -> tuple[list[Token], Span | None]:
        """A group without its braces, or one token; and where it ends. The place is None if there is none."""
        token = self._take_visible()
        if token is None or token.text in ("}", "$"):
            self.unread([token] if token else [])
            return [], None
        return self.enclosed("}") if token.text == "{" else ([token], token.span)

    def optional(self) -> tuple[list[Token], Span | None]:
        """An argument in square brackets, and where it ends."""
        return self.enclosed("]") if self.accept("[") else ([], None)

    def enclosed(self, closer: str, opener: str = "") -> tuple[list[Token], Span | None]:
        """What stands between the opening bracket just taken and its `closer`, and where that ends."""
        tokens = self.until(closer, opener)
        if not tokens or tokens[-1].text != closer:
            raise Unclosed(closer)
        return tokens[:-1], tokens[-1].span

    def word(self) -> str:
        """An argument as it was typed, such as a label or a file's name."""
        return "".join(token.text for token in self.argument()[0]).strip()


class Unclosed(Exception):
    """The text ended before an argument did."""

    def __init__(self, closer: str) -> None:
        super().__init__(f"it is never closed by {closer}, so the text after it was not read")
