"""`stepcheck solve` as a command, and its leave-one-out beside scikit-learn's refitting.

The Python rows are CPU time on one thread. Ours is the whole key, with both rules and their leave-one-out.
"""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from benchmarks.process import HEADINGS, ROOT, run_python

EXAMPLES = ROOT / "examples" / "exercise"
SEEDLINGS = (EXAMPLES / "seedlings.csv", "--group", "site", "--costs", "1,3", "--point", "15,8")
SHAPES = ((200, 3, 2), (2000, 5, 2), (2000, 20, 4), (100_000, 10, 2), (100_000, 10, 4))
"""Rows, variables and classes."""
MOST_REFITTED = 2000
STUDENTS = 120

Value = TypeVar("Value")


def sample(rows: int, width: int, count: int) -> tuple[NDArray[Any], NDArray[Any]]:
    rng, labels = np.random.default_rng([rows, width, count]), np.arange(rows) % count
    return rng.normal(size=(rows, width)) + rng.normal(size=(count, width))[labels] / width**0.5, labels


def write_data(path: Path, rows: int, width: int, count: int) -> Path:
    values, labels = sample(rows, width, count)
    header = ",".join(["class", *(f"x{place}" for place in range(width))])
    np.savetxt(path, np.column_stack([labels, values]), "%.5g", ",", header=header, comments="")
    return path


def write_answers(path: Path) -> Path:
    """No two scripts are alike, and most of their numbers are wrong, which costs the most."""
    rng, key = np.random.default_rng(0), np.array([-1.636, 1.636, -10.356, 6.545, 0.1207])
    scripts = key * rng.normal(1, 0.05, (STUDENTS, len(key)))
    header = "coefficient 1,coefficient 2,cutoff,d2,error"
    np.savetxt(path, scripts, "%.4g", ",", header=header, comments="")
    return path


def time_commands(folder: Path) -> None:
    commands = {
        "11 rows": SEEDLINGS,
        "summary statistics": (EXAMPLES / "loans.toml",),
        "11 rows, with an HTML report": (*SEEDLINGS, "--report", folder / "key.html"),
        f"{STUDENTS} students' answers": (*SEEDLINGS, "--answers", write_answers(folder / "answers.csv")),
        "100,000 rows of 10 variables": (write_data(folder / "long.csv", 100_000, 10, 2), "--group", "class"),
        "the same, and as many to test on": (
            folder / "long.csv",
            "--group",
            "class",
            "--test",
            folder / "long.csv",
        ),
        "2,000 rows of 100, 10 classes": (write_data(folder / "wide.csv", 2000, 100, 10), "--group", "class"),
    }
    print(f"{HEADINGS}  stepcheck solve")
    for label, arguments in commands.items():
        cost = run_python("-m", "stepcheck", "solve", *arguments, statuses=[int("--answers" in arguments)])
        print(f"{cost}  {label}")


def timed(work: Callable[[], Value], rounds: int) -> tuple[float, Value]:
    """The least number of milliseconds, and the result."""
    times = []
    with threadpool_limits(1):
        for _ in range(rounds):
            start = time.process_time()
            result = work()
            times.append(1000 * (time.process_time() - start))
    return min(times), result


def time_leave_one_out(rows: int, width: int, count: int) -> None:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.model_selection import LeaveOneOut, cross_val_predict

    from numeric.solve import Exercise, Observations, Stakes, solve

    values, labels = sample(rows, width, count)
    stakes = Stakes.equal(count)
    ours, key = timed(lambda: solve(Exercise(Observations.of(values, labels), stakes)), rounds=3)
    line = f"{rows:8,}{width:4}{count:4}{ours:10.1f}"
    if rows <= MOST_REFITTED and key.leave_one_out:
        # With equal priors this solver's other divisor changes no allocation.
        peer = LinearDiscriminantAnalysis(solver="svd", priors=stakes.priors)
        theirs, chosen = timed(lambda: cross_val_predict(peer, values, labels, cv=LeaveOneOut()), rounds=1)
        disputed = np.setxor1d(np.flatnonzero(chosen != labels), key.leave_one_out.mistaken)
        line += f"{theirs:14.0f}{theirs / ours:8.0f}{len(disputed):10}"
    print(line)


def main() -> None:
    with TemporaryDirectory() as folder:
        time_commands(Path(folder))
    print(f"\n{'rows':>8}{'p':>4}{'J':>4}{'ours ms':>10}{'refitting ms':>14}{'ratio':>8}{'disputed':>10}")
    for shape in SHAPES:
        time_leave_one_out(*shape)


if __name__ == "__main__":
    main()
