"""Pages in a terminal. Colour only repeats what the signs and words say."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from itertools import zip_longest

import click

from stepcheck.text import Text, columns, convert, printable
from stepcheck.writing import page
from stepcheck.writing.mathematics.unicode import to_unicode
from stepcheck.writing.page import SIGNS, Block, Mark
from stepcheck.writing.render.excerpt import shown_lines
from stepcheck.writing.transliteration import spelled_within

_COLOURS = {"good": "green", "bad": "red", "likely": "cyan", "neutral": "blue", "open": "yellow"}
_WIDEST = 120
_SIGN = "(?:[-−+=≤≥<>⇒⇔∝~]|:=)"
_TIE = "\u00a0"
"""A space at which a line is broken only if it must be."""
_encoding = ContextVar("encoding", default="utf-8")


def show(content: page.Page | Sequence[Block], err: bool = False) -> None:
    """Print it, in colour only on a terminal."""
    width = min(max(shutil.get_terminal_size((_WIDEST, 0)).columns, 40), _WIDEST)
    _echo(lambda: to_terminal(content, width, colour=not os.environ.get("NO_COLOR")), err)


def show_line(line: str) -> None:
    """Print it unbroken."""
    _echo(lambda: line, err=False)


def _echo(render: Callable[[], str], err: bool) -> None:
    token = _encoding.set(getattr(sys.stderr if err else sys.stdout, "encoding", None) or "utf-8")
    try:
        click.echo(_encodable(render()), err=err)
    finally:
        _encoding.reset(token)


def _encodable(text: str) -> str:
    """Spell the text in the terminal's encoding. This is done before it is measured and lined up."""
    encoding = _encoding.get()
    if text.isascii() or encoding.lower().startswith("utf"):
        return text
    return spelled_within(text, lambda character: bool(character.encode(encoding, "ignore")))


def _printable(text: str) -> str:
    return _encodable(printable(text))


def to_terminal(content: page.Page | Sequence[Block], width: int = _WIDEST, colour: bool = False) -> str:
    if isinstance(content, page.Page):
        subtitle = [page.Paragraph(content.subtitle, style="quiet")] if content.subtitle else []
        content = [page.Section(content.title, [*subtitle, *content.blocks])]
    return "\n".join((line if colour else click.unstyle(line)).rstrip() for line in _blocks(content, width))


def to_plain(text: Text) -> str:
    """One line with no control character in it, and its mathematics in Unicode."""
    return printable(convert(text, str, to_unicode))


def _tied(text: Text) -> str:
    return convert(text, _printable, lambda latex: _formula(latex).replace(" ", _TIE))


def _formula(latex: str) -> str:
    """A formula in Unicode, breakable only before a sign that is in no bracket."""
    text, depth = "", 0
    for word in _printable(to_unicode(latex)).split(" "):
        if text:
            text += " " if depth <= 0 and re.fullmatch(_SIGN, word) else _TIE
        text += word
        depth += sum(map(word.count, "([{")) - sum(map(word.count, ")]}"))
    return text


def _width(text: str) -> int:
    return columns(click.unstyle(text))


def _wrapped(text: str, width: int, hanging: int = 0) -> list[str]:
    lines = [""]
    room = max(width - hanging, 10)
    for word in _words(text, room):
        if not lines[-1]:
            lines[-1] = word
        elif _width(lines[-1]) + 1 + _width(word) <= width:
            lines[-1] += " " + word
        else:
            lines.append(" " * hanging + word)
    return [line.replace(_TIE, " ") for line in lines]


def _words(text: str, room: int) -> Iterable[str]:
    for word in text.split(" "):
        terms = re.split(f"{_TIE}(?={_SIGN}{_TIE})", word) if _width(word) > room else [word]
        for term in terms:
            yield from term.split(_TIE) if _width(term) > room else [term]


def _indented(lines: Iterable[str], indent: int) -> list[str]:
    return [" " * indent + line for line in lines]


def _dim(text: str) -> str:
    return click.style(text, dim=True)


def _bold(text: str) -> str:
    return click.style(text, bold=True)


def _mark(mark: Mark, worded: bool = True) -> str:
    text = _encodable(SIGNS[mark.tone]) + (_TIE + _tied(mark.word) if worded and mark.word else "")
    return click.style(text, fg=_COLOURS[mark.tone], bold=mark.tone == "bad")


def _blocks(blocks: Sequence[Block], width: int, spaced: bool = True) -> list[str]:
    lines: list[str] = []
    for block in blocks:
        if written := _block(block, width):
            lines += ["", *written] if spaced and lines else written
    return lines


