"""The edit that is offered for each kind of slip, and what is not offered."""

import pytest

from stepcheck import proof
from stepcheck import terms as t
from stepcheck.judge import judge
from stepcheck.repair import find_slip, suggest
from stepcheck.results.judgement import Verdict

n, p = t.Count("n"), t.Count("p")
A, B, X = t.matrix("A", p, p), t.matrix("B", p, p), t.matrix("X", n, p)
x, u, y = t.vector("x", p), t.vector("u", p), t.vector("y", n)
a, b, c = map(t.scalar, "abc")
I = t.identity(p)
R = t.vector("R", p)

SLIPS = [
    ("sign", (a - b) ** 2, a**2 - 2 * a * b - b**2, a**2 - 2 * a * b + b**2),
    ("factor", (x + u).T * (x + u), x.T * x + x.T * u + u.T * u, x.T * x + 2 * x.T * u + u.T * u),
    ("factor", t.Trace(A + c * I), t.Trace(A) + c, t.Trace(A) + p * c),
    ("factor", t.Gradient(x.T * x / 2, x), 2 * x, x),
    ("factor", a + a, 5 * a, 2 * a),
    ("transpose", (A * x).T * u, x.T * A * u, x.T * A.T * u),
    ("inverse", t.Det(A + x * u.T), (1 + u.T * A * x) * t.Det(A), (1 + u.T * A.inv * x) * t.Det(A)),
    ("order", (A * B).inv, A.inv * B.inv, B.inv * A.inv),
    ("power", t.Det(c * A), c * t.Det(A), c**p * t.Det(A)),
    ("name", x.T * (x + u), x.T * x + u.T * u, x.T * x + x.T * u),
    ("term", a * (b + c), a * b + a * c + b * c, a * b + a * c),
    ("factor", (a + a) * b / 2, t.as_term(1) / 2 * a * b, a * b),
    ("transpose", y.T * X * x, x.T * X * y, x.T * X.T * y),
    ("factor", A * x + c * x, (A + c) * x, (A + c * I) * x),
]


@pytest.mark.parametrize(("kind", "left", "written", "meant"), SLIPS, ids=str)
def test_a_slip_is_undone(kind, left, written, meant):
    assert judge(t.equal(left, written)).verdict.is_wrong
    found = suggest(t.equal(left, written), [])
    assert (found.kind, found.statement) == (kind, t.equal(left, meant))


def test_a_missing_term_is_the_difference_of_the_sides():
    found = suggest(t.equal((a + b) ** 2, a**2 + b**2), [])
    assert found.kind == "term"
    assert judge(t.equal(found.statement.right, a**2 + b**2 + 2 * a * b)).verdict is Verdict.PROVED


def test_only_the_conclusion_of_an_implication_is_edited():
    found = suggest(t.Implies(-2 * a > b, a > -b / 2), [])
    assert (found.kind, found.statement) == ("direction", t.Implies(-2 * a > b, a < -b / 2))


def test_an_edit_must_not_make_the_premise_needless():
    assert find_slip(t.Implies(a > b, t.Exp(a) >= t.Exp(c)), []) is None
    assert find_slip(t.Implies(t.equal(a, b), t.equal(a - a, 2 * a)), []) is None


def test_a_law_is_mended():
    givens = [t.Distributed(R, t.Normal(x, A))]
    found = suggest(t.Distributed(2 * R, t.Normal(2 * x, 2 * A)), givens)
    assert found.statement == t.Distributed(2 * R, t.Normal(2 * x, 4 * A))


@pytest.mark.parametrize(
    ("claim", "hypothesis"),
    [
        (t.equal(t.Gradient(x.T * A * x, x), 2 * A * x), t.equal(A.T, A)),
        (t.equal((A + B) ** 2, A**2 + 2 * A * B + B**2), t.equal(A * B, B * A)),
        (t.Implies(a <= b, c * a <= c * b), c >= 0),
    ],
    ids=str,
)
def test_a_missing_hypothesis_is_named_and_is_no_sign_of_a_slip(claim, hypothesis):
    assert suggest(claim, []).statement == hypothesis
    assert find_slip(claim, []) is None


@pytest.mark.parametrize(
    "claim",
    [
        t.equal(A.T, A),
        t.equal(A * B, B * A),
        t.equal(A**2, A),
        t.equal(a + b, a),
        t.equal(a, 1),
        t.equal(a * b, b),
        a >= 0,
        t.Implies(a > 0, a > 1),
    ],
    ids=str,
)
def test_a_property_that_an_author_may_know_is_no_sign_of_a_slip(claim):
    assert find_slip(claim, []) is None


@pytest.mark.parametrize(
    "claim", [t.equal((A + B).inv, A.inv + B.inv), t.equal(t.Trace(A * B), t.Trace(A) * t.Trace(B))], ids=str
)
def test_nothing_is_offered_for_a_false_law(claim):
    assert suggest(claim, []) is None


def test_an_edit_that_only_holds_on_numbers_is_not_offered(monkeypatch):
    monkeypatch.setattr(proof, "prove", lambda *_, **__: proof.NoProof("not tried"))
    assert suggest(t.equal((a - c) ** 2, a**2 - 2 * a * c - c**2), []) is None
