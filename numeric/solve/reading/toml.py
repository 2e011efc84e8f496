"""TOML files in which a number keeps the digits that were typed."""

from pathlib import Path
from typing import Any

from stepcheck import toml


def read_toml(path: Path) -> dict[str, Any]:
    return toml.read_toml(path, parse_float=lambda text: text.replace("_", ""))


def as_line(value: Any) -> str:
    """A number, a list, a matrix or a table of names, as it would be typed in an option or a cell."""
    if isinstance(value, dict):
        return ", ".join(f"{name}={as_line(entry)}" for name, entry in value.items())
    return ", ".join(map(as_line, value)) if isinstance(value, list) else str(value)
