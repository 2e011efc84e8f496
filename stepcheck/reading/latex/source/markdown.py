"""What Markdown adds to the scanner: code, links, headings, lists, and dollars that are only money."""

import re
from dataclasses import replace

from stepcheck.reading.latex.source.document import Unread
from stepcheck.reading.latex.source.items import Items
from stepcheck.reading.latex.source.scanner import LatexScanner, Reading
from stepcheck.reading.latex.source.structure import RUN_IN_HEADING, part_name
from stepcheck.reading.latex.syntax.tokens import Token
from stepcheck.span import Source

_MARKUP = {
    "front_matter": r"\A\s*+---[ \t]*\n(?=[\w-]+:|#)(?s:.*?)\n(?:---|\.\.\.)[ \t]*$",
    "fence": r"^[ \t>]*+(?:[-*+] +|\d+\. +)?(?P<marks>`{3,}+(?=[^`\n]*$)|~{3,}+)(?P<language>.*)",
    "given": r"^[ \t]*+%(?=[ \t%]*+(?i:givens?) ?:).*",
    "heading": r"^ {0,3}(?P<hashes>#{1,6})[ \t]",
    "underlined": r"^(?=[A-Za-z][^\n$]*+\n(?:={3,}|-{3,})[ \t]*$).*\n.*",
    "division": r"^:{3,}.*",
    "run_in": (
        rf"^[ \t>]*+(?P<stress>[*_]{{0,3}})(?P<title>{RUN_IN_HEADING})"
        r"(?:[.:][*_]{0,3}|(?P=stress)[.:]|(?<=.)[*_]{1,3})"
    ),
    "item": r"^(?P<indent>[ \t]*+)(?P<bullet>[-*+]|\d{1,3}[.)]|\(?[a-z]\)|\([ivx]{1,4}\))[ \t]",
    "indented": r"(?<=\n\n)(?: {4}|\t)(?=[ \t]*+\S)",
    "comment": r"<!--",
    "role": r"\{math\}`(?P<latex>[^`\n]++)`",
    "code": r"`+",
    "html_code": r"<(?P<element>pre|code|script|style)\b[^<>\n]*>",
    "citation": r"\\@ref\((?P<bookdown>[\w:.-]+)\)|(?<!\w)@(?P<quarto>eq-[\w-]*\w)",
    "label": r"\{#(?P<name>eq[-:][\w:-]+)\}",
    "doubled": r"\\\\(?:\[(?![\d.]+[a-z]{2}\])|\()",
    "unseen": (
        r"\]\([^\s()]*+(?:\([^\s()]*+\)[^\s()]*+)*\)|https?://[^\s)]++|~~[^~\n]++~~"
        r"|</?[a-z][a-z0-9]*+(?: [^<>\n$]*+)?/?>|^[ \t]*+>|\*++|(?<!\w)_++|_++(?!\w)|\["
    ),
}
_LIST_OR_BOX = re.compile(r"\s*(?:[-*+]|\d+[.)]|\(?\w{1,4}\))\s|!!!|:::|<|\s")
_INDENTED_BLOCK = re.compile(r"(?:(?: {4}|\t).*\n?|[ \t]*\n)+")
_OPENS_DISPLAY = re.compile(r"[ \t]*(?:\$\$|\\\[|\\begin)")
_INLINE = re.compile(r"((?:[^$\\\n]|\\.|\n(?![ \t]*\n))*+)(\$?)", re.DOTALL)
_SIGN_OF_MATHEMATICS = re.compile(r"[\\^_]")
_SIGN_OF_RELATION = re.compile(r"[=<>]|\\(?:[lg]eq?|sim|propto)\b")
_WORDS = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{2,}[,.;]?\s+[A-Za-z]{2}")
_DIRECTIVE_OPTION = re.compile(r"^:\w+:.*", re.MULTILINE)
_MAX_CODE_SPAN = 2000


