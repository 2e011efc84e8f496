"""Places in people's files, and the text that they point into."""

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple


class Span(NamedTuple):
    """A stretch of a file. Lines and columns count characters from 1; `end_column` is one past the end.

    In a notebook, `cell` counts all cells from 1 and lines are counted within the cell.
    """

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    cell: int | None = None

    def to(self, last: "Span") -> "Span":
        """The least span that covers this one and `last`. Spelt out, since the parser does little else."""
        path, line, column, end_line, end_column, cell = self
        _, other_line, other_column, other_end_line, other_end_column, _ = last
        if other_line < line or (other_line == line and other_column < column):
            line, column = other_line, other_column
        if other_end_line > end_line or (other_end_line == end_line and other_end_column > end_column):
            end_line, end_column = other_end_line, other_end_column
        return tuple.__new__(Span, (path, line, column, end_line, end_column, cell))

    def shares_source(self, other: "Span") -> bool:
        """Whether they are in one file and, in a notebook, one cell."""
        return (self.path, self.cell) == (other.path, other.cell)

    def __str__(self) -> str:
        cell = "" if self.cell is None else f":cell {self.cell}"
        return f"{self.path}{cell}:{self.line}:{self.column}"


class Source:
    """The text of a file or a notebook cell, or a piece of one that starts at `line` and `column`."""

    def __init__(self, path: str, text: str, cell: int | None = None, line: int = 1, column: int = 1) -> None:
        self.path = path
        self.text = text
        self.cell = cell
        self._first_line = line
        self._line_starts = list(accumulate((len(row) + 1 for row in text.split("\n")), initial=0))
        self._line_starts[0] = 1 - column

    def span(self, start: int, end: int) -> Span:
        """The place of `text[start:end]`."""
        starts = self._line_starts
        first = bisect_right(starts, start) - 1
        last = first if end < starts[first + 1] else bisect_right(starts, end) - 1
        return Span(
            self.path,
            first + self._first_line,
            start - starts[first] + 1,
            last + self._first_line,
            end - starts[last] + 1,
            self.cell,
        )

    def line(self, number: int) -> str:
        """A line as its author wrote it, without the newline."""
        index = number - self._first_line
        return self.text[max(self._line_starts[index], 0) : self._line_starts[index + 1] - 1]

    def line_start(self, number: int, length: int) -> str:
        """The first characters of a line, which may be very long."""
        start = max(self._line_starts[number - self._first_line], 0)
        return self.text[start : start + length].partition("\n")[0]

    def bounds(self, number: int) -> tuple[int, int]:
        """The offsets of a line's first column, and of the next line's."""
        index = number - self._first_line
        return self._line_starts[index], self._line_starts[index + 1]

    def excerpt(self, span: Span) -> str:
        """The text that `span` covers."""
        return self.text[slice(*self.offsets(span))]

    def offsets(self, span: Span) -> tuple[int, int]:
        """Where in `text` it starts and ends."""
        return self._offset(span.line, span.column), self._offset(span.end_line, span.end_column)

    def _offset(self, line: int, column: int) -> int:
        return self._line_starts[line - self._first_line] + column - 1
