"""What the commands have in common: how output is asked for, and one exit status for several results."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from stepcheck.results.simulation import DEFAULT_SAMPLES, LEAST_SAMPLES

FILE = click.Path(dir_okay=False, path_type=Path)
_WORST_FIRST = (2, 1, 3, 0)

format_option = click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"]),
    default="text",
    show_default=True,
    help="What is printed.",
)


def out_option(default: str) -> Callable[[Any], Any]:
    folder = click.Path(file_okay=False, path_type=Path)
    return click.option(
        "--out", type=folder, default=default, show_default=True, help="The folder to write in."
    )


def worst_status(statuses: Iterable[int]) -> int:
    """Unreadable is worse than wrong, and wrong is worse than unchecked."""
    return min(statuses, key=_WORST_FIRST.index)


seed_option = click.option(
    "--seed",
    metavar="N",
    type=click.IntRange(min=0),
    default=0,
    show_default=True,
    help="Seed of the simulations.",
)
samples_option = click.option(
    "--samples",
    metavar="N",
    type=click.IntRange(min=LEAST_SAMPLES),
    default=DEFAULT_SAMPLES,
    show_default=True,
    help="Replicates in each simulation.",
)
