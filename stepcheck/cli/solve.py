"""`stepcheck solve`."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from stepcheck.cli.conventions import FILE, format_option


@click.command("solve")
@click.argument("data", type=FILE)
@click.option("--group", metavar="COLUMN", help="The column that holds each row's class.")
@click.option("--classes", metavar="A,B", multiple=True, help="Use these classes, in this order.")
@click.option("--variables", metavar="X,Y", multiple=True, help="Use these columns, in this order.")
@click.option("--ignore", metavar="X,Y", multiple=True, help="Leave these columns out.")
@click.option("--priors", metavar="Q1,Q2", help="One for each class, or `proportional`.  [default: equal]")
@click.option(
    "--costs",
    metavar="C1,C2",
    help="The cost of misclassifying a member of each class, or a matrix with a row for each true class.  "
    "[default: equal]",
)
@click.option(
    "--point", "points", metavar="X1,X2", multiple=True, help="A new point to classify. Repeatable."
)
@click.option("--new", type=FILE, help="A table of new points.")
@click.option("--test", type=FILE, help="A table like DATA, on which the errors of the rules are counted.")
@click.option("--answers", type=FILE, help="Check students' numbers: a table with a row for each student.")
@click.option("--report", "reports", type=FILE, multiple=True, help="Write the key as .tex, .pdf or .html.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook to read.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="How to read a number such as 1,234.")
@click.option("--digits", type=click.IntRange(2, 12), default=4, show_default=True, help="Figures to show.")
@format_option
def command(reports: tuple[Path, ...], decimal: str | None, form: str, **options: Any) -> None:
    """Work a discriminant analysis exercise, and check students' answers to it.

    DATA is a CSV file or a spreadsheet with a row for each observation, or a .toml file of summary
    statistics. Classes are in order of first appearance, and S has the divisor N - J. Priors, costs and
    points may also be given by name, as in --priors sick=0.1,well=0.9.

    With --answers, the exit status is 1 if an answer is wrong, or else 3 if one is unclear.
    """
    mark = {"point": ".", "comma": ",", None: None}[decimal]
    run = import_module("numeric.solve.command").run
    sys.exit(run(reports=list(reports), decimal=mark, as_json=form == "json", **options))
