"""LaTeX outside its formulas: environments, headings, definitions, inputs, and text that is switched off."""

import re
from collections.abc import Callable

from stepcheck.reading.latex.source.conditionals import hides_solutions
from stepcheck.reading.latex.source.definitions import DEFINERS
from stepcheck.reading.latex.source.document import Unread
from stepcheck.reading.latex.source.items import CODE
from stepcheck.reading.latex.source.macros import Macro
from stepcheck.reading.latex.source.scanner import RELATION, Scan, Scanner
from stepcheck.reading.latex.source.stream import Stream, Unclosed
from stepcheck.reading.latex.source.structure import RUN_IN_HEADING, part_name
from stepcheck.reading.latex.syntax import vocabulary as known
from stepcheck.reading.latex.tokens import UNREADABLE, Fault, Token, environment_name, plain_text
from stepcheck.span import Source

_HEADINGS = {
    **{rf"\{'sub' * depth}section": 2 + depth for depth in range(3)},
    r"\chapter": 1,
    r"\frametitle": 4,
    r"\paragraph": 5,
    r"\subparagraph": 6,
}
_CODE = frozenset(
    """verbatim Verbatim lstlisting minted comment alltt filecontents Sinput Soutput Highlighting pycode
    luacode asy tikzcd""".split()  # noqa: SIM905
)
_PSEUDOCODE = frozenset({"algorithmic", "algorithm", "algorithmize"})
_PICTURES = frozenset({"tikzpicture", "pspicture", "picture", "circuitikz"})
_LISTS = frozenset(
    {"enumerate", "itemize", "description", "parts", "subparts", "questions", "compactenum", "list"}
)
_MATHEMATICS = known.DISPLAY_ENVIRONMENTS | known.MATRIX_ENVIRONMENTS | known.CASES_ENVIRONMENTS | {"math"}
_ONLY_IN_MATHEMATICS = (
    known.LETTERS | known.commands("frac sum prod int sqrt partial nabla left hat cdot") | {"^", "&"}
)

_STEP = re.compile(rf"\$[^$]*?{RELATION}")
_DISPLAY = re.compile(r"\$\$|(?<!\\)\\\[|\\begin\{(?:align|equation|gather)")
_RELATION = re.compile(RELATION)
_DELIMITED = re.compile(
    r"\$[^$]*\$|\\\(.*?\\\)|`[^`]*`|<[a-z][^<>]*>|\]\([^()]*\)|\[[^][=]*=[^][]*\]|https?:\S*"
)
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n|\Z")
_RUN_IN = re.compile(rf"\s*({RUN_IN_HEADING})\s*[.:]?\s*")
_NEXT_CHOICE = re.compile(r"\\(?:choice|[Cc]orrect[Cc]hoice|end\{\w*(?:choices|checkboxes)\})|\Z")
_BARE_FILE_NAME = re.compile(r" +([\w./-]+)")
_LONGEST_LINE = 2000


def define(latex: str, path: str, scan: Scan) -> None:
    """Take the macros of some LaTeX that is no part of the document."""
    LatexScanner(Source(path, latex), scan.for_macros()).run()


