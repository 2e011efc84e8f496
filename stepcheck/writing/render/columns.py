"""Column widths that keep a table within a printed page."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from stepcheck.writing.mathematics.breaking import width
from stepcheck.writing.mathematics.tree import parse
from stepcheck.writing.page import Cell, Mark, Table
from stepcheck.writing.text import convert

# In ems of the tables' type.
_LINE = 47.0
_GAP = 1.1
_LONGEST_WORD = 13.0


def fitted_tables(table: Table) -> Iterator[tuple[Table, list[float] | None]]:
    """The table with its widths, or None where natural ones fit. Too many columns make several tables."""
    columns = list(zip_longest(table.header, *table.rows, fillvalue=""))
    if not columns:
        return
    words = [[_word_widths(cell) for cell in column] for column in columns]
    most = [max(sum(cell) + 0.35 * (len(cell) - 1) for cell in column) for column in words]
    least = [min(max(max(cell) for cell in column), _LONGEST_WORD) + 0.3 for column in words]
    for chosen in _groups(least):
        header, *rows = zip(*(columns[n] for n in chosen), strict=True)
        alignment = "".join(table.alignment[n] for n in chosen)
        part = Table([str(title) for title in header] if table.header else [], rows, alignment)
        yield part, _shared([least[n] for n in chosen], [most[n] for n in chosen])


def _groups(least: Sequence[float]) -> list[list[int]]:
    """The columns of each table. The first, which names the rows, is in all."""
    groups = [[0]]
    for column in range(1, len(least)):
        if sum(least[n] + _GAP for n in groups[-1]) + least[column] > _LINE:
            groups.append([0])
        groups[-1].append(column)
    return groups


def _shared(least: Sequence[float], most: Sequence[float]) -> list[float] | None:
    room = _LINE - _GAP * (len(least) - 1)
    if sum(most) <= 0.94 * room:
        return None
    # Raise one ceiling on all columns until the room is used, so that only the widest wrap.
    ceiling = room
    while True:
        widths = [max(low, min(high + 0.3, ceiling)) for low, high in zip(least, most, strict=True)]
        if sum(widths) <= room or ceiling <= 0:
            return widths
        ceiling -= 0.25


def _word_widths(cell: Cell) -> list[float]:
    """The width of each piece that cannot be broken. A formula is measured as that many digits."""
    text = f"MM{cell.word}" if isinstance(cell, Mark) else cell
    measured = convert(text, str, lambda latex: "0" * round(2 * width(parse(latex)) + 0.5))
    return [sum(map(_letter_width, word)) for word in re.split(r"\s+", measured)]


def _letter_width(letter: str) -> float:
    if letter in "fijlrt.,:;()'":
        return 0.36
    return (
        0.52 if letter.isascii() and (letter.islower() or letter.isdigit()) and letter not in "mw" else 0.82
    )
