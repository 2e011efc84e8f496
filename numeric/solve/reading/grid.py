"""The body of a table under its header, without titles, empty rows and footnotes, and its numbers."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain
from pathlib import Path

import numpy as np

from numeric.evaluation import Array
from numeric.solve.exercise import quoted
from numeric.solve.reading import numbers
from numeric.solve.reading.names import folded, place_of
from numeric.solve.reading.numbers import DecimalMark
from stepcheck.errors import InputError
from stepcheck.tables import Sheet, SheetRow, read_tables

_HEADER_WITHIN = 200
_SUMMARY = re.compile(r"(grand |overall )?(totals?|sum|means?|average|median|sd|stdev|variance):?")
_HUNDREDS = re.compile(r"-?[1-9]\d\d")
_THOUSANDS = re.compile(r"-?[1-9]\d?\.\d{3}")


@dataclass
class DataTable:
    source: str
    header: list[str]
    rows: list[SheetRow]
    """Each as wide as the header, with its cells trimmed."""
    table: Sheet
    notes: list[str] = field(default_factory=list)

    def column(self, place: int) -> list[str]:
        return [row.cells[place] for row in self.rows]

    def is_text(self, cell: str) -> bool:
        """Whether the cell is stored as text. A spreadsheet's own numbers always have a decimal point."""
        return self.table.separator is not None or cell in self.table.texts

    def at(self, row: SheetRow, place: int) -> str:
        return f"{self.source}: row {row.number}, column {self.header[place]!r}"


def read_grid(
    path: Path, is_header: Callable[[list[str]], bool], wanted: str, sheet: str | None = None
) -> DataTable:
    """The table under the first row that `is_header` accepts, on the one sheet that has such a row."""
    tables = read_tables(path)
    titles = [table.name.removeprefix(f"{path}, sheet ") for table in tables]
    if sheet is not None and tables[0].name != str(path):
        tables = [tables[place_of(sheet, titles, "sheet", str(path))]]
    found = [(table, start) for table in tables if (start := _header_place(table, is_header)) is not None]
    if not found:
        widest = max(tables[0].rows[:_HEADER_WITHIN], key=lambda row: len(_filled(row)))
        raise InputError(
            f"{path}: no header has {wanted}. Row {widest.number} has {quoted(_filled(widest), 30)}."
        )
    grid = _body(*found[0])
    if len(found) > 1:
        grid.notes.append(f"Several sheets fit, and the first is used: {grid.source}.")
    return grid


def _filled(row: SheetRow) -> list[str]:
    return [cell.strip() for cell in row.cells if cell.strip()]


def _header_place(table: Sheet, is_header: Callable[[list[str]], bool]) -> int | None:
    """The widest row that fits, since a line above the header may name a column too."""
    rows = table.rows[:_HEADER_WITHIN]
    fitting = [place for place, row in enumerate(rows) if is_header(_filled(row))]
    if table.separator == " ":
        # Here a title's words are cells, and can outnumber the columns.
        width = Counter(len(_filled(row)) for row in rows if _filled(row)).most_common(1)[0][0]
        fitting = [place for place in fitting if len(_filled(rows[place])) == width] or fitting
    return max(fitting, key=lambda place: len(_filled(rows[place])), default=None)


def _headings(table: Sheet, start: int) -> list[str]:
    header = [" ".join(cell.split()) for cell in table.rows[start].cells]
    while not header[-1]:
        header.pop()
    # R's write.table numbers the rows under no heading, and leaves no gap for one.
    below = [row.cells for row in table.rows[start + 1 : start + _HEADER_WITHIN] if any(row.cells)]
    is_numbered = all(
        len(cells) == len(table.rows[start].cells) + 1 and cells[-1] and cells[0] == str(number)
        for number, cells in enumerate(below, 1)
    )
    return ["", *header] if is_numbered and table.separator != "," else header


def _body(table: Sheet, start: int) -> DataTable:
    header = _headings(table, start)
    grid, width = DataTable(table.name, header, [], table), len(header)
    last = header[-1].casefold()[:1]
    for number, saved in table.rows[start + 1 :]:
        # A sheet's cells cannot slip sideways, so what stands beside its table is only a remark.
        cells = list(map(str.strip, saved if table.separator else saved[:width]))
        may_repeat = len(cells) >= width and cells[width - 1][:1].casefold() == last
        if not any(cells) or cells[0].startswith("```") or (may_repeat and _repeats(cells, header)):
            continue
        if len(cells) != width:
            if any(cells[width:]) and not cells[0].startswith("#"):
                cause = " Is a decimal comma left unquoted?" if table.separator == "," else ""
                raise InputError(
                    f"{table.name}: row {number} has more cells than the header's {width}.{cause}"
                )
            cells = (cells + [""] * width)[:width]
        grid.rows.append(SheetRow(number, cells))
    if not grid.rows:
        raise InputError(f"{table.name}: there is nothing under the header in row {table.rows[start].number}")
    _drop_summaries(grid)
    return grid