class LatexScanner(Scanner):
    special = re.compile(r"[\\${}~^]|&(?= ?=)|(?P<comment>%)|(?P<chunk><<.*>>=)")

    def __init__(self, source: Source, scan: Scan) -> None:
        super().__init__(source, scan)
        self._outer_macros: list[dict[str, Macro]] = []  # for each open group, the meanings that it hides
        self._quiet_until = 0  # mathematics without delimiters is reported once a paragraph

    def markup(self, match: re.Match[str]) -> None:
        if match.lastgroup == "comment":
            self.stream.skip_comment()
        else:  # R code, in Sweave and knitr
            self.stream.skip_past("\n@")

    def token(self, token: Token) -> None:
        text = token.text
        if isinstance(token, Fault):
            self.items.add(Unread(text, token.span))
        elif text == "$":
            self.dollar(token)
        elif text == "{":
            self._outer_macros.append({})
        elif text == "}":
            self._close_group()
        elif command := _COMMANDS.get(text):
            command(self, token)
        elif name := environment_name(text):
            (self._begin if text.startswith(r"\begin") else self._end)(name, token)
        elif text != UNREADABLE:
            if text in _ONLY_IN_MATHEMATICS:
                self._report_undelimited(token)
            self.items.add_words("\n\n" if text == r"\par" else plain_text([token]), token.span)

    def _report_undelimited(self, token: Token) -> None:
        """A relation among mathematical commands, in the prose: something opened it that is not known."""
        stream = self.stream
        if stream.position < self._quiet_until:
            return
        first, last = self.source.bounds(token.span.line)
        self._quiet_until = min(last, stream.position + _LONGEST_LINE)
        line = stream.text[max(first, stream.position - _LONGEST_LINE, 0) : self._quiet_until]
        if _RELATION.search(_DELIMITED.sub("", line)) and (
            end := _PARAGRAPH_END.search(stream.text, stream.position)
        ):
            self._quiet_until = end.end()
            reason = (
                r"this mathematics was not read, since no known delimiter, such as \[ or a dollar, opens it"
            )
            self.items.add(Unread(reason, token.span))

    # Environments

    def _begin(self, name: str, token: Token) -> None:
        closer = r"\end" + token.text[token.text.index("{") :]
        if name in _MATHEMATICS:
            self.formula(token, closer)
        elif not self._skips(name, closer, token):
            self._outer_macros.append({})
            if name == "document":
                self._quiet_until = 0
            if part := self.scan.theorems.get(name) or part_name(name):
                self.outline.begin(part, self._title(), token.span, name)
                return
            if name in ("tabular", "longtable"):  # its columns may be declared with dollars
                self.stream.optional()
                self.stream.argument()
            if name in _LISTS:
                self.outline.begin("", "", token.span, name)
            if name.endswith("frame") and self.stream.optional() and self.stream.comes_next("{"):
                self._heading(Token(r"\frametitle", token.span))
            self.items.add_words("\n\n" if name != "subequations" else " ", token.span)

    def _skips(self, name: str, closer: str, token: Token) -> bool:
        """Step over code, a picture with its labels, or text that is switched off."""
        stream = self.stream
        is_skipped = name in _CODE or name in _PSEUDOCODE or name in self.scan.excluded
        if stream.pending or not (is_skipped or name in _PICTURES):
            return False
        start = stream.position
        stream.skip_past(closer)
        if not stream.text.endswith(closer, start, stream.position):
            raise Unclosed(closer)
        if not is_skipped and _DISPLAY.search(stream.text, start, stream.position):
            stream.position = start
            return False
        if name in _PSEUDOCODE and _STEP.search(stream.text, start, stream.position):
            self.items.add(Unread("the mathematics of an algorithm is not read", token.span))
        return True

    def _end(self, name: str, token: Token) -> None:
        if name == "document":
            self._stop(token)
        elif not self.resume(token):
            self._close_group()
            self.outline.end(name, token.span)

    def _close_group(self) -> None:
        if self._outer_macros:
            self.scan.expander.defined.update(self._outer_macros.pop())

    # Commands, each of which is given the token just taken

    def _open_formula(self, token: Token) -> None:
        self.formula(token, r"\)" if token.text == r"\(" else r"\]")

    def _ensure_mathematics(self, token: Token) -> None:
        tokens, end = self.stream.argument()
        self.stream.push([Token(r"\(", token.span), *tokens, Token(r"\)", end or token.span)])

    def _define(self, token: Token) -> None:
        is_local = bool(self._outer_macros) and not self.markdown and token.text != r"\gdef"
        for name, hidden in self.scan.expander.define(token.text, self.stream).items():
            if is_local:
                self._outer_macros[-1].setdefault(name, hidden)

    def _heading(self, token: Token) -> None:
        self.stream.accept("*")
        self.stream.optional()
        title, _ = self.stream.argument()
        self.outline.heading(plain_text(title).strip(), _HEADINGS[token.text], token.span)
        self.stream.push([*title, Token(r"\par", token.span)])

    def _emphasis(self, token: Token) -> None:
        r"""A run-in label, as in `\textbf{Example 2.}` or `{\bf Proof:}`, if it opens its line."""
        stream = self.stream
        before = self.source.line_start(token.span.line, min(token.span.column - 1, 80))
        if re.sub(r"\\[A-Za-z]+|[\s{\\]", "", before):
            return
        is_switch = token.text in known.FONT_SWITCHES or token.text in (r"\bfseries", r"\em")
        ahead = stream.ahead(120)
        words = re.match(r"([^{}]*)\}" if is_switch else r"\s*\{([^{}]*)\}", ahead)
        if words and (label := _RUN_IN.fullmatch(words[1])):
            if is_switch:
                stream.until("}")
                self._close_group()
            else:
                stream.argument()
            stream.accept(".") or stream.accept(":")
            self.outline.run_in(label[1].replace("~", " "), token.span)

    def _item(self, token: Token) -> None:
        label = self._title()
        if token.text == r"\question":
            self.outline.run_in("Question", token.span)
        else:
            self.outline.item(label, None, token.span)

    def _title(self) -> str:
        """The optional argument of a theorem or an item. Mathematics in it is then read too."""
        tokens = self.stream.optional()[0]
        if any(each.text == "$" for each in tokens):
            self.stream.push([*tokens, Token(r"\par", tokens[-1].span)])
        return plain_text(tokens).strip()

    def _end_of_proof(self, token: Token) -> None:
        self.outline.conclude(token.span)

    def _wrong_choice(self, token: Token) -> None:
        """The wrong answers to a multiple-choice question are nobody's claim."""
        if not self.stream.pending and (end := _NEXT_CHOICE.search(self.stream.text, self.stream.position)):
            self.stream.position = end.start()

    def _citation(self, token: Token) -> None:
        self.stream.accept("*")
        self.items.add_citation([label.strip() for label in self.stream.word().split(",")], token.span)

    def _new_theorem(self, token: Token) -> None:
        self.stream.accept("*")
        name, _ = self.stream.word(), self.stream.optional()
        self.scan.theorems[name] = part_name(self.stream.word())

    def _exclude(self, token: Token) -> None:
        if token.text.startswith(r"\include"):
            self.scan.excluded.discard(self.stream.word())
        elif not hides_solutions(name := self.stream.word()):
            self.scan.excluded.add(name)

    def _input(self, token: Token) -> None:
        stream = self.stream
        stream.accept("*")
        if token.text.endswith(("import", "from")):
            name = f"{stream.word() or '.'}/{self._file_name()}"
        elif bare := not stream.pending and _BARE_FILE_NAME.match(stream.text, stream.position):
            stream.position, name = bare.end(), bare[1]
        else:
            name = self._file_name()
        self.scan.files.include(name, token.span, self.scan)

    def _file_name(self) -> str:
        """With its macros expanded, as in a folder's name that is defined once."""
        stream = Stream(Source(self.source.path, ""))
        stream.push(self.stream.argument()[0])
        tokens = iter(lambda: self.scan.expander.take(stream), None)
        return "".join(token.text for token in tokens).strip().strip('"')

    def _package(self, token: Token) -> None:
        self.stream.optional()
        is_class = "class" in token.text.lower()
        if is_class:
            # A preamble is full of options that look like relations.
            self._quiet_until = len(self.stream.text)
        for name in map(str.strip, self._file_name().split(",")):
            if not self.scan.files.load(name + (".cls" if is_class else ".sty"), token.span, self.scan):
                self.scan.expander.use_package(name)

    def _without_prose(self, token: Token) -> None:
        self.stream.accept("*")
        self.stream.optional()
        self.stream.argument()

    def _code(self, token: Token) -> None:
        self._without_prose(token)
        self.items.add_words(CODE, token.span)

    def _address(self, token: Token) -> None:
        """A per cent sign in it begins no comment."""
        if self.stream.comes_next("{") and not self.stream.pending:
            self.stream.skip_past("}")

    def _inline_code(self, token: Token) -> None:
        stream = self.stream
        stream.accept("*")
        if token.text != r"\verb":
            stream.optional()
        if token.text == r"\mintinline":
            stream.argument()
        if not stream.pending and stream.position < len(stream.text):
            mark = stream.text[stream.position]
            stream.position += 1
            stream.skip_past("}" if mark == "{" else mark)

    def _stop(self, token: Token) -> None:
        self.stream.position = len(self.stream.text)


