"""Whole runs over many seeds, to try the false-alarm rate: `python -m tests.numeric --seeds 200`."""

import sys
from collections import Counter

import click

import derivations
from numeric.crosscheck import cross_check
from stepcheck.results.simulation import DEFAULT_SAMPLES

LEVELS = (1e-2, 1e-3, 1e-4, 1e-5)


@click.command()
@click.option("--seed", "first", default=0, help="The first seed.")
@click.option("--seeds", "count", default=10, help="How many runs.")
@click.option("--samples", default=DEFAULT_SAMPLES)
def main(first, count, samples):
    tests, below, worst, alarms = 0, Counter(), {}, set()
    for seed in range(first, first + count):
        for name in derivations.NAMES:
            for check in cross_check(derivations.load(name), seed=seed, samples=samples).checks:
                where = f"seed {seed}, {name}, {check.name}"
                if not check.passed:
                    alarms.add(seed)
                    print(f"ALARM: {where}: {check}", flush=True)
                if check.p_value is None:
                    kind = check.method + ", by search" * ("by search" in check.name)
                    worst[kind] = max(worst.get(kind, (0, "")), (check.relative_error, where))
                elif not check.must_differ:
                    tests += 1
                    below.update(level for level in LEVELS if check.p_value <= level)
    print(f"{len(alarms)} of {count} runs raised an alarm. Of {tests:,} Monte Carlo checks,")
    for level in LEVELS:
        print(f"  {below[level]} had p <= {level:g}, where at most {tests * level:.1f} are expected")
    for kind, (error, where) in sorted(worst.items()):
        print(f"Worst error, {kind}: {error:.1e} ({where})")
    sys.exit(bool(alarms))


if __name__ == "__main__":
    main()
