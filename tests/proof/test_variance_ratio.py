"""The F law of a ratio of independent chi-squares."""

import pytest

from stepcheck.judge import judge
from stepcheck.proof import Proof, prove
from stepcheck.terms import ChiSquare, Count, Distributed, FisherF, Independent, Normal, as_term, scalar

m, n, (u, w, z) = Count("m"), Count("n"), map(scalar, "uwz")
zero, one = as_term(0), as_term(1)
LAWS = [Distributed(u, ChiSquare(m)), Distributed(w, ChiSquare(n)), Distributed(z, Normal(zero, one))]
INDEPENDENT = [*LAWS, Independent((u, w, z))]


@pytest.mark.parametrize(
    ("term", "law"), [(n * u / (m * w), FisherF(m, n)), (z**2 / (w / n), FisherF(one, n))], ids=str
)
def test_it_is_proved(term, law):
    assert judge(Distributed(term, law), INDEPENDENT).verdict == "proved"


@pytest.mark.parametrize(
    ("term", "law", "givens"),
    [
        (n * u / (m * w), FisherF(m, n), LAWS),
        (n * u / (m * w), FisherF(n, m), INDEPENDENT),
        (u / w, FisherF(m, n), INDEPENDENT),
        (m * u / (n * w), FisherF(n, m), INDEPENDENT),
        (u / m / ((u + w) / (m + n)), FisherF(m, m + n), INDEPENDENT),
        (z / (w / n), FisherF(one, n), INDEPENDENT),
    ],
)
def test_what_only_looks_like_it_is_not(term, law, givens):
    assert not isinstance(prove(Distributed(term, law), givens), Proof)
