"""The rubric as an instructor writes it: a TOML file, checked key by key. The mathematics is still text."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

from stepcheck.errors import InputError
from stepcheck.text import did_you_mean
from stepcheck.toml import is_array_of_tables, read_toml

MAX_MARKS = 1_000_000
_QUOTES = "Write LaTeX between single quotes, as in '\\frac{1}{2}', where a backslash is only a backslash"
_RUBRIC_KEYS = ("question", "title", "aliases", "preamble")
_QUESTION_KEYS = (
    *("name", "marks", "given", "start", "goal", "milestones"),
    *("text", "cite", "aliases", "milestone_marks", "slip_cost", "one_step", "may_skip"),
    *("up_to", "varying", "find"),
)


@dataclass(frozen=True)
class WrittenQuestion:
    place: str
    """How to name it in a message."""
    name: str
    marks: Fraction
    given: tuple[str, ...]
    start: str
    goal: str
    milestones: tuple[str, ...]
    text: str = ""
    cite: tuple[str, ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)
    milestone_marks: tuple[Fraction, ...] | None = None
    slip_cost: Fraction | None = None
    one_step: bool = False
    may_skip: bool = False
    up_to: str = ""
    varying: tuple[str, ...] = ()
    find: tuple[str, ...] = ()


@dataclass(frozen=True)
class WrittenRubric:
    title: str
    questions: tuple[WrittenQuestion, ...]
    preambles: tuple[Path, ...]


def read_rubric_file(path: Path) -> WrittenRubric:
    top = _Table(read_toml(path, on_escape=_QUOTES), str(path), _RUBRIC_KEYS)
    tables = top.values.get("question")
    if not is_array_of_tables(tables):
        raise InputError(f"{path}: no question. Each one starts with the line [[question]]")
    questions = [
        _question(_Table(table, f"{path}: question {number}", _QUESTION_KEYS), top.aliases())
        for number, table in enumerate(tables, 1)
    ]
    names = [question.name.casefold() for question in questions]
    for number, question in enumerate(questions):
        if names[number] in names[:number]:
            raise InputError(f"{question.place}: an earlier question has the same name")
    return WrittenRubric(top.text("title", path.stem), tuple(questions), top.files("preamble", path.parent))


def _question(table: "_Table", aliases: Mapping[str, str]) -> WrittenQuestion:
    name = table.text("name")
    table.place += f" ({name})"
    marks = table.marks("marks", table.required("marks"))
    if marks == 0:
        raise table.fault("marks", "must be more than 0")
    milestones = table.formulas("milestones")
    slip_cost = table.values.get("slip_cost")
    return WrittenQuestion(
        place=table.place,
        name=name,
        marks=marks,
        given=table.formulas("given"),
        start=table.formula("start", table.required("start")),
        goal=table.formula("goal", table.required("goal")),
        milestones=milestones,
        text=table.text("text", ""),
        cite=table.formulas("cite"),
        aliases={**aliases, **table.aliases()},
        milestone_marks=_milestone_marks(table, len(milestones), marks),
        slip_cost=None if slip_cost is None else table.marks("slip_cost", slip_cost),
        one_step=table.switch("one_step"),
        may_skip=table.switch("may_skip"),
        up_to=table.choice("up_to", ("exact", "constant", "factor", "order")),
        varying=table.formulas("varying"),
        find=table.formulas("find"),
    )


def _milestone_marks(table: "_Table", count: int, total: Fraction) -> tuple[Fraction, ...] | None:
    listed = table.values.get("milestone_marks")
    if listed is None:
        return None
    if not isinstance(listed, list) or len(listed) != count:
        raise table.fault("milestone_marks", f"must list one number for each of the {count} milestones")
    marks = tuple(table.marks("milestone_marks", value) for value in listed)
    if sum(marks) >= total:
        raise table.fault("milestone_marks", "must leave some of the question's marks for the goal")
    return marks


class _Table:
    """A TOML table that names its place and key in every error."""

    def __init__(self, values: Mapping[str, Any], place: str, keys: tuple[str, ...]) -> None:
        self.values = {key.lower(): value for key, value in values.items()}
        self.place = place
        for key in self.values:
            if key not in keys:
                hint = did_you_mean(key, keys) or f" The keys are {', '.join(keys)}"
                raise self.fault(key, f"is not a key here.{hint}")

    def fault(self, key: str, problem: str) -> InputError:
        return InputError(f"{self.place}: `{key}` {problem}")

    def required(self, key: str) -> Any:
        if key not in self.values:
            raise self.fault(key, "is missing")
        return self.values[key]

    def text(self, key: str, default: str | None = None) -> str:
        value = self.required(key) if default is None else self.values.get(key, default)
        if type(value) not in (str, int) or (default is None and not str(value).strip()):
            raise self.fault(key, "must be some text in quotes")
        return str(value).strip()

    def choice(self, key: str, choices: tuple[str, ...]) -> str:
        if (value := self.text(key, "").lower()) not in ("", *choices):
            raise self.fault(key, f"must be one of {', '.join(map(repr, choices))}")
        return value

    def switch(self, key: str) -> bool:
        if not isinstance(value := self.values.get(key, False), bool):
            raise self.fault(key, "must be true or false")
        return value

    def marks(self, key: str, value: Any) -> Fraction:
        if type(value) not in (int, float) or not 0 <= value <= MAX_MARKS:
            raise self.fault(key, f"must be a number from 0 to {MAX_MARKS}, without quotes")
        return Fraction(str(value))

    def formula(self, key: str, value: Any) -> str:
        if type(value) not in (str, int) or not str(value).strip():
            raise self.fault(key, "must be LaTeX in quotes")
        # Between double quotes TOML turns the start of \bar, \frac, \top and \right into control characters.
        if any(control in str(value) for control in ("\b", "\f", "\r", "\top", "\times", "\text", "\theta")):
            raise self.fault(key, f"has lost a backslash. {_QUOTES}")
        return str(value).strip()

    def formulas(self, key: str) -> tuple[str, ...]:
        values = self.values.get(key, [])
        listed = values if isinstance(values, list) else [values]
        return tuple(self.formula(key, value) for value in listed)

    def files(self, key: str, folder: Path) -> tuple[Path, ...]:
        names = self.values.get(key, [])
        listed = names if isinstance(names, list) else [names]
        if not all(isinstance(name, str) for name in listed):
            raise self.fault(key, "must be the name of a file in quotes, or a list of them")
        for name in listed:
            if not (folder / name).is_file():
                raise self.fault(key, f"names {name}, which is not a file in {folder}")
        return tuple(folder / name for name in listed)

    def aliases(self) -> dict[str, str]:
        table = self.values.get("aliases", {})
        if not isinstance(table, dict):
            raise self.fault("aliases", "must be a table, such as { 'n_1' = 'N_1' }")
        return {self.formula("aliases", key): self.formula("aliases", name) for key, name in table.items()}
