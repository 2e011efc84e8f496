"""The options of `stepcheck check`. The work is in `checking`, so that `--help` loads none of it."""

import sys
from pathlib import Path
from typing import Any

import click

from stepcheck.cli.conventions import samples_option, seed_option

_FILE = click.Path(path_type=Path, readable=False)
_FORMATS = ("text", "json", "concise", "github")


@click.command("check")
@click.argument("files", metavar="PATH...", nargs=-1, required=True, type=_FILE)
@click.option(
    "--given", "givens", metavar="FILE", multiple=True, type=_FILE, help="Statements to assume, one a line."
)
@click.option(
    "--preamble",
    "preambles",
    metavar="FILE",
    multiple=True,
    type=_FILE,
    help="LaTeX that defines the documents' macros.",
)
@click.option(
    "--explain", is_flag=True, help="Show every step: how it was read, and the givens that it used."
)
@click.option(
    "--suggest-givens", is_flag=True, help="Print a starting file for --given, in place of the findings."
)
@click.option("--report", metavar="OUT", type=_FILE, help="Write an annotated report: .tex, .html or .pdf.")
@click.option(
    "--format",
    "form",
    metavar="FORM",
    type=click.Choice(_FORMATS),
    default="text",
    help="text (the default); json, with every step; concise or github, with a line for each finding.",
)
@click.option("--diff", is_flag=True, help="Print the proved fixes as a patch, in place of the findings.")
@click.option("--fix", is_flag=True, help="Make the proved fixes in the files, and show what is left.")
@click.option("--simulate", is_flag=True, help="Test the steps about chance by Monte Carlo too.")
@seed_option
@samples_option
@click.option("--watch", is_flag=True, help="Check again whenever a file is saved, until Ctrl-C.")
@click.option("--stdin-filename", metavar="NAME", type=_FILE, help="The file that standard input stands for.")
@click.option("--force-exclude", is_flag=True, help="Apply stepcheck.toml's exclude to named files too.")
@click.option("--allow-unchecked", is_flag=True, help="Exit with 0 though steps are unchecked.")
def command(**options: Any) -> None:
    """Check the mathematics of LaTeX and Markdown documents, and say which line is wrong.

    A PATH is a .tex, .md, .txt, .Rmd, .qmd, .rst or .ipynb file, a folder of them, or - for standard input.
    Nothing in them is run. A stepcheck.toml beside a document, or above it, names preambles and givens.

    \b
    Exit status:
      0  every step is proved, supported or assumed
      1  a step is refuted or ill-formed, or its simulation disagrees
      2  a bad call, or a file that cannot be read
      3  nothing is wrong, but a step is unchecked or none was found
    """
    from stepcheck.cli.checking import CheckRun

    sys.exit(CheckRun(**options).run())
