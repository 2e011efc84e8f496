"""The fixed parts of pages: HTML templates, style sheets, the review script and the LaTeX preamble."""

from functools import cache
from importlib.resources import files


@cache
def template_text(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