def _block(block: Block, width: int) -> list[str]:
    match block:
        case page.Paragraph(text, lead, style):
            opening = _bold(_tied(lead)) + " " if lead else ""
            lines = _wrapped(opening + _tied(text), width, hanging=2 if lead else 0)
            return list(map(_dim, lines)) if style == "quiet" else lines
        case page.Bullets(items):
            return [line for item in items for line in _wrapped(f"•{_TIE}{_tied(item)}", width, hanging=2)]
        case page.Equations():
            return [line for run in block.runs() for line in _run(run, width)]
        case page.Formulas(items):
            return [line for item in items for line in _run([page.Row(right=item)], width)]
        case page.Table():
            return _table(block, width)
        case page.Listing():
            return _source(block, width)
        case page.Together(blocks) | page.Details(_, blocks, optional=False, titled=False):
            return _blocks(blocks, width, spaced=False)
        case page.Details(summary, blocks) if not block.optional:
            return [_bold(to_plain(summary) + ":"), *_indented(_blocks(blocks, width - 2, spaced=False), 2)]
        case page.Card(title, blocks, mark, message):
            # As a compiler begins a line, so that an editor can jump to the place.
            parts = [_bold(_tied(title)), _mark(mark) if mark else "", _tied(message)]
            heading = _wrapped(": ".join(filter(None, parts)), width, hanging=4)
            return [*heading, *_indented(_blocks(blocks, width - 2, spaced=False), 2)]
        case page.Section(title, blocks):
            heading = _wrapped(_tied(title), width)
            return [*map(_bold, heading), _dim("─" * max(map(_width, heading))), *_blocks(blocks, width)]
    return []


def _run(rows: Sequence[page.Row], width: int) -> list[str]:
    """Rows that share one left side, with their signs under one another."""
    left = _formula(rows[0].left)
    stands_alone = len(rows) > 1 and _width(left) > width // 4
    indent = 2 if stands_alone or not left else _width(left) + 1
    lines = _indented(_wrapped(left, width - 2, hanging=2), 2) if stands_alone else []
    for row in rows:
        start = left + " " if row.left and not stands_alone else _TIE * indent * bool(row.sign)
        sign = _formula(row.sign) + _TIE if row.sign else ""
        hanging = indent + 2 if len(rows) > 1 else 4
        first, *rest = _wrapped(start + sign + _formula(row.right) + _tied(row.words), width - 2, hanging)
        written = [(_mark(row.mark, worded=False) if row.mark else " ") + " " + first, *_indented(rest, 2)]
        lines += _with_reason(written, row, width)
        lines += _indented(_blocks(row.below, width - 4, spaced=False), 4)
    return lines


def _with_reason(lines: list[str], row: page.Row, width: int) -> list[str]:
    word = [row.mark.word] if row.mark and row.mark.tone != "good" and row.mark.word else []
    reason = _tied(": ".join(filter(None, [*word, row.reason])))
    if not reason:
        return lines
    gap = width - _width(lines[-1]) - _width(reason)
    if gap >= 3:
        return [*lines[:-1], lines[-1] + " " * gap + _dim(reason.replace(_TIE, " "))]
    return [*lines, *(" " * (width - _width(line)) + _dim(line) for line in _wrapped(reason, width - 8))]


def _table(table: page.Table, width: int) -> list[str]:
    body = [[_mark(cell) if isinstance(cell, Mark) else _tied(cell) for cell in row] for row in table.rows]
    rows = [[_tied(title) for title in table.header], *body] if table.header else body
    if not rows:
        return []
    sizes = [max(map(_width, column)) for column in zip_longest(*rows, fillvalue="")]
    while sum(sizes) + 2 * (len(sizes) - 1) > width and (max(sizes) > 16 or sizes[0] > 10):
        sizes[sizes.index(max(sizes)) if max(sizes) > 16 else 0] -= 1
    groups: list[list[list[str]]] = []
    for row in rows:
        if not groups or row[0] or (table.header and len(groups) == 1):
            groups.append([])
        groups[-1].append(row)
    lines = [_table_rows(group, sizes, table.alignment) for group in groups]
    if table.header:
        lines[0] = [*map(_bold, lines[0]), _dim("  ".join("─" * size for size in sizes))]
    caption = _wrapped(_tied(table.caption), width) if table.caption else []
    return [*caption, *(line for row in lines for line in row)]


def _table_rows(rows: Sequence[Sequence[str]], sizes: Sequence[int], alignment: str) -> list[str]:
    """Rows that the first cell names, so that it can run on beside them all."""
    names = _wrapped(rows[0][0], sizes[0])
    rest = [line for row in rows for line in zip_longest(*map(_wrapped, row[1:], sizes[1:]), fillvalue="")]
    lines = ((name or "", *(cells or ())) for name, cells in zip_longest(names, rest))
    return ["  ".join(map(_padded, line, sizes, alignment)) for line in lines]


def _padded(text: str, size: int, side: str) -> str:
    padding = " " * (size - _width(text))
    return padding + text if side == "r" else text + padding


def _source(source: page.Listing, width: int) -> list[str]:
    margin = len(str(source.first_line + len(source.lines)))
    lines = []
    for number, before, guilty, after in shown_lines(source, width - margin - 3):
        before, guilty = _encodable(before), _encodable(guilty)
        lines.append(_dim(f"{number:>{margin}} │ ") + before + guilty + after)
        if guilty:
            carets = click.style("^" * columns(guilty), fg="red", bold=True)
            lines.append(_dim(" " * margin + " │ ") + " " * columns(before) + carets)
    return lines
