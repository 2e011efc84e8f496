"""Reads observations, a test set or new points from a table, choosing the variables and the classes."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from numeric.solve.exercise import (
    MOST_CLASSES,
    LabelledRows,
    Observations,
    Point,
    Statistics,
    quoted,
    require_size,
)
from numeric.solve.reading import numbers
from numeric.solve.reading.grid import DataTable, read_grid, read_numbers
from numeric.solve.reading.names import folded, matches, named_in, place_of, places_of
from numeric.solve.reading.request import Request
from stepcheck.errors import InputError
from stepcheck.tables import SheetRow

Rows = TypeVar("Rows", bound=LabelledRows)

_NUMBERING = re.compile(
    r"|#|id|no|nr|row|rowid|rownames?|index|obs|observation|case|subject|sample|specimen|point|name"
    r"|unnamed: 0|.+[ .-]id|(row|case|obs|observation|subject|sample|specimen|student|patient)"
    r"\.? ?(id|no|nr|number|#)"
)
_MEASUREMENT = re.compile(r"[-+<>~≈($€£¥' ]*[.,]?\d")
_DATE = re.compile(r"\d{1,4}([-/. ])(\d{1,2}|[^\W\d]{3,9})\1\d{1,4}([ T]\d\d?:.*)?")


def read_observations(path: Path, request: Request) -> tuple[Observations, list[str]]:
    """The observations, and notes on what was left out."""
    grid, place = _grouped_table(path, request.group, request.sheet)
    columns, naming = _variables(grid, place, request)
    classes, groups = _classes(grid, place, request.classes)
    require_size(grid.source, classes, [grid.header[column] for column in columns])
    observations = _labelled(Observations, grid, classes, groups, columns, naming, request)
    for variable, column in zip(observations.variables, observations.values.T, strict=True):
        if len(column) >= 10 and np.all(np.diff(column) == 1) and not request.variables:
            grid.notes.append(f"Column {variable!r} counts the rows. If it is no variable, use --ignore.")
    return observations, grid.notes


def read_test_set(
    path: Path, data: Observations | Statistics, request: Request
) -> tuple[LabelledRows, list[str]]:
    """A table like that of the data. Rows of a class that --classes leaves out are dropped."""
    grid, place = _grouped_table(path, request.group, None)
    columns = [place_of(name, grid.header, "column", grid.source) for name in data.variables]
    naming = _variables(grid, place, Request(variables=data.variables))[1]
    groups = _groups(grid, place, data.classes)
    if None in groups and (not request.classes or set(groups) == {None}):
        row = grid.rows[groups.index(None)]
        raise InputError(
            f"{grid.at(row, place)}: {row.cells[place][:60]!r} is none of the classes {quoted(data.classes)}"
        )
    rows = _labelled(LabelledRows, grid, data.classes, groups, columns, naming, request)
    return rows, [f"In the test set: {note}" for note in grid.notes]


def _grouped_table(path: Path, group: str | None, sheet: str | None) -> tuple[DataTable, int]:
    """The table, and the place of its column of classes."""
    if group is None:
        header = read_grid(path, lambda cells: len(cells) > 1, "two columns", sheet).header
        raise InputError(
            f"{path}: name the column of classes with --group. The columns are {quoted(header, 30)}."
        )
    wanted = f"a column {group!r} beside others"
    grid = read_grid(path, lambda cells: len(cells) > 1 and bool(matches(group, cells)), wanted, sheet)
    place = place_of(group, grid.header, "column", grid.source)
    _drop_remarks(grid, place)
    return grid, place


def _labelled(
    kind: type[Rows],
    grid: DataTable,
    classes: tuple[str, ...],
    groups: Sequence[int | None],
    columns: Sequence[int],
    naming: int | None,
    request: Request,
) -> Rows:
    """The rows that have a class."""
    kept = [number for number, group in enumerate(groups) if group is not None]
    grid.rows = [grid.rows[number] for number in kept]
    return kind(
        grid.source,
        classes,
        tuple(grid.header[column] for column in columns),
        read_numbers(grid, columns, request.decimal),
        np.array([groups[number] for number in kept]),
        [row.number for row in grid.rows],
        [number + 1 for number in kept],
        None if naming is None else grid.column(naming),
    )


def read_points(path: Path, variables: Sequence[str], request: Request) -> list[Point]:
    """A table with a column for each variable. Another column that tells the rows apart names them."""
    wanted = f"the columns {quoted(variables)}"
    grid = read_grid(path, lambda cells: all(matches(name, cells) for name in variables), wanted)
    places = [place_of(name, grid.header, "column", grid.source) for name in variables]
    _drop_remarks(grid, None)
    others = (grid.column(place) for place in range(len(grid.header)) if place not in places)
    names = next((cells for cells in others if all(cells) and _differ(cells)), [""] * len(grid.rows))
    values = read_numbers(grid, places, request.decimal)
    return [Point(name, tuple(row)) for name, row in zip(names, values.tolist(), strict=True)]


def _differ(cells: Sequence[str]) -> bool:
    return len(set(cells)) == len(cells)


def _drop_remarks(grid: DataTable, group: int | None) -> None:
    """Comments anywhere, and rows with no number above and below the data: units, a source, a footnote."""

    def is_remark(row: SheetRow) -> bool:
        label = "" if group is None else row.cells[group]
        if any(_MEASUREMENT.match(cell) for cell in row.cells if not re.search(r"[^\W\deE]", cell)):
            return False
        # A row that has its class and nothing else is an observation whose values are missing.
        return not label or sum(other.cells[group or 0] == label for other in grid.rows) == 1

    grid.rows = [row for row in grid.rows if not (row.cells[0].startswith("#") and is_remark(row))]
    remarks: list[SheetRow] = []
    for end in (0, -1):
        while len(grid.rows) > 1 and len(remarks) < 50 and is_remark(grid.rows[end]):
            remarks.append(grid.rows.pop(end))
    for row in sorted(remarks):
        grid.notes.append(f"Row {row.number} holds no numbers, and is left out.")


def _variables(grid: DataTable, group: int, request: Request) -> tuple[list[int], int | None]:
    """The columns to classify by, and the one that names the rows."""
    ignored = places_of(request.ignore, grid.header, "column", grid.source)
    asked = places_of(request.variables, grid.header, "column", grid.source)
    if group in asked:
        raise InputError(
            f"{grid.source}: column {grid.header[group]!r} holds the classes, and is no variable"
        )
    chosen, naming = [], []
    for place, name in enumerate(grid.header):
        if place == group or place in asked or (not any(cells := grid.column(place)) and not name):
            continue
        is_text = not any(_MEASUREMENT.match(numbers.tidied(cell)) for cell in cells)
        if not is_text and ("date" in folded(name).split() or all(map(_DATE.fullmatch, filter(None, cells)))):
            reason = "holds dates"
        elif _names_rows(name, cells, is_text):
            naming.append(place)
            reason = "names the rows"
        elif is_text:
            reason = "holds no numbers"
        else:
            chosen.append(place)
            continue
        if name and not asked and place not in ignored:
            grid.notes.append(f"Column {name!r} {reason}, and is not used as a variable.")
    chosen = [place for place in asked or chosen if place not in ignored]
    for place in chosen:
        if not grid.header[place]:
            raise InputError(f"{grid.source}: column {place + 1} has numbers but no heading")
        place_of(grid.header[place], grid.header, "column", grid.source)
    return chosen, naming[0] if naming else None


def _names_rows(heading: str, cells: Sequence[str], is_text: bool) -> bool:
    """Numbers do so only under a heading that says it. They may start again in each class."""
    if is_text:
        return all(cells) and _differ(cells)
    is_numbering = _NUMBERING.fullmatch(folded(heading).removesuffix("."))
    return bool(is_numbering) and not any(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*", cell) for cell in cells)


def _classes(grid: DataTable, place: int, asked: Sequence[str]) -> tuple[tuple[str, ...], list[int | None]]:
    """The classes, and the place of each row's among them: None where it was not asked for."""
    labels = grid.column(place)
    spellings = list(dict.fromkeys(labels))
    if len(spellings) > 10 * MOST_CLASSES:
        raise InputError(
            f"{grid.source}: column {grid.header[place]!r} has {len(spellings):,} different values, and the "
            f"limit is {MOST_CLASSES} classes. Is it the right column?"
        )
    names = [name.strip() for name in named_in(asked, lambda text: text in spellings)]
    for label in spellings:
        if label.casefold() in numbers.MISSING - {"-"} and label not in names:
            raise InputError(
                f"{grid.at(grid.rows[labels.index(label)], place)}: the class is missing. Fill it in or "
                "delete the row; points to classify go in --new."
            )
    first_spelling = {_class_key(label): label for label in reversed(spellings)}
    merged = [label for label in spellings if first_spelling[_class_key(label)] == label]
    if names:
        classes = [n if n in spellings else merged[place_of(n, merged, "class", grid.source)] for n in names]
        classes = list(dict.fromkeys(classes))
    else:
        classes = merged
        for label in spellings:
            _note_spelling(grid, label, first_spelling[_class_key(label)], labels)
    return tuple(classes), _groups(grid, place, classes)


def _groups(grid: DataTable, place: int, classes: Sequence[str]) -> list[int | None]:
    labels = grid.column(place)
    by_key = {_class_key(name): number for number, name in reversed(list(enumerate(classes)))}
    group_of = {s: classes.index(s) if s in classes else by_key.get(_class_key(s)) for s in set(labels)}
    return [group_of[label] for label in labels]


def _class_key(label: str) -> str:
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", folded(label))


def _note_spelling(grid: DataTable, label: str, first: str, labels: list[str]) -> None:
    if label == first:
        return
    # In so short a label the case may be the point, as in the genotypes Aa and AA.
    if len(label) <= 2 and label.isalpha() and label.casefold() != "no":
        raise InputError(
            f"{grid.source}: row {grid.rows[labels.index(label)].number}: is {label!r} the class {first!r}? "
            "List the classes with --classes: spellings that are both listed are kept apart."
        )
    grid.notes.append(f"The label {label!r} is read as the class {first!r}.")