class MarkdownScanner(LatexScanner):
    markdown = True
    special = re.compile(
        "|".join(f"(?P<{name}>{pattern})" for name, pattern in _MARKUP.items()) + r"|[\\$]", re.MULTILINE
    )

    def __init__(self, source: Source, reading: Reading) -> None:
        super().__init__(source, reading)
        self._indents_code = not source.path.lower().endswith(".txt")

    def markup(self, match: re.Match[str]) -> None:
        stream, span = self.stream, self.source.span(*match.span())
        stream.position = match.end()
        match match.lastgroup:
            case "front_matter":
                self._read_macros(match[0])
            case "fence":
                self._fence(match)
            case "given":
                stream.note_givens(*match.span())
            case "heading":
                title = self.source.line(span.line)[match.end() - match.start() :]
                self.outline.heading(title.strip("#*_ \t"), len(match["hashes"]), span)
            case "underlined":
                self.outline.heading(match[0].split("\n")[0].strip(), 1 if "=" in match[0][-3:] else 2, span)
            case "division":
                if name := match[0].strip(": {#.}"):
                    self.outline.begin(part_name(name), "", span, ":::")
                else:
                    self.outline.end(":::", span)
            case "run_in":
                self.outline.run_in(match["title"], span)
            case "item":
                self.outline.item(match["bullet"].strip("-*+"), len(match["indent"].expandtabs(4)), span)
            case "indented":
                self._indented(match.start())
            case "comment":
                stream.position = match.start()
                stream.skip_comment()
            case "code":
                end = stream.text.find(match[0], match.end(), match.end() + _MAX_CODE_SPAN)
                if end >= 0 and "\n\n" not in stream.text[match.end() : end]:
                    stream.position = end + len(match[0])
            case "role":
                self._inline(*match.span("latex"))
            case "html_code":
                stream.skip_past(f"</{match['element']}>")
            case "citation":
                self.items.add_citation([match["bookdown"] or match["quarto"]], span)
            case "label":
                self.items.add_label(match["name"], span)
            case "doubled":
                self.formula(Token(match[0], span), r"\\]" if match[0][-1] == "[" else r"\\)")

    def _read_macros(self, front_matter: str) -> None:
        """Pandoc's `header-includes` may define macros. Nothing else up there is mathematics."""
        for line in front_matter.split("\n"):
            if (start := line.find("\\")) >= 0:
                quiet = replace(self.reading, items=Items(), sources={})
                LatexScanner(Source(self.source.path, line[start:]), quiet).scan()

    def _fence(self, match: re.Match[str]) -> None:
        stream = self.stream
        closing = re.compile(rf"^[ \t>]*+{match['marks']}{match['marks'][0]}*[ \t]*$", re.MULTILINE)
        end = closing.search(stream.text, match.end())
        language = match["language"].strip(" {}")
        if end and language in ("math", "=latex", "=tex"):
            line = self.source.span(match.end(), match.end()).line
            inside = _DIRECTIVE_OPTION.sub("", stream.text[match.end() : end.start()])
            piece = Source(
                self.source.path, f"$${inside}$$" if language == "math" else inside, self.source.cell, line
            )
            LatexScanner(piece, replace(self.reading, sources={})).scan()
        stream.position = end.end() if end else len(stream.text)
        self.items.add_words("\n\n", self.source.span(*match.span()))

    def _inline(self, start: int, end: int) -> None:
        """Read mathematics that stands between backticks."""
        span = self.source.span(start, end)
        piece = Source(span.path, f"${self.stream.text[start:end]}$", span.cell, span.line, span.column - 1)
        LatexScanner(piece, replace(self.reading, sources={})).scan()

    def _indented(self, start: int) -> None:
        """Indented lines are code, unless they belong to a list or plainly open a display."""
        text = self.stream.text
        above = text[max(start - _MAX_CODE_SPAN, 0) : start].rstrip().rpartition("\n\n")[2]
        listed = any(_LIST_OR_BOX.match(line) for line in above.split("\n"))
        block = _INDENTED_BLOCK.match(text, start)
        if self._indents_code and block and not listed and not _OPENS_DISPLAY.match(text, start):
            self.stream.position = block.end()

    def is_quoted(self, opener: Token) -> bool:
        return self.source.line_start(opener.span.line, 8).lstrip().startswith(">")

    def dollar(self, token: Token) -> None:
        stream = self.stream
        ahead = _INLINE.match(stream.text, stream.position)
        if stream.pending or not ahead or not ahead[1]:
            super().dollar(token)
        elif ahead[2] and ahead[1][0] == ahead[1][-1] == "`":  # GitHub's $`...`$
            self._inline(ahead.start() + 1, ahead.end() - 2)
            stream.position = ahead.end()
        elif ahead[2] and not _is_money(ahead[1], stream.text[ahead.end() : ahead.end() + 1]):
            super().dollar(token)
        elif not ahead[2] and _SIGN_OF_RELATION.search(ahead[1]) and not ahead[1][0].isdigit():
            self.items.add(Unread("this formula was not read: $ is never closed by $", token.span))


def _is_money(inside: str, after: str) -> bool:
    """Whether the text between two dollars is prose, as in `$5 and $10`."""
    if not (inside[-1].isspace() or after.isalnum()) or inside[0].isspace():
        return False
    if _SIGN_OF_MATHEMATICS.search(inside):
        return False
    return bool(_WORDS.search(inside)) or (inside[0].isdigit() and "=" not in inside)
