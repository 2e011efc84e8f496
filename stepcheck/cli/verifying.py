"""What `verify` and `report` share: their arguments, and the way from those to results."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from stepcheck.errors import InputError
from stepcheck.results.simulation import DEFAULT_SAMPLES, LEAST_SAMPLES
from stepcheck.writing.progress import progress

if TYPE_CHECKING:
    from stepcheck.derivation import Derivation
    from stepcheck.results.derivation import DerivationResult

names_argument = click.argument("names", nargs=-1, metavar="[NAME | FILE.py]...")
seed_option = click.option(
    "--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Seed of the simulations."
)
samples_option = click.option(
    "--samples",
    type=click.IntRange(min=LEAST_SAMPLES),
    default=DEFAULT_SAMPLES,
    show_default=True,
    help="Replicates in each simulation.",
)


class Chosen(NamedTuple):
    derivation: Derivation
    is_bundled: bool
    """Only these have simulations. A user's derivation may bear the name of one."""


def choose(names: Sequence[str]) -> list[Chosen]:
    """The derivations that these names and files stand for, or all the bundled ones."""
    chosen: dict[str, Chosen] = {}
    for name in dict.fromkeys(names or import_module("derivations").NAMES):
        for each in _load(name):
            # Reports are files, and some file systems ignore letter case.
            if chosen.setdefault(each.derivation.name.casefold(), each).derivation is not each.derivation:
                raise InputError(f"{name}: a second derivation is called {each.derivation.name}; rename one")
    return list(chosen.values())


def verified(chosen: Sequence[Chosen], seed: int, samples: int) -> list[DerivationResult]:
    with progress("Verifying", 2 * len(chosen)) as advance:
        return [_verified(each, seed, samples, advance) for each in chosen]


def worst_status(results: Sequence[DerivationResult]) -> int:
    statuses = {result.exit_status for result in results}
    return 1 if 1 in statuses else max(statuses)


def _verified(chosen: Chosen, seed: int, samples: int, advance: Callable[[float], None]) -> DerivationResult:
    result = chosen.derivation.verify()
    advance(1)
    if not chosen.is_bundled:
        advance(1)
        return result
    cross_check = import_module("numeric.crosscheck").cross_check
    checks, figures = cross_check(chosen.derivation, seed=seed, samples=samples, progress=advance)
    return replace(result, checks=checks, figures=figures)


def _load(name: str) -> list[Chosen]:
    bundled = import_module("derivations")
    if name in bundled.NAMES:
        return [Chosen(bundled.load(name), is_bundled=True)]
    if name.lower().endswith(".py"):
        from stepcheck.derivation.loading import load_file

        return [Chosen(derivation, is_bundled=False) for derivation in load_file(Path(name))]
    if Path(name).suffix:
        raise InputError(f"{name}: not a Python file. To check a document, use `stepcheck check`.")
    close = [known for known in bundled.NAMES if name.lower() in known][:1] if name else []
    close = close or get_close_matches(name.lower(), bundled.NAMES, n=1)
    guess = f" Did you mean {close[0]}?" if close else ""
    known = click.wrap_text(", ".join(bundled.NAMES), initial_indent="  ", subsequent_indent="  ")
    raise InputError(f"there is no derivation called {name!r}.{guess}\nGive a .py file, or one of:\n{known}")
