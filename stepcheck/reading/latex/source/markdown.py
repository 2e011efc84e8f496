"""Markdown, with what Pandoc, Quarto, bookdown, MyST, GitHub, Hugo and Jekyll add to it.

Mathematics, macros and LaTeX's own commands are left to the `LatexScanner` that this one extends.
"""

import re
from dataclasses import replace
from pathlib import PurePath

from stepcheck.reading.latex.source.document import Unread
from stepcheck.reading.latex.source.items import CODE
from stepcheck.reading.latex.source.markup import CODE_DIRECTIVES, LINE_OPENINGS, MarkupScanner, alternatives
from stepcheck.reading.latex.source.restructured import RestructuredScanner
from stepcheck.reading.latex.source.scanner import RELATION, Scan
from stepcheck.reading.latex.source.settings import apply_settings, mathjax_definitions
from stepcheck.reading.latex.source.structure import part_name
from stepcheck.reading.latex.source.tex import define
from stepcheck.reading.latex.tokens import Token
from stepcheck.span import Source, Span

_LINE_OPENINGS = {
    "front_matter": r"\A\s*+---[ \t]*\n(?=[\w\"'-]+ ?:|#)(?P<yaml>(?s:.*?))\n(?:---|\.\.\.)[ \t]*$",
    "toml": r"\A\s*+\+\+\+[ \t]*\n(?=[\w-]+ ?=)(?s:.*?)\n\+\+\+[ \t]*$",
    "fence": r"[ \t>]*+(?:[-*+] +|\d+\. +)?(?P<marks>`{3,}+(?=[^`\n]*$|\{)|~{3,}+|:{3,}+)[ \t]*+(?P<info>.*)",
    "remark": r"[ \t]*+(?:%|\[(?://|comment)\]: ).*",
    "heading": r" {0,3}(?P<hashes>#{1,6})[ \t]",
    "underlined": r"(?=[A-Za-z][^\n$]*+\n(?:={3,}|-{3,})[ \t]*$).*\n.*",
    "target": r"\([\w:.-]+\)=$",
    **LINE_OPENINGS,
    "indented": r"(?<=\n\n)(?: {4}|\t)(?=[ \t]*+\S)",
    "paragraph": r"(?<=\n\n) *+(?=[A-Za-z])",
}
_WITHIN_A_LINE = {
    "comment": r"<!--",
    "role": r"\{math\}`(?P<latex>[^`]{1,2000}+)`",
    "citation": (
        r"\\@ref\((?P<bookdown>[\w:.-]+)\)|(?<!\w)@(?P<quarto>eq-[\w-]*\w)"
        r"|\{eq\}`(?P<myst>[^`\n]++)`"
    ),
    "leanpub": r"\{\$\$\}(?P<between>(?s:.){1,5000}?)\{/\$\$\}",
    "code": r"`+",
    "label": r"\{#(?P<name>eq[-:][\w:-]+)[^{}\n]*+\}",
    "include": r"\{\{< *include +\"?(?P<file>[^\"<>\n]+?)\"? *>\}\}",
    "wrapped": (
        r"\{\{[<%] *(?P<hugo>katex|math)\b[^<>\n]*+[>%]\}\}|\{% *(?P<liquid>katex|math|latex)\b[^%\n]*+%\}"
        r"|<(?P<tag>d-math|math(?=>)|script(?= type=.math/tex)|div(?= class=.math\b))[^<>\n]*+>"
    ),
    "hidden": (
        r"<(?P<element>pre|code|tt|kbd|script|style|del|s|strike)(?: [^<>\n]*)?>"
        r"|\{% *(?P<block>comment|highlight)\b"
    ),
    "html_heading": r"<h(?P<rank>[1-6])\b[^<>\n]*+>(?=(?P<words>[^<\n]*))",
    "escaped": r"\\\[(?:\\\[)?(?=[^\n\\=<>^_+]{0,200}(?:[A-Za-z]{4}|@)[^\n\\=<>^_+]{0,200}\\\])",
    "doubled": r"\\\\(?:\[(?![\d.]+[a-z]{2}\])|\()",
    "qed": r"[∎□■◻]|\$(?:\\hfill ?)?\\(?:(?:black)?square|Box|qed)\$(?=[ \t]*$)",
    "picture": r"(?:\]\(|<img [^<>\n]*?)https?://(?:latex\.codecogs|render\.githubusercontent)[^\s\"]*+",
    "unseen": (
        r"\]\([^\s()]*+(?:\([^\s()]*+\)[^\s()]*+)*\)|https?://[^\s)]++|~~[^~\n]++~~|\{[a-z:]++\}(?=`)"
        r"|</?[a-z][a-z0-9]*+(?: [^<>\n$]*+)?/?>|\*++|(?<!\w)_++|_++(?!\w)|\[|(?<![^\n> ])>(?<![\w$)] >)"
    ),
}
# The chunks of knitr and Quarto that hold no code.
_PROSE_CHUNKS = frozenset({"block", "block2", "asis", "=latex", "=tex", "=html", "=markdown"})
_ENGINES = frozenset(
    """r python julia bash sh sql stan rcpp js css ojs octave matlab stata sas dot cat verbatim embed
    comment""".split()  # noqa: SIM905
)
_DIRECTIVE = re.compile(r"\{([=\w:-]+)")
_ATTRIBUTE = re.compile(r"(?<![\w=\"'-])[.#]?([A-Za-z][\w:]*+)(?![=\"'])")
_CHILD = re.compile(r"\bchild ?[=:] ?(?:c\()?[\"']?([^\"'\s,)}]+)")
_TITLE = re.compile(r"\b(?:name|title)=[\"']([^\"']*)")
_DISPLAYED_STEP = re.compile(
    rf"(?:\$\$|\\\[|\\begin\{{(?:align|equation)|\.\. math::)(?s:.){{0,500}}?{RELATION}"
)
_STEP = re.compile(rf"(?:\$|\\\[|\\begin)[^$]{{0,500}}?{RELATION}")
_LABEL_AFTER = re.compile(r"[ \t]*+\((?P<label>[\w:.*-]{1,60})\)[ \t]*$", re.MULTILINE)
_LIST_OR_BOX = re.compile(r"\s*(?:[-*+]|\d+[.)]|\(?\w{1,4}[.)])\s|!!!|\?\?\?|:::|<|\[\^|\s")
_INDENTED_BLOCK = re.compile(r"(?:(?: {4}|\t).*\n?|[ \t]*\n)+")
_OPENS_DISPLAY = re.compile(r"[ \t]*(?:\$\$|\\\[|\\begin)")
_MAX_CODE_SPAN = 2000


