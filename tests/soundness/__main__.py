"""The long run: `python -m tests.soundness --pairs 100000 --mutants 20`. It exits 1 if it finds a fault."""

import gc
import sys
from collections import Counter
from functools import partial

import click

from tests.soundness import pairs
from tests.soundness.steps import mutants_of_true_steps

BATCH = 5000


@click.command()
@click.option("--pairs", "count", default=0, help="How many generated pairs to judge.")
@click.option("--mutants", default=0, help="How many mutants of each true step of the derivations and cases.")
@click.option("--seed", default=0, help="The first seed. Each pair has its own, which a fault prints.")
@click.option("--topic", help="Take laws from this file of tests/soundness/topics alone.")
def main(count, mutants, seed, topic):
    jobs = mutants_of_true_steps(range(seed, seed + mutants)) if mutants else []
    jobs += [
        (f"seed {number}", partial(pairs.generated, number, topic)) for number in range(seed, seed + count)
    ]
    # The caches of terms are large and hold no garbage, so frequent collections are wasted.
    gc.set_threshold(100_000)
    tally = Counter()
    for start in range(0, len(jobs), BATCH):
        tally += pairs.run(jobs[start : start + BATCH], click.echo)
        click.echo(f"{tally.total()} of {len(jobs)}: {dict(tally)}", err=True)
    for result, times in tally.most_common():
        click.echo(f"{times:8} {result}")
    sys.exit(any(result.startswith("FAULT") for result in tally))


main()
