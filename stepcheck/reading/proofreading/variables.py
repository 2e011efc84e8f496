"""Rules about a letter that stands where another belongs."""

from __future__ import annotations

from collections.abc import Iterator

from stepcheck.reading.elaborate.names import factors_of, lone, split
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.proofreading.binding import Use
from stepcheck.reading.proofreading.line import Line, Misprint, quoted

_VARIABLES = frozenset("fstuvwxyz") | {r"\omega", r"\tau"}
_BINDS = {"sum": "sum is over", "int": "integral is over", "lim": "limit is in"}
_LOOK_ALIKES = [
    {"a", r"\alpha"},
    {"b", r"\beta"},
    {"w", r"\omega"},
    {"v", r"\nu"},
    {"p", r"\rho"},
    {"u", r"\mu"},
]


def _is_an_argument(use: Use) -> bool:
    """Whether it is a whole argument of a function, before any bar or semicolon."""
    call = use.setting.call
    if call is None:
        return False
    count = next((k + 1 for k, mark in enumerate(call.separators) if mark != ","), None)
    return any(each is use.name for each in call.items[:count])


def wrong_variable(line: Line) -> Iterator[Misprint]:
    """∫_a^b f(x) dt, ∑_x p(y) log p(y), or p(x) = ∫ p(x, y) dx."""
    bound = line.side.bound.union(*(side.bound for side in (*line.before[-1:], *line.after)))
    for binder in line.side.binders:
        if binder.variable is None or binder.kind not in _BINDS:
            continue
        start, letter = f"the {_BINDS[binder.kind]} {quoted(binder.variable)}", binder.variable.text
        for use in binder.body:
            if not (line.is_loose(use) and _is_an_argument(use)):
                continue
            is_usual = binder.end is not None and {letter, use.letter} <= _VARIABLES and not use.name.is_bold
            if binder.is_idle and (use.letter in bound or is_usual):
                message = f"{start}, but what follows has {quoted(use.name)} and no {quoted(binder.variable)}"
                yield Misprint(message, use.name.span)
            elif binder.variable in _parameters(line) and letter not in line.side.free:
                yield Misprint(
                    f"{start}, which the left side fixes, and not {quoted(use.name)}", binder.variable.span
                )


def escaped_variable(line: Line) -> Iterator[Misprint]:
    """A limit in r whose value has r in it."""
    if not line.before or not line.is_equation or not line.side.is_written_out or line.side.has("lim"):
        return
    variables = [each.variable for each in line.before[-1].binders if each.kind == "lim" and not each.is_idle]
    for use in line.side.uses:
        if use.name in variables and use.whole is use.name and line.is_loose(use):
            yield Misprint(
                f"{quoted(use.name)} is the variable of a limit, and means nothing outside it", use.name.span
            )


def _parameters(line: Line) -> list[tree.Name]:
    """The x and y of f(x, y), if the line gives the value of that. Empty unless each is a plain letter."""
    if (
        len(line.before) != 1
        or not line.is_equation
        or any(use.setting.is_averaged for use in line.before[0].uses)
    ):
        return []
    match factors_of(line.before[0].node):
        case (function, tree.Group("(", items, separators)) if lone(function) and set(separators) <= {","}:
            names = [item for item in items if isinstance(item, tree.Name)]
            return names if len(names) == len(items) else []
    return []


def unused_parameter(line: Line) -> Iterator[Misprint]:
    """f(t) = sin 2x: none of the parameters is used, and just as many like letters are."""
    parameters = _parameters(line)
    if not parameters or split(line.side.node) or any(name.text in line.side.letters for name in parameters):
        return
    head = line.before[0]
    uses = [use for use in line.side.quantities if use.letter not in head.letters]
    strays = list(dict.fromkeys(use.name for use in uses))
    if len(strays) != len(parameters) or not all(_may_be_a_parameter(line, use) for use in uses):
        return
    is_paired = all(any(_are_alike(name.text, stray.text) for stray in strays) for name in parameters)
    if is_paired and not any(map(line.has_a_value, (*strays, *parameters))):
        given = f"{quoted(head.node)} is given in terms of {quoted(strays[0])}"
        yield Misprint(f"{given}, and not of {quoted(parameters[0])}", strays[0].span)


def _may_be_a_parameter(line: Line, use: Use) -> bool:
    """A transform, such as F[g(t)], binds its variable without saying so."""
    is_transformed = any(
        each.is_applied and each.name.font in ("cal", "scr", "frak") and each.letter != "N"
        for each in line.side.uses
    )
    return line.is_loose(use) and not (use.setting.is_averaged or use.subscript or is_transformed)


def _are_alike(first: str, second: str) -> bool:
    return {first, second} in _LOOK_ALIKES or {first, second} <= _VARIABLES
