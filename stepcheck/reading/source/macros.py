"""Macros."""

from collections.abc import Mapping

Macros = Mapping[str, object]
