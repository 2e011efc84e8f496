"""How long the bundled derivations take: a proof step, and the whole of `verify` and `report`."""

import statistics
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory

import derivations
from benchmarks.process import run_python
from stepcheck.judge import judge
from stepcheck.proof import prove
from stepcheck.terms import Statement, conjuncts, relevant

COMMANDS = (
    ("stepcheck", "verify"),
    ("stepcheck", "verify", "discriminant_moments", "--samples", "5000000"),
    ("stepcheck", "verify", "fisher_lagrange"),
    ("stepcheck", "verify", "examples/ridge.py"),
    ("stepcheck", "report", "--out", "OUT", "--html"),
    ("stepcheck", "report", "likelihood_ratio", "--out", "OUT", "--pdf"),
    ("pytest", "-q", "tests/derivations/test_steps.py", "-k", "regression"),
)


def time_steps(label: str, decide: Callable[[Statement, list[Statement]], object]) -> None:
    """Each step once and in order, as `verify` meets them."""
    times = []
    for name in derivations.NAMES:
        for number, link in enumerate(derivations.load(name).links, 1):
            if link.statement is not None:
                start = time.process_time()
                decide(link.statement, relevant(link.statement, conjuncts(link.givens)))
                times.append((1000 * (time.process_time() - start), f"{name}, step {number}"))
    median, (slowest, where) = statistics.median(ms for ms, _ in times), max(times)
    print(f"{label}: {len(times)} steps, median {median:.1f} ms, slowest {slowest:.0f} ms ({where})")


def time_command(words: tuple[str, ...]) -> None:
    with TemporaryDirectory() as out:
        cost = run_python("-m", *(out if word == "OUT" else word for word in words))
    print(f"{cost.wall:7.1f} {cost.cpu:7.1f} {cost.megabytes:8.0f}  {' '.join(words)}")


def main() -> None:
    # First, while this process is small: a child's peak memory starts from its parent's.
    print(" wall s   CPU s  peak MB  command")
    for words in COMMANDS:
        time_command(words)
    time_steps("Proof", prove)
    time_steps("Proof and evidence", judge)


if __name__ == "__main__":
    main()
