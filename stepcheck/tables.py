"""A CSV file or a spreadsheet as rows of text cells. What the cells mean is for the caller to say."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from stepcheck.errors import InputError
from stepcheck.files import decode, read_bytes

MAX_TABLE_BYTES = 100_000_000
MAX_WORKBOOK_CELLS = 5_000_000
SPREADSHEETS = frozenset({".xlsx", ".xlsm", ".xls", ".ods"})

_SEPARATORS = ",;\t|"
_SAMPLE_LINES = 100
_SAMPLE_CHARACTERS = 50_000
_NAMED_SEPARATOR = re.compile(r"sep=([^\n])\n", re.IGNORECASE)


class SheetRow(NamedTuple):
    number: int
    """The line of the file on which the row starts, or the row of the sheet, from 1."""
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    name: str
    """The file, and the sheet if there are several, for messages."""
    rows: list[SheetRow]
    """Every row as saved: empty ones are kept, and cells are neither trimmed nor padded."""
    separator: str | None
    """What a text file has between cells. None for a spreadsheet."""
    texts: frozenset[str] = frozenset()
    """The cells, trimmed, that a spreadsheet holds as text. Its numbers always have a decimal point."""


def read_table(path: Path, verbatim: bool = False) -> Sheet:
    """The table of a text file, or the first sheet of a workbook that has anything in it."""
    return read_tables(path, verbatim)[0]


def read_tables(path: Path, verbatim: bool = False) -> list[Sheet]:
    """The table of a text file, or every sheet of a workbook that has anything in it.

    Spaces before a cell are dropped, so that a quotation mark may follow them, unless it is read `verbatim`.
    """
    data = read_bytes(path, MAX_TABLE_BYTES)
    if path.suffix.lower() in SPREADSHEETS:
        tables = _sheets(data, str(path))
    else:
        tables = [_text_table(decode(data, str(path)), str(path), verbatim)]
    filled = [table for table in tables if any(cell.strip() for row in table.rows for cell in row.cells)]
    if not filled:
        raise InputError(f"{path}: the file is empty")
    return filled


def _text_table(text: str, name: str, verbatim: bool) -> Sheet:
    rows: list[SheetRow] = []
    lines = io.StringIO(text)
    if named := _NAMED_SEPARATOR.match(text):
        separator, skipped = named[1], 1
        lines.readline()
    else:
        separator, skipped = _separator(text), 0
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=not verbatim)
    start = skipped + 1
    try:
        for cells in reader:
            rows.append(SheetRow(start, cells))
            start = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}: row {start}: {error}; is a quotation mark left open?") from None
    return Sheet(name, rows, separator)


def _separator(text: str) -> str:
    """Detection is slow, so it sees only the first lines, and only if there is a choice."""
    sample = "\n".join(text[:_SAMPLE_CHARACTERS].split("\n")[:_SAMPLE_LINES])
    candidates = [separator for separator in _SEPARATORS if separator in sample]
    if len(candidates) <= 1:
        return candidates[0] if candidates else " "
    from clevercsv import Detector

    dialect = Detector().detect(sample, delimiters=candidates)
    return str(dialect.delimiter) if dialect is not None and dialect.delimiter else candidates[0]


def _sheets(data: bytes, name: str) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets, cells = {}, 0
        for title in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
            height, width = (last + 1 for last in sheet.end or (0, 0))
            if (cells := cells + height * width) > MAX_WORKBOOK_CELLS:
                raise InputError(
                    f"{name}: sheet {title} reaches row {height:,} and column {width:,}, and the limit is "
                    f"{MAX_WORKBOOK_CELLS:,} cells. Delete any stray cell there, or save the sheet as CSV."
                )
            sheets[title] = sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise InputError(f"{name}: not a spreadsheet that can be read ({error})") from None
    return [
        Sheet(
            f"{name}, sheet {title}" if len(sheets) > 1 else name,
            [SheetRow(number, [_text(value) for value in values]) for number, values in enumerate(grid, 1)],
            None,
            frozenset(value.strip() for values in grid for value in values if isinstance(value, str)),
        )
        for title, grid in sheets.items()
    ]


def _text(value: object) -> str:
    """A sheet keeps every number as a float, but shows 7.0 as 7."""
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
