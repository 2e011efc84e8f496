"""The long run: `python -m tests.soundness --pairs 100000`. It exits 1 if it finds a fault."""

import sys
from collections import Counter

import click
from tests.soundness.steps import true_steps

from tests.soundness import pairs


@click.command()
@click.option("--pairs", "count", default=0, help="How many generated pairs to judge.")
@click.option("--mutants", default=0, help="How many mutants of each true step of the derivations and cases.")
@click.option("--seed", default=0, help="The first seed. Each pair has its own, which a fault prints.")
def main(count, mutants, seed):
    tally = Counter()

    def record(label, pair):
        try:
            result = pairs.outcome(pair)
        except Exception as error:
            result = f"FAULT: {type(error).__name__}"
        tally[result] += 1
        if result.startswith("FAULT"):
            click.echo(f"{label}: {result}\n    {pair}")
        if tally.total() % 5000 == 0:
            click.echo(f"{tally.total()} judged", err=True)

    for number in range(seed, seed + count):
        record(f"seed {number}", pairs.generated(number))
    for name, step in true_steps().items() if mutants else ():
        for number in range(seed, seed + mutants):
            record(f"{name}, seed {number}", pairs.mutant(step, f"{name} {number}"))
    for result, times in tally.most_common():
        click.echo(f"{times:8} {result}")
    sys.exit(any(result.startswith("FAULT") for result in tally))


main()
