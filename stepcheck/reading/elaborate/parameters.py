"""A function's definition with parameters that are its own, and not the document's names."""

from __future__ import annotations

from collections.abc import Collection
from copy import copy
from dataclasses import replace
from typing import Any

from stepcheck.reading.elaborate.constraints import Constraints
from stepcheck.reading.elaborate.shape_inference import pair_of


def with_own_parameters(constraints: Constraints, function: str, parameters: Collection[str]) -> Constraints:
    """So M(t), defined for a t of size n, can be applied where the document's t has size m."""
    keys = {key: f"{key} of {function}" for key in parameters}
    sizes = {old: new for key in keys for old, new in zip(pair_of(key), pair_of(keys[key]), strict=True)}

    def renamed(value: Any) -> Any:
        if not isinstance(value, tuple):
            return sizes.get(value, value)
        parts = map(renamed, value)
        return tuple(parts) if type(value) is tuple else type(value)(*parts)

    own = copy(constraints)
    own.rules = list(map(renamed, constraints.rules))
    own.arguments = list(map(renamed, constraints.arguments))
    own.symbols = {
        keys.get(k, k): replace(each, key=keys.get(k, k)) for k, each in constraints.symbols.items()
    }
    own.preterm = constraints.preterm._replace(
        make=lambda setting: constraints.preterm.make(replace(setting, renamed=keys))
    )
    return own
