"""The tokens of a source, cut one at a time, with room in front for what a macro expands to."""

import re
from collections.abc import Sequence

from stepcheck.reading.latex.syntax.tokens import TOKEN, Token
from stepcheck.span import Source, Span

_TEX_COMMENT = re.compile(r"%([^\n]*)(?:\n[ \t]*+(?!\n))?")
# In Markdown a percentage is meant as one, and a comment must not swallow the closing dollar.
_MARKDOWN_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)|(?<![\d%])%([^\n$]*+)(?=\n)", re.DOTALL)
_GIVEN = re.compile(r"[%\s]*+givens?\s*:", re.IGNORECASE)
_LINE = re.compile(r"\S(?:[^\n]*\S)?")


class Stream:
    def __init__(self, source: Source, markdown: bool = False) -> None:
        self.source = source
        self.text = source.text
        self.markdown = markdown
        self.position = 0
        self.pending: list[Token] = []  # the next token is the last
        self.givens: list[Span] = []  # the statements of the `given:` comments that were passed
        self._comment = _MARKDOWN_COMMENT if markdown else _TEX_COMMENT

    def take(self) -> Token | None:
        """The next token that is no comment, or None at the end."""
        if self.pending:
            return self.pending.pop()
        while match := TOKEN.match(self.text, self.position):
            text = match[0]
            if text in ("%", "<") and self.skip_comment():
                continue
            self.position = match.end()
            return Token(text, self.source.span(match.start(), self.position))
        return None

    def push(self, tokens: Sequence[Token]) -> None:
        self.pending.extend(reversed(tokens))

    def skip_comment(self) -> bool:
        match = self._comment.match(self.text, self.position)
        if match:
            self.note_givens(*match.span(match.lastindex or 0))
            self.position = match.end()
        return bool(match)

    def note_givens(self, start: int, end: int) -> None:
        """Keep the statements of a comment: each line after a `given:`, up to the comment's end."""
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

    def unread(self, tokens: Sequence[Token]) -> None:
        """Give back the tokens just taken. Those cut from the text go back there, to be read as prose."""
        for token in reversed(tokens):
            start = self.position - len(token.text)
            if not self.pending and start >= 0 and self.source.span(start, self.position) == token.span:
                self.position = start
            else:
                self.pending.append(token)

    def until(self, closer: str) -> list[Token]:
        """The tokens up to a `closer` outside braces, which comes last unless the text ends first."""
        tokens, depth = [], 0
        while token := self.take():
            tokens.append(token)
            if token.text == closer and depth <= 0:
                break
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0 or (token.text.count("\n") > 1 and closer != "}"):
                break
        return tokens

    def argument(self) -> tuple[list[Token], Span | None]:
        """A group without its braces, or one token; and where it ends. The place is None if there is none."""
        token = self.take()
        while token and token.text.isspace():
            token = self.take()
        if token is None or token.text in ("}", "$"):
            self.unread([token] if token else [])
            return [], None
        return self._enclosed("}") if token.text == "{" else ([token], token.span)

    def optional(self) -> tuple[list[Token], Span | None]:
        """An argument in square brackets, likewise."""
        return self._enclosed("]") if self.accept("[") else ([], None)

    def _enclosed(self, closer: str) -> tuple[list[Token], Span | None]:
        tokens = self.until(closer)
        if not tokens or tokens[-1].text != closer:
            raise Unclosed(closer)
        return tokens[:-1], tokens[-1].span

    def word(self) -> str:
        """An argument as it was typed, such as a label or a file's name."""
        return "".join(token.text for token in self.argument()[0]).strip()


class Unclosed(Exception):
    """The text ended before an argument did."""

    def __init__(self, closer: str) -> None:
        super().__init__(f"its argument is never closed by {closer}, so the text after it was not read")
