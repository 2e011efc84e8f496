"""How results show themselves in a notebook."""

from importlib import import_module
from typing import Any

# Loaded by name when a notebook asks, since the writers are built on the results.
_WRITER = "stepcheck.writing.notebook"


class Displayed:
    def _repr_html_(self) -> str:
        return str(import_module(_WRITER).as_html(self))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(import_module(_WRITER).as_text(self))
