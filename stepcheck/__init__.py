"""Checks matrix derivations for every dimension, and says which line is wrong.

Names are loaded when first used, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stepcheck.derivation import Derivation
    from stepcheck.errors import InputError
    from stepcheck.reading import check
    from stepcheck.results.judgement import Verdict

__all__ = ["Derivation", "InputError", "Verdict", "check"]

_HOMES = {
    "Derivation": "derivation",
    "InputError": "errors",
    "Verdict": "results.judgement",
    "check": "reading.checking",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'stepcheck' has no attribute {name!r}")
    return getattr(import_module(f"stepcheck.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
