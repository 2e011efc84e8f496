"""Reading people's TOML files."""

import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeGuard

from stepcheck.errors import InputError
from stepcheck.files import read_text


def read_toml(path: Path, parse_float: Callable[[str], Any] = float, on_escape: str = "") -> dict[str, Any]:
    """`on_escape` is advice to add where a backslash is the cause."""
    try:
        return tomllib.loads(read_text(path), parse_float=parse_float)
    except ValueError as error:
        advice = f". {on_escape}" if on_escape and ("\\" in str(error) or "hex" in str(error)) else ""
        raise InputError(f"{path}: not valid TOML: {error}{advice}") from None
    except RecursionError:
        raise InputError(f"{path}: not valid TOML: it is nested too deeply") from None


def is_array_of_tables(value: object) -> TypeGuard[list[dict[str, Any]]]:
    return isinstance(value, list) and bool(value) and all(isinstance(table, dict) for table in value)
