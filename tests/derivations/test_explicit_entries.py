"""Each equation of the derivations again, in plain SymPy on explicit entries at one small size."""

import pytest

import derivations
from derivations.errata.samples import i, size
from derivations.notation import NEW_POINT
from stepcheck.terms import Define
from stepcheck.writing.render.terminal import to_plain
from tests import explicit
from tests.derivations.test_steps import ERRATA, STEPS

# Unequal sizes, so that N1 for N2 is noticed.
SIZES = {"N_1": 2, "N_2": 3, "J": 3}
THEOREM = derivations.load("likelihood_ratio")["theorem"].links[0]


@pytest.mark.parametrize("link", [step for step in STEPS if explicit.is_equation(step.values[0].statement)])
def test_step_on_explicit_entries(link):
    givens, sizes = link.givens, SIZES
    if link is THEOREM:
        # SymPy takes the root only where it sees a positive base: at p = 1, with u1 and u2 left as names.
        givens, sizes = [given for given in givens if given not in NEW_POINT[:2]], SIZES | {"p": 1}
    assert explicit.holds(link.statement, givens, sizes=sizes), to_plain(f"${link.statement}$")


@pytest.mark.parametrize(
    "erratum", [each for each in ERRATA if explicit.is_equation(each.values[0].written.statement)]
)
def test_erratum_on_explicit_entries(erratum):
    written, corrected = erratum.written.statement, erratum.corrected.statement
    # A sum taken to N1 in place of 2 is right by accident at N1 = 2.
    givens, sizes = (*erratum.givens, Define(size[i], 4 - i)), SIZES | {"N_1": 3, "N_2": 2}
    assert written.misfit or not explicit.holds(written, givens, sizes=sizes)
    assert explicit.holds(corrected, givens, sizes=sizes)
