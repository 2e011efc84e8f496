"""Reading people's TOML files."""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeGuard

from stepcheck.errors import InputError
from stepcheck.files import read_text


def read_toml(path: Path, parse_float: Callable[[str], Any] = float, on_escape: str = "") -> dict[str, Any]:
    """`on_escape` is advice to add where a backslash is the cause."""
    text = read_text(path)
    try:
        return tomllib.loads(text, parse_float=parse_float)
    except ValueError as error:
        # In the quoted line an invisible cause, such as a no-break space, shows as its code point.
        place = re.search(r"\(at line (\d+), column \d+\)$", str(error))
        line = text.split("\n")[int(place[1]) - 1][:80] if place else ""
        quoted = ": " + "".join(c if c.isprintable() else f"<U+{ord(c):04X}>" for c in line) if line else ""
        advice = f". {on_escape}" if on_escape and ("\\" in str(error) or "hex" in str(error)) else ""
        raise InputError(f"{path}: not valid TOML: {error}{quoted}{advice}") from None
    except RecursionError:
        raise InputError(f"{path}: not valid TOML: it is nested too deeply") from None


def is_array_of_tables(value: object) -> TypeGuard[list[dict[str, Any]]]:
    return isinstance(value, list) and bool(value) and all(isinstance(table, dict) for table in value)
