"""Short documents as people write them, from the notation to the verdict."""

from pathlib import Path

import pytest

from stepcheck import check

PREAMBLE = r"\DeclareMathOperator{\Var}{Var} \DeclareMathOperator{\Cov}{Cov}"


def documents(path):
    topic = ""
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        if line.startswith("#"):
            topic = line[2:].lower()
        elif line:
            expected, text = line.split(" ¦ ")
            verdict, _, words = expected.partition(": ")
            yield pytest.param(text.replace("¶", "\n\n"), verdict, words, id=f"{topic}, line {number}")


DOCUMENTS = [each for path in sorted(Path(__file__).parent.glob("*.txt")) for each in documents(path)]


@pytest.mark.parametrize(("text", "verdict", "words"), DOCUMENTS)
def test_the_last_step(text, verdict, words):
    step = check(text, preamble=PREAMBLE).steps[-1]
    assert step.verdict == verdict, step.judgement.why
    assert words in " ".join([step.judgement.why, *step.missing_givens])