class MarkdownScanner(MarkupScanner):
    line_opening = alternatives(_LINE_OPENINGS)
    special = alternatives(_WITHIN_A_LINE, r"[\\$^]")
    stops = re.compile(r"[\n\\$^<>{`@\][*_~∎□■◻]|h(?=ttps?:)")

    def __init__(self, source: Source, scan: Scan) -> None:
        super().__init__(source, scan)
        suffix = PurePath(source.path).suffix.lower()
        self._indents_code = suffix != ".txt"
        self._runs_chunks = suffix in (".rmd", ".qmd")
        self._fences: list[str] = []  # the marks of the open blocks of prose
        self._absent: set[str] = set()  # closing tags that do not come again
        self._block_start = -1  # where the last of them begins

    def markup(self, match: re.Match[str]) -> None:
        stream, span = self.stream, self.source.span(*match.span())
        stream.position = match.end()
        match match.lastgroup:
            case "front_matter":
                apply_settings(match["yaml"], span, self.scan)
            case "fence":
                self._fence(match, span)
            case "remark":
                stream.note_comment(*match.span(), opener=match.start())
            case "heading":
                title = self.source.line(span.line)[match.end() - match.start() :]
                if match.start() != self._block_start:  # or else it is the title of a Quarto block
                    self.outline.heading(title.partition("{")[0].strip("#*_ \t"), len(match["hashes"]), span)
            case "html_heading":
                self.outline.heading(match["words"].strip(), int(match["rank"]), span)
            case "underlined":
                self.outline.heading(match[0].split("\n")[0].strip(), 1 if "=" in match[0][-3:] else 2, span)
            case "indented":
                self._indented(match.start())
            case "comment":
                stream.position = match.start()
                stream.skip_comment()
            case "code":
                end = stream.text.find(match[0], match.end(), match.end() + _MAX_CODE_SPAN)
                if end >= 0 and "\n\n" not in stream.text[match.end() : end]:
                    stream.position = end + len(match[0])
                    self.items.add_words(CODE, span)
            case "role":
                self.inline(*match.span("latex"))
            case "leanpub":
                is_display = (
                    stream.text[max(match.start() - 1, 0)]
                    == "\n"
                    == stream.text[match.end() : match.end() + 1]
                )
                self.formula_in(match["between"], match.start("between"), display=is_display)
            case "wrapped":
                self._wrapped(match)
            case "hidden":
                self._skip_to(f"</{match['element']}>" if match["element"] else f"end{match['block']}")
                if match["element"] == "script":
                    define(
                        mathjax_definitions(stream.text[match.end() : stream.position]), span.path, self.scan
                    )
            case "picture":
                self.items.add(Unread("this formula was not read: it is the address of a picture", span))
            case "include":
                self.scan.files.include(match["file"], span, self.scan)
            case "citation":
                self.items.add_citation([match["bookdown"] or match["quarto"] or match["myst"]], span)
            case "label":
                self.items.add_label(match["name"], span)
            case "doubled":
                self.formula(Token(match[0], span), r"\\]" if match[0][-1] == "[" else r"\\)")
            case _:
                super().markup(match)

    def formula(self, opener: Token, closer: str) -> None:
        """A display may have its label, or a typed number, behind it."""
        super().formula(opener, closer)
        stream = self.stream
        if (
            closer == "$$"
            and not stream.pending
            and (after := _LABEL_AFTER.match(stream.text, stream.position))
        ):
            self.items.add_label(after["label"], self.source.span(*after.span()))
            stream.position = after.end()

    def _skip_to(self, closer: str) -> None:
        """A tag that is never closed was meant as text, like the `<s>` that starts a sentence."""
        if closer not in self._absent and self.stream.text.find(closer, self.stream.position) >= 0:
            self.stream.skip_past(closer)
        else:
            self._absent.add(closer)

    def _wrapped(self, match: re.Match[str]) -> None:
        """Mathematics between a site generator's tags."""
        name = match["hugo"] or match["liquid"] or match["tag"]
        closing = re.compile(
            rf"\{{\{{[<%] */ *{name} *[>%]\}}\}}|\{{% *end{name} *%\}}|</{name}>"
            rf"|<{name}\b|\{{.{{1,3}}{name}\b"
        )
        end = closing.search(self.stream.text, match.end())
        if end and ("/" in end[0] or "end" in end[0]):
            inside = self.stream.text[match.end() : end.start()]
            is_display = bool(re.search("display|block", match[0])) or inside.lstrip(" ").startswith(
                ("\n", "$$")
            )
            self.formula_in(inside, match.end(), display=is_display or name == "div")
            self.stream.position = end.end()

    def _fence(self, match: re.Match[str], span: Span) -> None:
        marks, info = match["marks"], match["info"].rstrip(": \t")
        self.items.add_words("\n\n", span)
        if not info and self._closes(marks, span):
            return
        directive = _DIRECTIVE.match(info)
        name = directive[1].lower() if directive else ""
        argument = info.partition("}")[2].strip()
        if name == "math" or info in ("math", "katex"):
            start = match.start("info") + (info.find("}") + 1 or len(info))
            self.math_directive(start, self._skip_block(marks))
        elif name == "eval-rst":
            start, end = match.end(), self._skip_block(marks)
            piece = Source(span.path, self.stream.text[start:end], span.cell, span.end_line, span.end_column)
            RestructuredScanner(piece, replace(self.scan, sources={})).run()
        elif name == "include":
            self._skip_block(marks)
            self.scan.files.include(argument, span, self.scan)
        elif self._holds_prose(marks, name, argument):
            self._begin_block(match, name, argument, span)
        elif info or marks[0] != ":":
            end = self._skip_block(marks)
            if child := name == "r" and _CHILD.search(
                self.stream.text, match.start(), min(end, match.end() + 200)
            ):
                self.scan.files.include(child[1], span, self.scan)
            if end == len(self.stream.text) and _STEP.search(self.stream.text, match.end()):
                self.items.add(
                    Unread("this block of code is never closed, so the text after it was not read", span)
                )
            is_unknown = name and name not in CODE_DIRECTIVES and name not in _ENGINES
            if is_unknown and _DISPLAYED_STEP.search(self.stream.text, match.end(), end):
                self.items.add(Unread(f"the mathematics in a {{{name[:40]}}} block is not read", span))

    def _holds_prose(self, marks: str, name: str, argument: str) -> bool:
        """In MyST any directive but a few does. For knitr, a name that is not known is a language."""
        if name == "raw":
            return argument.lower() in ("latex", "tex", "html")
        if name in CODE_DIRECTIVES or name in _ENGINES or not name:
            return (
                marks[0] == ":" and not name and not self.stream.text.endswith(marks, 0, self.stream.position)
            )
        return marks[0] == ":" or not self._runs_chunks or name in _PROSE_CHUNKS or bool(part_name(name))

    def _begin_block(self, match: re.Match[str], name: str, argument: str, span: Span) -> None:
        names = (
            [name]
            if name and name not in ("admonition", "block", "block2")
            else _ATTRIBUTE.findall(match["info"])
        )
        part = next(filter(None, map(part_name, names)), "")
        title = titled[1] if (titled := _TITLE.search(match["info"])) else argument
        closer = f"fence {len(self._fences)}"
        if name.endswith("-end"):  # sphinx-exercise marks the two ends of a block with two directives
            self.outline.end(name.removesuffix("-end"), span)
        elif name.endswith("-start"):
            self.outline.begin(part, title, span, name.removesuffix("-start"))
        else:
            self.outline.begin(part, title, span, closer)
        self._fences.append(match["marks"])
        self._block_start = self.options_end(min(match.end() + 1, len(self.stream.text)))
        self.stream.position = self._block_start

    def _closes(self, marks: str, span: Span) -> bool:
        if not self._fences or self._fences[-1][0] != marks[0]:
            return False
        if marks[0] != ":" and len(marks) < len(self._fences[-1]):
            return False
        self._fences.pop()
        self.outline.end(f"fence {len(self._fences)}", span)
        return True

    def _skip_block(self, marks: str) -> int:
        """Step over the closing fence, and give the offset at which it begins."""
        stream = self.stream
        closing = re.compile(rf"\n[ \t>]*+{marks}{marks[0]}*[ \t]*$", re.MULTILINE)
        end = closing.search(stream.text, stream.position)
        stream.position = end.end() if end else len(stream.text)
        return end.start() if end else len(stream.text)

    def _indented(self, start: int) -> None:
        """Indented lines are code, unless they belong to a list or a box, or plainly open a display."""
        text = self.stream.text
        above = text[max(start - _MAX_CODE_SPAN, 0) : start].rstrip().rpartition("\n\n")[2]
        listed = any(_LIST_OR_BOX.match(line) for line in above.split("\n"))
        block = _INDENTED_BLOCK.match(text, start)
        if self._indents_code and block and not listed and not _OPENS_DISPLAY.match(text, start):
            self.stream.position = block.end()
            if step := _DISPLAYED_STEP.search(text, start, block.end()):
                reason = "this mathematics was not read: it is indented, which makes it code"
                self.items.add(Unread(reason, self.source.span(step.start(), step.start() + 2)))
