"""What Markdown and reStructuredText share: lists, directives, and dollars that may be money."""

import re

from stepcheck.reading.latex.source.document import Unread
from stepcheck.reading.latex.source.scanner import RELATION
from stepcheck.reading.latex.source.stream import INLINE_CODE
from stepcheck.reading.latex.source.structure import RUN_IN_HEADING
from stepcheck.reading.latex.source.tex import LatexScanner
from stepcheck.reading.latex.tokens import Token
from stepcheck.span import Span

LINE_OPENINGS = {
    "run_in": (
        rf"[ \t>]*+(?P<stress>[*_]{{0,3}})(?:<(?:b|strong|u|i|em)>)?(?P<title>{RUN_IN_HEADING})"
        r"(?:[.:](?:[*_]{1,3}|</\w+>)?|(?P=stress)[.:]|(?:[*_]{1,3}|</\w+>)[.:]?)"
    ),
    "item": (
        r"(?P<indent>[ \t]*+)(?:\*\*)?"
        r"(?P<bullet>[-*+]|(?:\d{1,3}|#)[.)]|\(?[a-z]\)|\([ivx]{1,4}\)|[a-h]\.)(?:\*\*)?[ \t]"
    ),
    "rule": r"(?<=\n\n)(?:-{3,}|\*{3,}|_{3,})[ \t]*$",
}
"""Patterns for the start of a line, which `MarkupScanner.markup` knows."""

CODE_DIRECTIVES = frozenset(
    """code code-block code-cell sourcecode literalinclude highlight doctest testcode testoutput testsetup
    ipython ipython3 jupyter-execute plot mermaid graphviz tikz toctree contents index bibliography image
    youtube iframe autosummary todo""".split()  # noqa: SIM905
)

_OPTION = re.compile(r"[ \t>]*+:([\w-]+):(?:[ \t]+(.*)|$)\n?", re.MULTILINE)
_YAML_OPTIONS = re.compile(r"[ \t]*+---\n(?s:.{0,2000}?)\n[ \t]*+---\n")
_LABEL = re.compile(r"\b(?:label|name):[ \t]*(\S+)")
_QUOTATION_MARKS = re.compile(r"^[ \t]*+>[ \t>]*+", re.MULTILINE)
_PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?![ \t]*+(?:\n|\Z)))*+")
_INLINE = re.compile(rf"((?:{INLINE_CODE}|[^$\\\n]|\\.|\n(?![ \t]*\n))*+)(\$?)", re.DOTALL)
_RELATION = re.compile(rf"[<>]|{RELATION}")
_NOT_PROSE = re.compile(r"\{[^{}]*\}|\\[A-Za-z]+")
_WORDS = re.compile(r"[A-Za-z]{2,}[,.;:]?\s+[a-z]{2}[a-z]*+(?:[\s,.:]|$)|\b(?:and|or|to|is|the|per|each)\b")


class MarkupScanner(LatexScanner):
    markdown = True
    line_opening: re.Pattern[str]
    """Tried at the start of each line. Its named groups go to `markup`, like those of `special`."""
    stops: re.Pattern[str]
    """A new line, or a character with which `special` may begin. Trying it everywhere would be slow."""

    _line_done = -1

    def next_special(self) -> re.Match[str] | None:
        text, position = self.stream.text, self.stream.position
        while True:
            if position > self._line_done and (position == 0 or text[position - 1] == "\n"):
                self._line_done = position
                if match := self.line_opening.match(text, position):
                    return match
            if not (stop := self.stops.search(text, position)):
                return None
            if match := self.special.match(text, stop.start()):
                return match
            position = stop.end()

    def markup(self, match: re.Match[str]) -> None:
        span = self.source.span(*match.span())
        match match.lastgroup:
            case "run_in":
                self.outline.paragraph(len(match[0]) - len(match[0].lstrip()), span)
                self.outline.run_in(match["title"], span)
            case "item":
                self.outline.item(match["bullet"].strip("-*+"), len(match["indent"].expandtabs(4)), span)
            case "paragraph":
                self.outline.paragraph(len(match[0].expandtabs(4)), span)
            case "rule" | "qed":
                self.outline.conclude(span)

    def options_end(self, start: int) -> int:
        """Where the options end that open a directive's body, at the offset `start`."""
        text = self.stream.text
        if block := _YAML_OPTIONS.match(text, start):
            return block.end()
        while option := _OPTION.match(text, start):
            start = option.end()
        return start

    def math_directive(self, start: int, end: int) -> None:
        """The rest of its first line, its options and its body. A blank line divides two formulas."""
        text = self.stream.text
        options = min(text.find("\n", start) + 1 or end, end)
        body = min(self.options_end(options), end)
        inside = text[start:options] + re.sub(".", " ", text[options:body]) + text[body:end]
        if self.is_quoted(self.source.span(start, start)):
            inside = _QUOTATION_MARKS.sub(lambda marks: " " * len(marks[0]), inside)
        first, depth = None, 0
        for paragraph in _PARAGRAPH.finditer(inside):
            first = paragraph.start() if first is None else first
            depth += paragraph[0].count(r"\begin") - paragraph[0].count(r"\end")
            if depth <= 0:
                self.formula_in(inside[first : paragraph.end()], start + first, display=True)
                first = None
        if first is not None:
            self.formula_in(inside[first:], start + first, display=True)
        if label := _LABEL.search(text, options, body):
            self.items.add_label(label[1], self.source.span(*label.span()))

    def inline(self, start: int, end: int) -> None:
        self.formula_in(self.stream.text[start:end], start, display=False)

    def is_quoted(self, span: Span) -> bool:
        return self.source.line_start(span.line, 8).lstrip().startswith(">")

    def dollar(self, token: Token) -> None:
        stream = self.stream
        ahead = _INLINE.match(stream.text, stream.position)
        if stream.pending or not ahead or not ahead[1]:
            super().dollar(token)
        elif ahead[2] and ahead[1][0] == ahead[1][-1] == "`" and not re.match(INLINE_CODE, ahead[1]):
            self.inline(ahead.start() + 1, ahead.end() - 2)  # GitHub's $`...`$
            stream.position = ahead.end()
        elif ahead[2] and _is_mathematics(ahead[1], stream.text[ahead.end() : ahead.end() + 1]):
            super().dollar(token)
        elif not ahead[2] and _RELATION.search(ahead[1]) and not ahead[1].lstrip()[:1].isdigit():
            self.items.add(Unread("this formula was not read: $ is never closed by $", token.span))


def alternatives(patterns: dict[str, str], *others: str) -> re.Pattern[str]:
    return re.compile(
        "|".join([*(f"(?P<{name}>{each})" for name, each in patterns.items()), *others]), re.MULTILINE
    )


def _is_mathematics(inside: str, after: str) -> bool:
    """Pandoc wants no space inside either dollar and no digit after the second.

    Jupyter and MathJax ask for less, so what fails that is still a formula unless it reads as prose.
    """
    if not (inside[0].isspace() or inside[-1].isspace() or after.isdigit()):
        return True
    is_price = inside.lstrip()[:1].isdigit() and not re.search(r"[\\^_=]", inside)
    is_padded = inside[0].isspace() and inside[-1].isspace()
    if is_price and not is_padded:
        return False
    return not _WORDS.search(_NOT_PROSE.sub(" ", inside)) or (is_padded and bool(_RELATION.search(inside)))
