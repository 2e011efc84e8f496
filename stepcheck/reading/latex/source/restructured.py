"""reStructuredText as Sphinx reads it: the `math` role and directive, headings, and indented blocks."""

import re

from stepcheck.reading.latex.source.markup import CODE_DIRECTIVES, LINE_OPENINGS, MarkupScanner, alternatives
from stepcheck.reading.latex.source.scanner import Scan
from stepcheck.reading.latex.source.structure import part_name
from stepcheck.span import Source, Span

_ADORNMENT = r"[-=~^\"'`#*+.:_]"
_LINE_OPENINGS = {
    "directive": (
        r"(?P<margin>[ \t]*+(?:[-*+] +|\d+\. +)?)"
        r"\.\. +(?:\|[^|\n]+\| +)?(?P<name>[\w:-]+?) ?::(?=\s|$)"
    ),
    "remark": r"[ \t]*+\.\.(?: (?!\[)|$)",
    "heading": (
        rf"(?P<over>{_ADORNMENT}{{3,}}\n)?[ ]*+(?P<words>\w.*)\n"
        rf"(?P<mark>{_ADORNMENT})(?P=mark){{2,}}[ \t]*$"
    ),
    "doctest": r"[ \t]*+>>> (?:.+\n?)*",
    **LINE_OPENINGS,
    "paragraph": r"(?<=\n\n) *+(?=[A-Za-z:])",
}
_WITHIN_A_LINE = {
    "literal": r"``.{1,500}?``(?!`)",
    "role": r"(?::(?P<role_name>[\w:-]{1,40}):)?`(?P<content>[^`]{1,2000}+)`(?P<after>:math:|_*)",
    "literal_block": r"::[ \t]*+(?=\n[ \t]*\n)",
    "unseen": r"\*++|https?://\S++",
}


class RestructuredScanner(MarkupScanner):
    line_opening = alternatives(_LINE_OPENINGS)
    special = alternatives(_WITHIN_A_LINE, r"[\\$]")
    stops = re.compile(r"[\n\\$:`*]|h(?=ttps?:)")

    def __init__(self, source: Source, scan: Scan) -> None:
        super().__init__(source, scan)
        self._adornments: list[tuple[str, bool]] = []  # a heading's level is the order in which its look came
        self._default_role = ""

    def markup(self, match: re.Match[str]) -> None:
        stream, span = self.stream, self.source.span(*match.span())
        stream.position = match.end()
        match match.lastgroup:
            case "directive":
                self._directive(match, span)
            case "remark":
                stream.position = self._block_end(match.end(), match[0].index("."))
                stream.note_comment(match.end(), stream.position, opener=match.start())
            case "heading":
                look = match["mark"], bool(match["over"])
                if look not in self._adornments:
                    self._adornments.append(look)
                self.outline.heading(match["words"].strip(), self._adornments.index(look) + 1, span)
            case "role":
                role = match["role_name"] or match["after"].strip(":") or self._default_role
                if role == "math":
                    self.inline(*match.span("content"))
                elif role in ("eq", "math:numref"):
                    self.items.add_citation([match["content"]], span)
            case "literal_block":
                line = self.source.line_start(span.line, 200)
                stream.position = self._block_end(match.end(), len(line) - len(line.lstrip()))
            case _:
                super().markup(match)

    def _directive(self, match: re.Match[str], span: Span) -> None:
        stream, name, indent = self.stream, match["name"].lower(), len(match["margin"])
        argument = self.source.line(span.line)[len(match[0]) :].strip()
        self.outline.paragraph(indent, span)
        if name == "math":
            stream.position = self._block_end(match.end(), indent)
            self.math_directive(match.end(), stream.position)
        elif name in CODE_DIRECTIVES or name in ("include", "default-role", "role"):
            stream.position = self._block_end(match.end(), indent)
            if name == "default-role":
                self._default_role = argument
            elif name == "include" and ":literal:" not in stream.text[match.end() : stream.position]:
                self.scan.files.include(argument, span, self.scan)
        else:
            self.outline.begin(
                part_name(argument if name == "admonition" else name), argument, span, indent=indent
            )

    def _block_end(self, start: int, indent: int) -> int:
        """The end of the line at `start`, and of the lines under it that are indented more than `indent`."""
        block = re.compile(rf".*(?:\n(?:[ \t]*+\n)*+(?: {{{indent + 1}}}| *+\t).*)*+").match(
            self.stream.text, start
        )
        return block.end() if block else start
