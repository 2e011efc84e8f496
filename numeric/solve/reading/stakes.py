"""Priors, costs and points, from a line of text."""

import re
from collections.abc import Sequence

import numpy as np

from numeric.evaluation import Array
from numeric.solve.exercise import Observations, Statistics, quoted
from numeric.solve.reading.names import folded, place_of
from numeric.solve.reading.numbers import PrintedNumber, printed
from stepcheck.errors import InputError
from stepcheck.text import counted


def read_priors(text: str, data: Observations | Statistics, where: str) -> Array:
    count = len(data.classes)
    if folded(text) == "equal":
        return np.full(count, 1 / count)
    if folded(text) == "proportional":
        if data.sizes is None:
            raise InputError(f"{where}: proportional priors need each class's size")
        return np.asarray(data.sizes / data.sizes.sum())
    priors = _one_each(text, data.classes, "class", where)
    total = sum(prior.value for prior in priors)
    if min(prior.value for prior in priors) <= 0:
        raise InputError(f"{where}: a prior must be above 0; to leave a class out, use --classes")
    # 0.33, 0.33, 0.33 is meant as thirds, but 0.3, 0.6 is a slip.
    if abs(float(total - 1)) > sum(min(float(prior.half_unit), 0.005) for prior in priors) * 0.99:
        raise InputError(f"{where}: the priors add up to {float(total):g}, not 1")
    return np.array([float(prior.value / total) for prior in priors])


def read_costs(text: str, classes: Sequence[str], where: str) -> Array:
    """The cost of misclassifying a member of each class, or a matrix with a row for each true class."""
    count = len(classes)
    others = 1 - np.eye(count)
    if "=" not in text and len(entries := _numbers(text, where)) == count**2:
        costs = _floats(entries).reshape(count, count)
        if np.diag(costs).any():
            raise InputError(
                f"{where}: a right decision costs nothing, so the matrix needs 0 on its diagonal"
            )
    else:
        costs = _floats(_one_each(text, classes, "class", where))[:, None] * others
    if costs[others == 1].min() <= 0:
        raise InputError(f"{where}: the cost of a mistake must be above 0")
    return costs


def read_point(text: str, variables: Sequence[str], where: str) -> tuple[float, ...]:
    return tuple(_floats(_one_each(text, variables, "variable", where)).tolist())


def _floats(entries: Sequence[PrintedNumber]) -> Array:
    return np.array([float(entry.value) for entry in entries])


def _numbers(text: str, where: str) -> list[PrintedNumber]:
    return [_number(word, where) for word in re.findall(r"[^\s,;()\[\]]+", text)]


def _number(word: str, where: str) -> PrintedNumber:
    if (number := printed(word)) is None:
        raise InputError(f"{where}: {word.strip()[:60]!r} is not a number")
    return number


def _one_each(text: str, names: Sequence[str], kind: str, where: str) -> list[PrintedNumber]:
    """A number for each name: in their order, or as NAME=NUMBER."""
    if "=" in text:
        pairs = re.findall(r"[\s,;]*(.+?)=\s*([^\s,;=]*)(?=[\s,;]|$)", text)
        named = {place_of(name, names, kind, where): _number(value, where) for name, value in pairs}
        if len(named) == len(pairs) == len(names) and re.search(r"=\s*[^\s,;=]+[\s,;]*$", text):
            return [named[place] for place in range(len(names))]
    elif len(entries := _numbers(text, where)) == len(names):
        return entries
    raise InputError(
        f"{where}: give {counted(len(names), 'number')}, one for each {kind} ({quoted(names)}), with commas "
        "between them and a point for decimals"
    )
