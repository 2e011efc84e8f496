"""Loading the derivations that a Python file defines. The file is run, as `python` would run it."""

import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from stepcheck.derivation.builder import Derivation
from stepcheck.errors import InputError
from stepcheck.files import read_bytes


def load_file(path: Path) -> list[Derivation]:
    read_bytes(path)  # so that a missing or huge file gets the usual message
    try:
        # What the file prints must not get into JSON output.
        with _neighbours_importable(path.resolve().parent), redirect_stdout(sys.stderr):
            names = runpy.run_path(str(path), run_name="stepcheck_module")
    except SyntaxError as error:
        line = f":{error.lineno}" if error.lineno else ""
        raise InputError(f"{error.filename or path}{line}: not valid Python: {error.msg}") from None
    except (Exception, SystemExit) as error:
        raise InputError(f"{_place(error, path)}: {type(error).__name__}: {error}") from None
    found = list(dict.fromkeys(value for value in names.values() if isinstance(value, Derivation)))
    if not found:
        raise InputError(f'{path}: holds no derivation; start one with derivation = Derivation("its_name")')
    return found


@contextmanager
def _neighbours_importable(folder: Path) -> Iterator[None]:
    """Let the file import its neighbours. They are unloaded after, since another folder may reuse a name."""
    before = set(sys.modules)
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        for name in set(sys.modules) - before:
            top = name.partition(".")[0]
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            if file.is_relative_to(folder) and file.relative_to(folder).parts[0] in (top, f"{top}.py"):
                del sys.modules[name]


def _place(error: BaseException, path: Path) -> str:
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
    ]
    return f"{path}:{lines[-1]}" if lines else str(path)
