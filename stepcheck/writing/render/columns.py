"""Column widths that keep a table within a printed page."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from math import ceil

from stepcheck.reading.latex.symbols import SYMBOLS
from stepcheck.text import convert
from stepcheck.writing.mathematics.breaking import width
from stepcheck.writing.mathematics.tree import parse
from stepcheck.writing.page import Cell, Mark, Table

# In ems of the tables' type.
_LINE = 48.0
_GAP = 1.1
_SPACE = 0.35
_LONGEST_WORD = 13.0
_NARROW = 0.3


def fitted_tables(table: Table) -> Iterator[tuple[Table, list[float | None]]]:
    """The table, with a width for each column that must wrap. Too many columns make several tables."""
    columns = list(zip_longest(table.header, *table.rows, fillvalue=""))
    if not columns:
        return
    words = [[_word_widths(cell) for cell in column] for column in columns]
    most = [max(sum(cell) + _SPACE * (len(cell) - 1) for cell in column) for column in words]
    least = [min(max(max(cell) for cell in column), _LONGEST_WORD) for column in words]
    caption = table.caption
    for chosen in _groups(least):
        header, *rows = zip(*(columns[n] for n in chosen), strict=True)
        alignment = "".join(table.alignment[n] for n in chosen)
        part = Table([str(title) for title in header] if table.header else [], rows, alignment, caption)
        yield part, _shared([least[n] for n in chosen], [most[n] for n in chosen])
        caption = ""


def lines_in(cell: Cell, room: float) -> int:
    """How many lines it takes in a column that wide."""
    lines, left = 1, room
    for word in _word_widths(cell):
        if word > left:
            lines, left = lines + ceil(word / room), room
        left -= word + _SPACE
    return lines


def _groups(least: Sequence[float]) -> list[list[int]]:
    """The columns of each table. The first, which names the rows, is in all."""
    groups = [[0]]
    for column in range(1, len(least)):
        if sum(least[n] + _GAP for n in groups[-1]) + least[column] > _LINE:
            groups.append([0])
        groups[-1].append(column)
    return groups


def _shared(least: Sequence[float], most: Sequence[float]) -> list[float | None]:
    """The width of each column that must wrap. A common ceiling is lowered until all fit."""
    ceiling = room = _LINE - _GAP * (len(least) - 1)
    while True:
        widths = [max(low, min(high, ceiling)) for low, high in zip(least, most, strict=True)]
        if sum(widths) <= room or ceiling <= 0:
            return [size if size < high else None for size, high in zip(widths, most, strict=True)]
        ceiling -= 0.25


def _word_widths(cell: Cell) -> list[float]:
    """The width of each piece that cannot be broken. A formula is measured as that many full stops."""
    text = f"M.{cell.word.replace(' ', '.', 1)}" if isinstance(cell, Mark) else cell
    measured = convert(text, str, lambda latex: "." * ceil(width(parse(latex)) / _NARROW))
    return [sum(map(_letter_width, word)) for word in re.split(r"\s+", measured)]


def _letter_width(letter: str) -> float:
    """A letter's width in ems in Computer Modern, rounded up. One that the fonts lack may be spelled out."""
    if not letter.isascii():
        return 1.0 if letter in SYMBOLS or letter < "ƀ" or letter in "‘’“”–—" else 3.6
    if letter in "fijl.,:;'!":
        return _NARROW
    if letter in "rst()-":
        return 0.4
    if letter.islower() or letter.isdigit():
        return {"m": 0.86, "w": 0.75}.get(letter, 0.53 if letter in "acegoz0123456789" else 0.57)
    return 1.06 if letter in "MW" else 0.8
