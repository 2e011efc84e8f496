"""Steps about chance as people write them, from the notation to the verdict."""

from pathlib import Path

import pytest

from stepcheck import check

PREAMBLE = r"\DeclareMathOperator{\Var}{Var} \DeclareMathOperator{\Cov}{Cov}"


def documents():
    topic = ""
    for number, line in enumerate(Path(__file__).with_name("chance.txt").read_text("utf-8").splitlines(), 1):
        if line.startswith("#"):
            topic = line[2:].lower()
        elif line:
            expected, text = line.split(" ¦ ")
            verdict, _, words = expected.partition(": ")
            yield pytest.param(text, verdict, words, id=f"{topic}, line {number}")


@pytest.mark.parametrize(("text", "verdict", "words"), list(documents()))
def test_the_last_step(text, verdict, words):
    step = check(text, preamble=PREAMBLE).steps[-1]
    assert step.verdict == verdict, step.judgement.why
    assert words in " ".join([step.judgement.why, *step.missing_givens])
