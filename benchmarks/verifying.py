"""How long the bundled derivations take: a proof step, and the whole of `verify` and `report`."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import derivations
from stepcheck.judge import judge
from stepcheck.proof import prove
from stepcheck.terms import Statement, conjuncts, relevant

ROOT = Path(__file__).resolve().parent.parent
COMMANDS = (
    ("stepcheck", "verify"),
    ("stepcheck", "verify", "--samples", "1000000"),
    ("stepcheck", "verify", "fisher_lagrange"),
    ("stepcheck", "verify", "examples/ridge.py"),
    ("stepcheck", "report", "--out", "OUT"),
    ("stepcheck", "report", "--out", "OUT", "--html", "--pdf"),
    ("pytest", "-q", "tests/derivations/test_steps.py", "-k", "not explicit"),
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
        command = [sys.executable, "-m", *(out if word == "OUT" else word for word in words)]
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    exit_status = os.waitstatus_to_exitcode(status)
    print(f"{wall:7.1f} {cpu:7.1f} {megabytes:8.0f} {exit_status:5}  {' '.join(words)}")


def main() -> None:
    # First, while this process is small: a child's peak memory starts from its parent's.
    print(" wall s   CPU s  peak MB  exit  command")
    for words in COMMANDS:
        time_command(words)
    time_steps("Proof", prove)
    time_steps("Proof and evidence", judge)


if __name__ == "__main__":
    main()
