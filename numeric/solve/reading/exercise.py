"""An exercise from its file and options. An option replaces what a summary file says."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from numeric.solve.exercise import LARGEST_NUMBER, Exercise, Observations, Point, Stakes, Statistics
from numeric.solve.reading.data import read_observations, read_points, read_test_set
from numeric.solve.reading.numbers import as_line, read_toml
from numeric.solve.reading.request import Request
from numeric.solve.reading.stakes import read_costs, read_point, read_priors
from numeric.solve.reading.summary import lower_keys, read_statistics, with_variables
from stepcheck.errors import InputError


def read_exercise(path: Path | str, **options: Any) -> Exercise:
    """Read a table of observations or a .toml file of statistics. `options` are those of `Request`."""
    path, request = Path(path), Request(**options)
    data: Observations | Statistics
    summary: dict[str, Any] = {}
    notes: list[str] = []
    points: list[Point] = []
    if path.suffix.lower() == ".toml":
        summary = lower_keys(read_toml(path), where=str(path))
        whole = read_statistics(summary, str(path))
        data = with_variables(whole, request)
        if not request.points and not request.new:
            kept = [whole.variables.index(name) for name in data.variables]
            for point in _stated_points(summary.get("points", []), whole):
                points.append(Point(point.name, tuple(point.values[place] for place in kept)))
    else:
        data, notes = read_observations(path, request)

    def stated(key: str, option: str | None) -> tuple[str, str] | None:
        if option is not None:
            return option, f"--{key}"
        return (as_line(summary[key]), f"{path}: {key}") if key in summary else None

    stakes = Stakes.equal(len(data.classes))
    if priors := stated("priors", request.priors):
        stakes = replace(stakes, priors=read_priors(priors[0], data, priors[1]))
    if costs := stated("costs", request.costs):
        stakes = replace(stakes, costs=read_costs(costs[0], data.classes, costs[1]))
    points += [Point("", read_point(text, data.variables, "--point")) for text in request.points]
    if request.new:
        points += read_points(request.new, data.variables, request)
    named = tuple(Point(point.name or str(number), point.values) for number, point in enumerate(points, 1))
    for point in named:
        if max(map(abs, point.values)) > LARGEST_NUMBER:
            raise InputError(f"new point {point.name!r} has a value beyond ±{LARGEST_NUMBER:g}")
    test, remarks = read_test_set(request.test, data, request) if request.test else (None, [])
    return Exercise(data, stakes, named, str(summary.get("title", path.name)), (*notes, *remarks), test)


def _stated_points(stated: Any, data: Statistics) -> list[Point]:
    """A list of points, one point alone, or a table of named points."""
    if isinstance(stated, dict):
        named = list(stated.items())
    elif isinstance(stated, list) and (
        len(data.variables) == 1 or all(isinstance(e, list | dict) for e in stated)
    ):
        named = [("", entry) for entry in stated]
    else:
        named = [("", stated)]
    return [
        Point(name, read_point(as_line(e), data.variables, f"{data.source}: points")) for name, e in named
    ]
