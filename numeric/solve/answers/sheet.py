"""A file of answers: a table with a row for each student, or TOML with a table for each."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from numeric.solve.exercise import quoted
from numeric.solve.reading.grid import read_grid
from numeric.solve.reading.names import folded
from numeric.solve.reading.numbers import as_line, read_toml
from stepcheck.errors import InputError

_OTHER_NAMES = {
    "s": "covariance",
    "pooled s": "covariance",
    "pooled covariance": "covariance",
    "inverse covariance": "inverse",
    "s inverse": "inverse",
    "coefficients": "coefficient",
    "l": "coefficient",
    "a": "coefficient",
    "b": "regression",
    "cut off": "cutoff",
    "minimax cut off": "minimax cutoff",
    "d": "distance",
    "plug in error": "error",
    "plugin error": "error",
    "aper": "apparent rate",
    "apparent error rate": "apparent rate",
    "leave one out errors": "loo errors",
    "loo error rate": "loo rate",
}
_NAMING = ("student", "name", "full name", "student name", "email", "email address", "student id", "id")
_Row = tuple[str, list[tuple[str, str]]]
"""A student, and each heading with what was typed under it."""


@dataclass(frozen=True)
class StudentAnswers:
    student: str
    answers: dict[str, str]
    """The text typed for each stage. Blank answers are left out."""


def read_scripts(path: Path, stages: Collection[str]) -> tuple[list[StudentAnswers], list[str]]:
    """The scripts, and notes on what was not checked."""
    rows, notes = (_toml_rows(path), []) if path.suffix.lower() == ".toml" else _table_rows(path, stages)
    unknown = dict.fromkeys(
        name for _, pairs in rows for name, _ in pairs if name and not _stage_of(name, stages)
    )
    if unknown:
        notes.append(f"Not checked, since this exercise has no such stage: {quoted(list(unknown))}.")
    scripts = [StudentAnswers(name, _gathered(pairs, stages, path)) for name, pairs in rows]
    if not any(script.answers for script in scripts):
        raise InputError(f"{path}: there is no answer to any of {quoted(list(stages), most=30)}")
    return scripts, notes


def _toml_rows(path: Path) -> list[_Row]:
    tables = read_toml(path)
    if not all(isinstance(table, dict) for table in tables.values()):
        tables = {path.stem: tables}
    return [(name, [(key, as_line(value)) for key, value in table.items()]) for name, table in tables.items()]


def _table_rows(path: Path, stages: Collection[str]) -> tuple[list[_Row], list[str]]:
    wanted = f"a stage of this exercise, such as {quoted(list(stages), most=8)}"
    grid = read_grid(path, lambda cells: any(_stage_of(cell, stages) for cell in cells), wanted)
    naming = _naming_column(grid.header, stages)
    rows = []
    for number, cells in grid.rows:
        pairs = list(zip(grid.header, cells, strict=True))
        student = "" if naming is None else pairs.pop(naming)[1]
        rows.append((student or f"row {number}", pairs))
    return rows, grid.notes


def _naming_column(header: Sequence[str], stages: Collection[str]) -> int | None:
    """The column that names the students: one with a usual heading, or the first that is no stage."""
    headings = [folded(name) for name in header]
    usual = [headings.index(name) for name in _NAMING if name in headings]
    others = [place for place, name in enumerate(header) if not _stage_of(name, stages)]
    return next(iter(usual + others), None)


def _stage_of(heading: str, stages: Collection[str]) -> tuple[str, tuple[int, ...]] | None:
    """The stage, and which of its entries if it is spread over columns, as in `coefficient 2`."""
    text = re.sub(r"\bd ?(\^ ?2|2|squared)", "dsquared", folded(heading).replace("-", " "))
    words = " ".join(re.findall(r"[^\W\d]+", text)).replace("dsquared", "d2")
    places = re.findall(r"\d{1,6}", text)
    name = _OTHER_NAMES.get(words, words)
    for length in range(len(places), -1, -1):
        if (stage := " ".join([name, *places[:length]])) in stages:
            return stage, tuple(map(int, places[length:]))
    # With one new point its number may be left out.
    return (f"{name} 1", ()) if not places and f"{name} 1" in stages and f"{name} 2" not in stages else None


def _gathered(pairs: Iterable[tuple[str, str]], stages: Collection[str], path: Path) -> dict[str, str]:
    parts: dict[str, dict[tuple[int, ...], str]] = {}
    for heading, text in pairs:
        if found := _stage_of(heading, stages):
            if found[1] in (entries := parts.setdefault(found[0], {})):
                raise InputError(f"{path}: {heading!r} repeats the stage {found[0]!r}")
            entries[found[1]] = text
    joined = {
        stage: "; ".join(text for _, text in sorted(entries.items()) if text)
        for stage, entries in parts.items()
    }
    return {stage: text for stage, text in joined.items() if text}
