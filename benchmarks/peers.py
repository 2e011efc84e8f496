"""stepcheck beside Math-Verify and SymPy: the same steps, each in a fresh process, from start to exit.

    python -m benchmarks.peers [CASES.jsonl]

Math-Verify gets the two sides as LaTeX. SymPy cannot read them, so it is handed the terms that stepcheck
read, and writes them out entry by entry at size 3. Neither is asked for a counterexample or a repair.
stepcheck spreads its files over the cores and the peers use one, so the ratio is shown for CPU time too.
"""

import json
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.process import ROOT, Cost, run_python

Case = dict[str, Any]
SECONDS_A_STEP = 10
_ANSWERS = {"proved": True, "refuted": False, "ill-formed": False}


def time_stepcheck(cases: list[Case], folder: Path) -> tuple[Cost, list[bool | None]]:
    """The command as users run it, on one document a case, with its counterexamples and repairs."""
    paths = [folder / f"{number}.tex" for number in range(len(cases))]
    for path, case in zip(paths, cases, strict=True):
        givens = "".join(f"% given: {given}\n" for given in case["given"])
        path.write_text(f"{givens}\\[ {case['claim']} \\]\n", "utf-8")
    printed = folder / "findings.json"
    cost = run_python(
        "-m", "stepcheck", "check", *paths, "--format", "json", statuses=(0, 1, 3), output=printed
    )
    files = json.loads(printed.read_text())["files"]
    return cost, [_ANSWERS.get(file["steps"][0]["verdict"]) for file in files]


def time_peer(name: str, cases: list[Case], folder: Path) -> tuple[Cost, list[bool | None]]:
    questions, answers = folder / "cases.json", folder / "answers.json"
    questions.write_text(json.dumps(cases))
    cost = run_python("-m", "benchmarks.peers", name, questions, answers)
    return cost, json.loads(answers.read_text())


def with_math_verify(cases: list[Case]) -> Iterator[bool | None]:
    from math_verify import parse, verify

    for case in cases:
        left, _, right = case["claim"].partition(" = ")
        yield verify(parse(f"${left}$"), parse(f"${right}$"))


def with_sympy(cases: list[Case]) -> Iterator[bool | None]:
    from tests.explicit import NotExplicit, holds

    def stop(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGALRM, stop)
    for case in cases:
        signal.alarm(SECONDS_A_STEP)
        try:
            answer = holds(*pickle.loads(bytes.fromhex(case["terms"])), size=3)
        except (NotExplicit, TimeoutError):
            answer = None
        signal.alarm(0)
        yield answer


PEERS: dict[str, Callable[[list[Case]], Iterator[bool | None]]] = {
    "Math-Verify": with_math_verify,
    "SymPy, size 3": with_sympy,
}


def read_cases(path: Path) -> list[Case]:
    from stepcheck import check

    cases = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    for case in cases:
        (step,) = check(rf"\[ {case['claim']} \]", case["given"]).steps
        case["terms"] = pickle.dumps((step.statement, step.judgement.used)).hex()
    return cases


def main(path: Path = ROOT / "tests" / "cases" / "algebra.jsonl") -> None:
    cases = read_cases(path)
    truths = [case["expect"] == "true" for case in cases]
    print(f"{len(cases)} steps of {path.name}, {sum(truths)} of them true")
    print(f"{'':14}  wall s  ms a step  ratio   CPU s  ratio  right  wrong  no answer")
    with TemporaryDirectory() as folder:
        runs = {"stepcheck": time_stepcheck(cases, Path(folder))}
        runs |= {name: time_peer(name, cases, Path(folder)) for name in PEERS}
    ours, _ = runs["stepcheck"]
    for name, (cost, answers) in runs.items():
        right = sum(answer == truth for answer, truth in zip(answers, truths, strict=True)) / len(cases)
        silent = answers.count(None) / len(cases)
        wall = f"{cost.wall:7.1f} {1000 * cost.wall / len(cases):10.0f} {cost.wall / ours.wall:6.1f}"
        cpu = f"{cost.cpu:7.1f} {cost.cpu / ours.cpu:6.1f}"
        print(f"{name:14} {wall} {cpu} {right:6.0%} {abs(1 - right - silent):6.0%} {silent:10.0%}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case [name, questions, answers]:
            Path(answers).write_text(json.dumps([*PEERS[name](json.loads(Path(questions).read_text()))]))
        case paths:
            main(*map(Path, paths))
