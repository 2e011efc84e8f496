"""The long run: `python -m tests.soundness --pairs 100000 --mutants 20`. It exits 1 if it finds a fault."""

import gc
import sys
from functools import partial

import click
from rich.console import Console
from rich.progress import track

from tests.soundness import pairs
from tests.soundness.steps import mutants_of_true_steps


@click.command()
@click.option("--pairs", "count", default=0, help="How many generated pairs to judge.")
@click.option("--mutants", default=0, help="How many mutants of each true step of the derivations and cases.")
@click.option("--seed", default=0, help="The first seed. Each pair has its own, which a fault prints.")
def main(count, mutants, seed):
    jobs = mutants_of_true_steps(range(seed, seed + mutants)) if mutants else []
    jobs += [(f"seed {number}", partial(pairs.generated, number)) for number in range(seed, seed + count)]
    # The caches of terms are large and hold no garbage, so frequent collections are wasted.
    gc.set_threshold(100_000)
    terminal = Console(stderr=True)
    tally = pairs.run(track(jobs, "Judging", console=terminal, disable=not terminal.is_terminal), click.echo)
    for result, times in tally.most_common():
        click.echo(f"{times:8} {result}")
    sys.exit(any(result.startswith("FAULT") for result in tally))


main()
