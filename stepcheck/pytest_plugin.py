"""`pytest --stepcheck notes.tex`: one test for each step of a document.

pytest loads this module on every run, so it imports the checker only when the option is given.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("stepcheck", "checking the mathematics of documents")
    group.addoption(
        "--stepcheck",
        action="store_true",
        help="Collect LaTeX and Markdown documents, one test for each step.",
    )
    group.addoption(
        "--stepcheck-given",
        action="append",
        default=[],
        metavar="FILE",
        help="Statements to assume, one a line.",
    )
    group.addoption(
        "--stepcheck-preamble",
        action="append",
        default=[],
        metavar="FILE",
        help="LaTeX that defines the documents' macros.",
    )
    group.addoption(
        "--stepcheck-strict", action="store_true", help="Fail an unchecked step, which is otherwise skipped."
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("stepcheck"):
        from stepcheck.cli.pytest_documents import Documents

        config.pluginmanager.register(Documents(config))
