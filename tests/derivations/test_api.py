"""Writing a derivation in Python."""

import pytest
import sympy

from stepcheck.derivation import Derivation
from stepcheck.results.judgement import Verdict
from stepcheck.terms import Iff, Implies, Proportional, definite, equal, matrix, scalar, unequal, vector

p = sympy.Symbol("p", integer=True, positive=True)
A, B, x = matrix("A", p, p), matrix("B", p, p), vector("x", p)
a, b, c = scalar("a"), scalar("b"), scalar("c")


def verdicts(derivation):
    return [link.verdict for link in derivation.verify().links]


def test_each_link_starts_where_the_last_ended():
    derivation = Derivation("square")
    chain = derivation.chain((A + B) ** 2).eq((A + B) * (A + B), "a power")
    chain.eq(A * A + 2 * A * B + B * B, "as if they commuted").eq(A * (A + 2 * B) + B * B, "factor")
    assert verdicts(derivation) == [Verdict.PROVED, Verdict.REFUTED, Verdict.PROVED]
    assert derivation.verify().exit_status == 1


def test_a_chain_concludes_its_strongest_relation():
    chain = Derivation("order").chain(a).eq(b, "").le(c, "")
    assert chain.conclusion == (a <= c)
    assert chain.lt(c + 1, "").le(c + 2, "").conclusion == (a < c + 2)
    assert Derivation("order").chain(a).gt(b, "").ge(c, "").conclusion == (a > c)
    assert Derivation("scale").chain(x).proportional(2 * x, "").conclusion == Proportional(x, 2 * x)


def test_a_chain_cannot_go_both_ways():
    with pytest.raises(ValueError, match="concludes nothing"):
        Derivation("order").chain(a).le(b, "").ge(c, "")


def test_an_argument_reverses_only_if_every_link_does():
    argument = Derivation("sign").suppose(a > 1).iff(a - 1 > 0, "")
    assert argument.conclusion == Iff(a > 1, a - 1 > 0)
    assert argument.implies(a > 0, "").conclusion == Implies(a > 1, a > 0)


def test_the_givens_of_a_part_end_with_it():
    derivation = Derivation("symmetry")
    derivation.part("With", [definite(A)])
    derivation.claim(equal(A.T * x, A * x), "symmetric")
    derivation.part("Without")
    derivation.claim(equal(A.T * x, A * x), "not known to be")
    assert verdicts(derivation) == [Verdict.PROVED, Verdict.REFUTED]


@pytest.mark.parametrize("claim", [equal(A * B, B * A), equal(B * A, A * B)])
def test_a_given_is_not_proved_from_itself(claim):
    derivation = Derivation("circle", givens=[equal(A * B, B * A)])
    derivation.claim(claim, "given")
    assert verdicts(derivation) == [Verdict.ASSUMED]


def test_a_wrong_result_is_no_lemma():
    derivation = Derivation("circle")
    wrong = derivation.claim(equal(A * B, B * A), "wrong")
    derivation.claim(equal(A * B * x, B * A * x), "from it", using=[wrong])
    assert verdicts(derivation) == [Verdict.REFUTED, Verdict.REFUTED]


def test_a_cited_theorem_is_assumed_and_no_proof_uses_it():
    derivation = Derivation("cited")
    derivation.cite("A false theorem", "matrices commute", equal(A * B, B * A))
    derivation.claim(equal(A * B, B * A), "by the theorem")
    cited, claimed = derivation.verify().links
    assert (cited.verdict, cited.judgement.why) == (Verdict.ASSUMED, "A false theorem")
    assert claimed.verdict is Verdict.REFUTED


def test_a_lemma_cannot_leave_its_givens():
    derivation = Derivation("scope")
    derivation.part("With", [definite(A)])
    lemma = derivation.claim(equal(A.T * x, A * x), "symmetric")
    derivation.part("Without")
    with pytest.raises(ValueError, match="rests on"):
        derivation.claim(equal(x.T * A.T * x, x.T * A * x), "", using=[lemma])


def test_what_a_lemma_presumes_is_inherited():
    derivation = Derivation("presumed")
    lemma = derivation.claim(equal(a / a, 1), "cancel")
    derivation.claim(equal(2 * a, a + a), "double", using=[lemma])
    first, second = (link.judgement.side_conditions for link in derivation.verify().links)
    assert first == second == (unequal(a, 0),)


@pytest.mark.parametrize(
    ("written", "corrected", "status"),
    [(A.T * B.T, B.T * A.T, 0), (A * x, B.T * A.T, 0), (B.T * A.T, B.T * A.T, 1), (A.T * B.T, A * B, 1)],
    ids=["refuted", "ill-formed", "not wrong", "not corrected"],
)
def test_an_erratum_must_be_wrong_and_its_correction_right(written, corrected, status):
    derivation = Derivation("transpose")
    derivation.chain((A * B).T).eq(B.T * A.T, "reverse")
    derivation.error("line 1", "", written=equal((A * B).T, written), corrected=equal((A * B).T, corrected))
    assert derivation.verify().exit_status == status


def test_sympy_expressions_are_accepted():
    M, v = sympy.MatrixSymbol("M", p, p), sympy.MatrixSymbol("v", p, 1)
    derivation = Derivation("plain", givens=[sympy.Q.positive_definite(M)])
    derivation.chain(M.T * v).eq(M * v, "symmetric")
    assert verdicts(derivation) == [Verdict.PROVED]


def test_python_equality_is_refused_with_advice():
    with pytest.raises(TypeError, match=r"equal\(left, right\)"):
        Derivation("slip").claim(a == b, "")


def test_results_are_found_by_name():
    derivation = Derivation("named")
    derivation.chain(a + a, "double").eq(2 * a, "", marks=2)
    derivation.chain(a * a, "square").eq(a**2, "")
    assert derivation["double"].term == 2 * a
    assert [(question.name, question.marks) for question in derivation.questions] == [("double", 2)]
    with pytest.raises(KeyError, match="double, square"):
        derivation["triple"]
    with pytest.raises(ValueError, match="two results"):
        derivation.chain(a, "double")


def test_a_name_cannot_be_a_path():
    with pytest.raises(ValueError, match="only letters"):
        Derivation("../outside")
