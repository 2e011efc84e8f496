"""Each judge, without the other's help, stays out of the traps."""

import pytest

from stepcheck import proof
from stepcheck.judge import judge
from stepcheck.results.judgement import Verdict
from tests.soundness import topics
from tests.soundness.pairs import WORK
from tests.soundness.traps import FALSE, VACUOUS

TRAPS = FALSE | topics.defined("TRAPS")


@pytest.mark.parametrize("kind", TRAPS)
def test_the_prover_alone_proves_no_false_claim(kind):
    proved = [row for row in TRAPS[kind] if isinstance(proof.prove(row[-1], row[:-1], WORK), proof.Proof)]
    assert not proved


@pytest.mark.parametrize("row", VACUOUS, ids=range(len(VACUOUS)))
def test_nothing_follows_from_what_cannot_be(row):
    assert judge(row[-1], row[:-1]).verdict is Verdict.UNCHECKED
