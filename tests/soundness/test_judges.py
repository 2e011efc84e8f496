"""A seeded slice of the long run, and planted faults that show what it can catch."""

from functools import partial

import pytest

from stepcheck import terms
from stepcheck.proof.core import signs
from stepcheck.proof.core.words import Alphabet
from tests.soundness import pairs
from tests.soundness.steps import mutants_of_true_steps


def generated(count):
    return [(f"seed {seed}", partial(pairs.generated, seed)) for seed in range(count)]


def test_the_judges_agree_on_generated_pairs():
    faults = []
    tally = pairs.run(generated(500), faults.append)
    assert not faults
    assert tally["proved, and held on numbers"] > 200
    assert tally["refuted"] > 100


def test_the_judges_agree_on_mutants_of_true_steps():
    faults = []
    tally = pairs.run(mutants_of_true_steps([0])[::3], faults.append)
    assert not faults
    assert tally["refuted"] > 80


PLANTED = {
    "every matrix is symmetric": (Alphabet, "transposed", lambda self, word: word[::-1]),
    "a sum has the sign of its first term": (signs, "plus", lambda first, second: first),
    "every root and logarithm exists": (terms, "side_conditions", lambda node: ()),
}


class Caught(Exception):
    pass


@pytest.mark.parametrize("fault", PLANTED)
def test_a_fault_planted_in_the_prover_is_caught(fault, monkeypatch):
    def report(line):
        if "FAULT: a proof" in line:
            raise Caught

    monkeypatch.setattr(*PLANTED[fault])
    with pytest.raises(Caught):
        pairs.run(generated(600), report)