def _drop_summaries(grid: DataTable) -> None:
    """Totals and means under the data. A class may be called `average`, but then in more rows than one."""
    while len(grid.rows) > 1:
        place, label = next(pair for pair in enumerate(grid.rows[-1].cells) if pair[1])
        if not _SUMMARY.fullmatch(folded(label)) or grid.column(place).count(label) > 1:
            return
        grid.notes.append(f"Row {grid.rows.pop().number} is headed {label!r}, and is left out.")


def _repeats(cells: list[str], header: list[str]) -> bool:
    """Whether it is the header again, as where two files were joined."""
    return all(folded(cell) == folded(name) for cell, name in zip(cells, header, strict=False) if name)


def read_numbers(grid: DataTable, places: Sequence[int], mark: DecimalMark | None) -> Array:
    """These columns as floats. The decimal mark is `mark`, or the one that the numbers themselves show."""
    columns = {place: grid.column(place) for place in places}
    marks = dict.fromkeys(columns, mark)
    if mark is None and not any("," in "".join(cells) for cells in columns.values()):
        marks = {place: None if _may_be_thousands(cells) else "." for place, cells in columns.items()}
    elif mark is None:
        texts = set(filter(grid.is_text, chain(*columns.values())))
        shown = numbers.marks_shown(map(numbers.tidied, texts))
        if not shown and grid.table.separator == ";" and "." not in "".join(texts):
            shown = {","}
        marks = dict.fromkeys(columns, shown.pop() if len(shown) == 1 else None)
    return np.column_stack([_floats(grid, place, cells, marks[place]) for place, cells in columns.items()])


def _may_be_thousands(cells: Sequence[str]) -> bool:
    """Whether the points may separate thousands, as where 1.204 stands beside 990."""
    fit = all(_HUNDREDS.fullmatch(cell) or _THOUSANDS.fullmatch(cell) for cell in cells)
    return fit and any(map(_HUNDREDS.fullmatch, cells))


def _floats(grid: DataTable, place: int, cells: list[str], mark: DecimalMark | None) -> Array:
    joined = "".join(cells)
    if "_" not in joined and (mark == "." or (mark == "," and "." not in joined)):
        with suppress(ValueError):
            values = np.array(
                [cell.replace(",", ".") for cell in cells] if mark == "," else cells, dtype=float
            )
            if np.isfinite(values).all():
                return values
    texts = [numbers.tidied(cell) for cell in cells]
    if mark is None and len(shown := numbers.marks_shown(filter(grid.is_text, texts))) == 1:
        mark = shown.pop()
    in_percent = texts[0].endswith("%")
    read = []
    for row, cell, text in zip(grid.rows, cells, texts, strict=True):
        try:
            read.append(_float(text, mark if grid.is_text(cell) else ".", in_percent))
        except ValueError as problem:
            raise InputError(f"{grid.at(row, place)}: {problem}") from None
    if in_percent:
        grid.notes.append(f"Column {grid.header[place]!r} is in percent, and 50% is read as 0.5.")
    return np.array(read)


def _float(text: str, mark: DecimalMark | None, in_percent: bool) -> float:
    if text.casefold() in numbers.MISSING:
        raise ValueError(
            "the value is missing. Fill it in, delete the row, or leave the column out with --ignore."
        )
    if not (fitting := numbers.marks_that_fit(text)):
        raise ValueError(f"{text[:60]!r} is not a number. Correct it, or leave the column out with --ignore.")
    if mark is None and numbers.is_ambiguous(text):
        raise ValueError(
            f"{text} may be a decimal or thousands. Say which with --decimal point or --decimal comma."
        )
    if text.endswith("%") != in_percent:
        raise ValueError("only some of this column's numbers are percentages")
    value = Decimal(numbers.digits(text, mark if mark in fitting else fitting[0]))
    return float(value.scaleb(-2 * in_percent))
