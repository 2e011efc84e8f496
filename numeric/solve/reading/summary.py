"""Summary statistics from a TOML file, kept as exact fractions."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from derivations.notation import C, S, n
from numeric.evaluation import Array
from numeric.solve import formulas
from numeric.solve.estimates import why_not_definite
from numeric.solve.exercise import Statistics, quoted, require_size
from numeric.solve.reading.names import folded, places_of
from numeric.solve.reading.numbers import printed
from numeric.solve.reading.request import Request
from stepcheck.errors import InputError
from stepcheck.text import did_you_mean
from stepcheck.toml import is_array_of_tables

_MATRICES = ("pooled_covariance", "inverse_covariance")
_KEYS = ("title", "variables", *_MATRICES, "divisor", "exact", "priors", "costs", "points", "class")
_CLASS_KEYS = ("name", "size", "mean", "covariance")
_LARGEST_SIZE = 10**12


def lower_keys(table: Mapping[str, Any], known: Collection[str] = _KEYS, where: str = "") -> dict[str, Any]:
    """A misspelt key is refused, since ignoring it would give a wrong key in silence."""
    lowered = {folded(key).replace(" ", "_").replace("-", "_"): value for key, value in table.items()}
    for key in lowered:
        if key not in known:
            guess = " It belongs above the first [[class]]." if key in _KEYS else did_you_mean(key, known)
            raise InputError(f"{where}: {key!r} is not one of {', '.join(known)}.{guess}")
    return lowered


def read_statistics(summary: Mapping[str, Any], source: str) -> Statistics:
    listed = summary.get("class")
    if not is_array_of_tables(listed):
        raise InputError(f"{source}: give a [[class]] table for each class, with its name, size and mean")
    tables = [lower_keys(table, _CLASS_KEYS, f"{source}: class {j}") for j, table in enumerate(listed, 1)]
    classes = tuple(str(table.get("name", j)).strip() for j, table in enumerate(tables, 1))
    places = [f"{source}: class {name!r}" for name in classes]
    first = tables[0].get("mean")
    names = summary.get(
        "variables", [f"x{i + 1}" for i in range(len(first) if isinstance(first, list) else 1)]
    )
    if not isinstance(names, list):
        raise InputError(f"{source}: variables must be a list of names")
    variables = tuple(str(name).strip() for name in names)
    require_size(source, classes, variables)
    for group in (classes, variables):
        if len(set(group)) < len(group):
            raise InputError(f"{source}: a name is repeated among {quoted(group)}")
    read = [
        _array(t.get("mean"), (len(variables),), f"{at}: mean") for t, at in zip(tables, places, strict=True)
    ]
    means, rounding = map(np.array, zip(*read, strict=True))
    partial = Statistics(
        source, classes, variables, _sizes(tables, places), means, means, None, {"means": rounding}
    )
    statistics = _with_covariance(partial, summary, [table.get("covariance") for table in tables])
    if not isinstance(exact := summary.get("exact", False), bool):
        raise InputError(f"{source}: exact must be true or false")
    return replace(statistics, rounding={}) if exact else statistics


def _sizes(tables: Sequence[Mapping[str, Any]], places: Sequence[str]) -> Array | None:
    if not any("size" in table for table in tables):
        return None
    sizes = []
    for table, where in zip(tables, places, strict=True):
        size = printed(str(table.get("size")))
        if size is None or size.value.denominator != 1 or not 2 <= size.value <= _LARGEST_SIZE:
            raise InputError(f"{where}: size must be a whole number from 2 to {_LARGEST_SIZE:.0e}")
        sizes.append(int(size.value))
    return np.array(sizes)


def _array(value: Any, shape: tuple[int, ...], where: str) -> tuple[Array, Array]:
    """Exact values, and half a unit in the last place of each decimal. Whole numbers are taken as exact."""
    entries = np.array(value, dtype=object)
    if value is None or (entries.shape != shape and not entries.size == 1 == np.prod(shape)):
        expected = f"{shape[0]} rows of {shape[1]} numbers" if shape[1:] else f"a list of {shape[0]} numbers"
        raise InputError(f"{where} must be {expected}, with a point for decimals")
    values, halves = [], []
    for entry in entries.flat:
        if (number := printed(str(entry))) is None:
            raise InputError(f"{where}: {str(entry)[:60]!r} is not a number")
        values.append(number.value)
        halves.append(float(number.half_unit) if number.half_unit < 0.5 else 0.0)
    return np.array(values).reshape(shape), np.array(halves).reshape(shape)


def _symmetric(value: Any, variables: Sequence[str], where: str) -> tuple[Array, Array]:
    """Read a symmetric matrix, written in full or as its lower triangle."""
    width = len(variables)
    lengths = [isinstance(row, list) and len(row) for row in value] if isinstance(value, list) else []
    if lengths and lengths == list(range(1, width + 1)):
        value = [[value[max(i, j)][min(i, j)] for j in range(width)] for i in range(width)]
    matrix, rounding = _array(value, (width, width), where)
    for i, j in np.argwhere(matrix != matrix.T)[:1]:
        raise InputError(f"{where} is not symmetric: see {quoted([variables[i], variables[j]])}")
    for i in np.flatnonzero(np.diag(matrix) <= 0)[:1]:
        raise InputError(f"{where}: the diagonal entry of {variables[i]!r} must be above 0")
    return matrix, np.minimum(rounding, rounding.T)


def _with_covariance(partial: Statistics, summary: Mapping[str, Any], each: Sequence[Any]) -> Statistics:
    source, variables, sizes = partial.source, partial.variables, partial.sizes
    given = [key for key in _MATRICES if key in summary]
    if any(matrix is not None for matrix in each):
        given.append("covariance")
    if len(given) != 1:
        raise InputError(f"{source}: give just one of {', '.join(_MATRICES)}, or a covariance in each class")
    divisor = folded(str(summary.get("divisor", "unbiased"))).replace(" ", "").replace("−", "-")
    if divisor not in ("unbiased", "n", "n-1" if given == ["covariance"] else "n-j"):
        raise InputError(f'{source}: divisor must be "unbiased" (N − 1 in a class, N − J pooled) or "N"')
    if sizes is None and (divisor == "n" or given == ["covariance"]):
        raise InputError(f"{source}: to pool covariances or change their divisor, give each class's size")
    by_class = None
    if given == ["covariance"]:
        assert sizes is not None
        places = (f"{source}: class {name!r}: covariance" for name in partial.classes)
        read = [_symmetric(matrix, variables, where) for matrix, where in zip(each, places, strict=True)]
        matrices, roundings = map(np.array, zip(*read, strict=True))
        scatters = matrices * (sizes - (divisor != "n")).astype(object)[:, None, None]
        by_class = formulas.POOLED({C: scatters, n: sizes - 1}, formulas.FRACTIONS)
        pooled = formulas.POOLED({C: scatters.sum(axis=0), n: partial.divisor}, formulas.FRACTIONS)
        rounding = {"covariance": roundings.max(axis=0)}
    else:
        pooled, half_units = _symmetric(summary[given[0]], variables, f"{source}: {given[0]}")
        rounding = {"inverse" if given == ["inverse_covariance"] else "covariance": half_units}
        if "inverse" in rounding:
            if why_not_definite(pooled.astype(float), variables):
                raise InputError(f"{source}: inverse_covariance is singular or not positive definite")
            pooled = formulas.INVERSE({S: pooled}, formulas.FRACTIONS)
        if sizes is not None and divisor == "n":
            pooled = formulas.POOLED({C: pooled * int(sizes.sum()), n: partial.divisor}, formulas.FRACTIONS)
    return replace(
        partial, covariance=pooled, class_covariances=by_class, rounding={**partial.rounding, **rounding}
    )


def with_variables(whole: Statistics, request: Request) -> Statistics:
    """The statistics, cut down to the variables that were asked for."""
    if request.classes:
        raise InputError(f"{whole.source}: --classes is for tables; here, reorder or delete [[class]] tables")
    asked, ignored = (
        places_of(names, whole.variables, "variable", whole.source)
        for names in (request.variables, request.ignore)
    )
    if not asked and not ignored:
        return whole
    kept = [place for place in asked or range(len(whole.variables)) if place not in ignored]
    variables = tuple(whole.variables[place] for place in kept)
    require_size(whole.source, whole.classes, variables)

    def block(matrices: Array) -> Array:
        return matrices[..., kept, :][..., kept]

    rounding = {
        k: v[:, kept] if k == "means" else block(v) for k, v in whole.rounding.items() if k != "inverse"
    }
    each = None if whole.class_covariances is None else block(whole.class_covariances)
    means, covariance = whole.means[:, kept], block(whole.covariance)
    return Statistics(whole.source, whole.classes, variables, whole.sizes, means, covariance, each, rounding)
