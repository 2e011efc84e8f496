r"""Conditionals, which decide what part of a text or of a macro's body is in force.

TeX's kind (`\ifx … \else … \fi`) is followed by `Branches`. LaTeX's kind takes its two branches as
arguments, and is a function in `CHOICES`.
"""

import re
from collections.abc import Callable

from stepcheck.reading.latex.source.definitions import Lookup
from stepcheck.reading.latex.source.macros import NO_VALUE, TRUE
from stepcheck.reading.latex.source.stream import Stream, Unclosed
from stepcheck.reading.latex.tokens import UNREADABLE, Token, is_command

_MAX_OPEN = 50
_INTEGERS = re.compile(r"(-?\d{1,9})([<=>])(-?\d{1,9})")
_SOLUTIONS = re.compile(r"sol(?:ution|n|s?$)|answer|proof|instructor|teacher", re.IGNORECASE)
_SWITCH = re.compile(r"[\s\d]*\\([A-Za-z]+)")
_NOTHING = (r"\empty", r"\@empty")


def hides_solutions(name: str) -> bool:
    """Whether a switch only keeps text from the students. Its author wants that text checked."""
    return bool(_SOLUTIONS.search(name))


def is_conditional(text: str, stream: Stream) -> bool:
    r"""Whether the command just taken opens a conditional that `\fi` closes."""
    if not text.startswith(r"\if") or text == r"\iff" or text in CHOICES:
        return False
    return text in (r"\iftrue", r"\iffalse", r"\ifmmode") or not stream.comes_next("{")


class Branches:
    r"""The conditionals that are open. Where a test is not understood, both of its branches are read."""

    def __init__(self, lookup: Lookup, expanded: Callable[[Stream], Token | None]) -> None:
        self.in_mathematics = False
        self._lookup = lookup
        self._expanded = expanded
        self._open: list[bool] = []  # whether each was decided

    def enter(self, command: str, stream: Stream, *, negated: bool = False) -> bool:
        """Step to the branch that is in force. False if that is not known."""
        if len(self._open) == _MAX_OPEN:
            return False
        self._open.append(False)
        holds = self._test(command, stream)
        self._open[-1:] = [holds is not None]
        if holds is negated and _skip(stream, (r"\else", r"\fi")) != r"\else":
            self._open.pop()
        return holds is not None

    def leave(self, command: str, stream: Stream) -> None:
        r"""Carry out an `\else` or a `\fi`."""
        if self._open and (command == r"\fi" or self._open[-1]):
            self._open.pop()
            if command == r"\else":
                _skip(stream, (r"\fi",))

    def _test(self, command: str, stream: Stream) -> bool | None:
        tests_a_name = command in (r"\if", r"\ifx", r"\ifnum", r"\ifdefined")
        if tests_a_name and (switch := _SWITCH.match(stream.ahead(40))) and hides_solutions(switch[1]):
            return None
        match command:
            case r"\iftrue" | r"\iffalse":
                return command == r"\iftrue"
            case r"\ifmmode":
                return self.in_mathematics
            case r"\ifdefined":
                return self._lookup(stream.word()) is not None
            case r"\ifx":
                stream.skip_spaces()
                return self._meaning(stream.take()) == self._meaning(stream.take())
            case r"\if":
                stream.skip_spaces()
                first, second = self._expanded(stream), self._expanded(stream)
                return first is not None and second is not None and first.text == second.text
            case r"\ifnum":
                return self._comparison(stream)
        return None

    def _meaning(self, token: Token | None) -> object:
        text = token.text if token else ""
        macro = self._lookup(text)
        if text in _NOTHING or macro:
            return macro.body if macro else ()
        return None if text[1:].replace("@", "").isalpha() and text != r"\relax" else text

    def _comparison(self, stream: Stream) -> bool | None:
        written = ""
        while len(written) < 20 and (token := self._expanded(stream)):
            if token.text.isdigit() or token.text in ("-", "<", "=", ">"):
                written += token.text
            elif _INTEGERS.fullmatch(written) or not token.text.isspace():
                stream.unread([token])
                break
        if not (match := _INTEGERS.fullmatch(written)):
            return None
        left, right = int(match[1]), int(match[3])
        return {"<": left < right, "=": left == right, ">": left > right}[match[2]]


def _skip(stream: Stream, ends: tuple[str, ...]) -> str:
    """Step over a branch, with the conditionals within it, and give the command that ends it."""
    depth = 0
    before = ""
    while token := stream.take():
        if not depth and token.text in ends:
            return token.text
        depth += (before != r"\newif" and is_conditional(token.text, stream)) - (token.text == r"\fi")
        before = token.text
    raise Unclosed(r"\fi")


def _is_equal(stream: Stream) -> bool | str | None:
    r"""The test of an `\ifthenelse`, if it compares two texts; or the name of its switch."""
    test = "".join(token.text for token in stream.argument()[0] if not token.text.isspace())
    if switch := re.fullmatch(r"\\boolean\{(\w+)\}", test):
        return switch[1]
    if match := re.fullmatch(r"\\equal\{(.*)\}\{([^\\]*)\}|\\isempty\{(.*)\}", test):
        first, second = (match[1], match[2]) if match[3] is None else (match[3], "")
        return first == second if not second or "\\" not in first else None
    return None


Choice = Callable[[Stream], list[Token]]


def _choice(test: Callable[[Stream], bool | str | None], branches: str = "TF") -> Choice:
    def choose(stream: Stream) -> list[Token]:
        holds = test(stream)
        taken = {branch: stream.argument()[0] for branch in branches}
        both = [token for tokens in taken.values() for token in tokens]
        if isinstance(holds, str) and both:
            marks = [Token(text, both[0].span) for text in (rf"\if{holds}", r"\relax", r"\else", r"\fi")]
            return [*marks[:2], *taken["T"], marks[2], *taken["F"], marks[3]]
        if holds is None:
            return [Token(UNREADABLE, both[0].span), *both] if both else []
        return taken.get("T" if holds else "F", [])

    return choose


def _next_character(stream: Stream) -> list[Token]:
    wanted, then, otherwise = stream.word(), stream.argument()[0], stream.argument()[0]
    return then if stream.comes_next(r"{" if wanted == r"\bgroup" else wanted) else otherwise


def _star(stream: Stream) -> list[Token]:
    then, otherwise = stream.argument()[0], stream.argument()[0]
    return then if stream.accept("*") else otherwise


_XPARSE: dict[str, Callable[[Stream], bool]] = {
    "NoValue": lambda stream: stream.word() == NO_VALUE,
    "Value": lambda stream: stream.word() != NO_VALUE,
    "Boolean": lambda stream: stream.word() == TRUE,
    "Blank": lambda stream: not stream.word(),
}
CHOICES: dict[str, Choice] = {
    **{
        rf"\If{name}{ends}": _choice(test, ends)
        for name, test in _XPARSE.items()
        for ends in ("TF", "T", "F")
    },
    **dict.fromkeys((r"\ifblank", r"\ifstrempty", r"\@ifmtarg"), _choice(_XPARSE["Blank"])),
    r"\ifstrequal": _choice(lambda stream: stream.word() == stream.word()),
    r"\ifthenelse": _choice(_is_equal),
    r"\@ifstar": _star,
    r"\@ifnextchar": _next_character,
    r"\MakeUppercase": lambda stream: [
        each if is_command(each.text) else Token(each.text.upper(), each.span)
        for each in stream.argument()[0]
    ],
    r"\detokenize": lambda stream: stream.argument()[0],
}
"""Each takes its arguments from the stream, and gives the tokens that stand for them."""