_Command = Callable[[LatexScanner, Token], None]
_NAMED: dict[str, _Command] = {
    "( [": LatexScanner._open_formula,
    "ensuremath": LatexScanner._ensure_mathematics,
    "textbf textit textsc emph underline bf it bfseries em": LatexScanner._emphasis,
    "item part subpart question": LatexScanner._item,
    "qed": LatexScanner._end_of_proof,
    "choice": LatexScanner._wrong_choice,
    "newtheorem": LatexScanner._new_theorem,
    "excludecomment excludeversion includecomment includeversion": LatexScanner._exclude,
    "input include subfile import subimport inputfrom subinputfrom SweaveInput": LatexScanner._input,
    "usepackage RequirePackage documentclass LoadClass LoadClassWithOptions": LatexScanner._package,
    """label cite citep citet includegraphics vspace hspace color textcolor bibliography pageref index
    bibliographystyle pagestyle thispagestyle hypersetup lstset tikzset
    phantom""": LatexScanner._without_prose,
    "verb lstinline mintinline": LatexScanner._inline_code,
    "Sexpr code texttt": LatexScanner._code,
    "url href": LatexScanner._address,
    "endinput": LatexScanner._stop,
}
_COMMANDS: dict[str, _Command] = {
    **{name: command for names, command in _NAMED.items() for name in known.commands(names)},
    **dict.fromkeys(DEFINERS, LatexScanner._define),
    **dict.fromkeys(_HEADINGS, LatexScanner._heading),
    **dict.fromkeys(known.CITATIONS, LatexScanner._citation),
}
