"""TOML files in which a number keeps the digits that were typed."""

import tomllib
from pathlib import Path
from typing import Any

from stepcheck.errors import InputError
from stepcheck.files import read_text


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path), parse_float=lambda text: text.replace("_", ""))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None


def as_line(value: Any) -> str:
    """A number, a list, a matrix or a table of names, as it would be typed in an option or a cell."""
    if isinstance(value, dict):
        return ", ".join(f"{name}={as_line(entry)}" for name, entry in value.items())
    return ", ".join(map(as_line, value)) if isinstance(value, list) else str(value)
