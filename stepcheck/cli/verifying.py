"""For `verify` and `report`: from names and files to derivations, and from those to their results."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from stepcheck.errors import InputError
from stepcheck.results.simulation import DEFAULT_SAMPLES
from stepcheck.workers import cores, pool
from stepcheck.writing.progress import progress

if TYPE_CHECKING:
    from stepcheck.derivation import Derivation
    from stepcheck.results.derivation import DerivationResult

_MOST_WORKERS = 3
_SHARE_OF_A_WORKER = 2

names_argument = click.argument("names", nargs=-1, metavar="[NAME | FILE.py]...")


class Chosen(NamedTuple):
    derivation: Derivation
    is_bundled: bool
    """Only these have experiments of their own. A user's derivation may bear the name of one."""


def choose(names: Sequence[str]) -> list[Chosen]:
    """The derivations that these names and files stand for, or all the bundled ones."""
    chosen: dict[str, Chosen] = {}
    for name in dict.fromkeys(names or import_module("derivations").NAMES):
        for each in _load(name):
            # Reports are files, and some file systems ignore letter case.
            if chosen.setdefault(each.derivation.name.casefold(), each).derivation is not each.derivation:
                raise InputError(f"{name}: a second derivation is called {each.derivation.name}; rename one")
    return list(chosen.values())


@contextmanager
def verified(chosen: Sequence[Chosen], seed: int, samples: int) -> Iterator[list[DerivationResult]]:
    """Gives the results. After Ctrl-C it gives those that are finished, and then lets the command end."""
    results: list[DerivationResult] = []
    try:
        results.extend(_verified(chosen, seed, samples))
    except KeyboardInterrupt:
        if results:
            yield results
        raise
    yield results


def _verified(chosen: Sequence[Chosen], seed: int, samples: int) -> Iterator[DerivationResult]:
    """Where there are many, other processes prove the bundled derivations while this one simulates them."""
    bundled = [each.derivation for each in chosen if each.is_bundled]
    workers = min(cores(), _MOST_WORKERS, len(bundled) // _SHARE_OF_A_WORKER)
    with ExitStack() as stack:
        proofs = {}
        if workers > 1:
            submit = stack.enter_context(pool(_proved, workers))
            with suppress(BrokenExecutor):
                proofs = {each: submit(each.name).result for each in bundled}
        advance = stack.enter_context(progress("Verifying", len(bundled) + len(chosen)))
        for derivation, is_bundled in chosen:
            if is_bundled:
                numbers = _cross_checked(derivation, seed, samples, advance)
            else:
                numbers = _simulated(derivation, seed, samples, among=len(chosen))
            try:
                result = proofs.get(derivation, derivation.verify)()
            except BrokenExecutor:
                # A worker was killed, so this process proves what is left.
                result = derivation.verify()
            yield replace(result, **numbers)
            advance(1)


def _proved(name: str) -> DerivationResult:
    derivation: Derivation = import_module("derivations").load(name)
    return derivation.verify()


def _cross_checked(
    derivation: Derivation, seed: int, samples: int, advance: Callable[[float], None]
) -> dict[str, Any]:
    run = import_module("numeric.crosscheck").cross_check
    checks, figures = run(derivation, seed=seed, samples=samples, progress=advance)
    return {"checks": checks, "figures": figures}


def _simulated(derivation: Derivation, seed: int, samples: int, among: int) -> dict[str, Any]:
    from stepcheck.terms import random_names

    # SciPy is slow to import, and most derivations have nothing random.
    if any(random_names(link.givens) for link in derivation.links):
        found = import_module("numeric.step_simulation").simulate_derivation(derivation, seed, samples, among)
        return {"checks": found.checks, "unsimulated": found.unsimulated}
    if (seed, samples) != (0, DEFAULT_SAMPLES):
        click.echo(f"{derivation.name}: no given makes a name random, so nothing is simulated.", err=True)
    return {}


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
