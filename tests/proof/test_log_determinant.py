"""The log-determinant inequality is found in the forms in which it is used."""

import pytest

from stepcheck.judge import judge
from stepcheck.terms import Count, Define, Det, Log, Trace, definite, identity, matrix, semidefinite

p, N = Count("p"), Count("N")
A, B, S, X = (matrix(name, p, p) for name in "ABSX")


@pytest.mark.parametrize(
    ("claim", "givens"),
    [
        (Log(Det(A)) <= Trace(A) - p, []),
        (Log(Det(A)) >= p - Trace(A.inv), []),
        (Log(Det(A * S.inv)) <= Trace(A * S.inv) - p, []),
        (Trace(B) - p - Log(Det(B)) >= 0, [Define(B, S.inv * A / N)]),
        (N * Log(Det(S)) + Trace(S.inv * A) >= N * Log(Det(A / N)) + N * p, []),
        (Log(Det(identity(p) + X.T * X)) <= Trace(X.T * X), []),
        (Log(Det(A + B)) <= Log(Det(A)) + Trace(A.inv * B), [semidefinite(B)]),
    ],
    ids=str,
)
def test_it_is_proved(claim, givens):
    assert judge(claim, [definite(A), definite(S), *givens]).verdict == "proved"
