"""stepcheck beside Math-Verify and SymPy: the same steps, each in a fresh process, from start to exit.

    python -m benchmarks.peers [CASES.jsonl]

Math-Verify gets the two sides as LaTeX. SymPy cannot read them, so it is handed the terms that stepcheck read,
and writes them out entry by entry at size 3. Neither is asked for a counterexample or a repair.
"""

import json
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.process import ROOT, run_python

Case = dict[str, Any]
SECONDS_A_STEP = 10


def with_stepcheck(cases: list[Case]) -> Iterator[bool | None]:
    from stepcheck import check

    for case in cases:
        (step,) = check(rf"\[ {case['claim']} \]", case["given"]).steps
        yield True if step.verdict == "proved" else False if step.verdict.is_wrong else None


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


CONTENDERS: dict[str, Callable[[list[Case]], Iterator[bool | None]]] = {
    "stepcheck": with_stepcheck,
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
    print(f"{'':14} {'wall s':>7} {'ms a step':>10} {'ratio':>6} {'right':>6} {'wrong':>6} {'no answer':>10}")
    with TemporaryDirectory() as folder:
        questions, answers = Path(folder) / "cases.json", Path(folder) / "answers.json"
        questions.write_text(json.dumps(cases))
        seconds = {}
        for name in CONTENDERS:
            seconds[name] = run_python("-m", "benchmarks.peers", name, questions, answers).wall
            given = json.loads(answers.read_text())
            right = sum(answer == truth for answer, truth in zip(given, truths, strict=True)) / len(cases)
            silent = given.count(None) / len(cases)
            print(
                f"{name:14} {seconds[name]:7.1f} {1000 * seconds[name] / len(cases):10.0f} "
                f"{seconds[name] / seconds['stepcheck']:6.1f} {right:6.0%} {1 - right - silent:6.0%} {silent:10.0%}"
            )


if __name__ == "__main__":
    match sys.argv[1:]:
        case [name, questions, answers]:
            Path(answers).write_text(json.dumps([*CONTENDERS[name](json.loads(Path(questions).read_text()))]))
        case paths:
            main(*map(Path, paths))
