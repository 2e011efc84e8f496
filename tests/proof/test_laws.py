"""The prover's laws, each on a step as someone would write it. The false steps are in tests/soundness."""

from pathlib import Path

import pytest

from stepcheck import check

PREAMBLE = r"""
\newcommand{\R}{\mathbb{R}} \newcommand{\N}{\mathbb{N}}
\DeclareMathOperator{\tr}{tr} \DeclareMathOperator{\Var}{Var} \DeclareMathOperator{\Cov}{Cov}
"""


def laws():
    topic = ""
    for number, line in enumerate(Path(__file__).with_name("laws.txt").read_text("utf-8").splitlines(), 1):
        if line.startswith("#"):
            topic = line[2:].lower()
        elif line:
            givens, claim = line.split(" |- ")
            yield pytest.param(givens.split("; "), claim, id=f"{topic}, line {number}")


@pytest.mark.parametrize(("givens", "claim"), list(laws()))
def test_is_proved(givens, claim):
    (step,) = check(rf"\[ {claim} \]", givens, PREAMBLE).steps
    assert step.verdict == "proved", step.judgement.why
