"""The log-determinant inequality."""

from stepcheck import terms as t
from stepcheck.terms import Det, Log, Trace, definite, semidefinite
from tests.soundness.generating import A, B, S, a, p

TRAPS = [
    (Det(A) > 0, Log(Det(A)) <= Trace(A) - p),
    (Det(A) > 0, t.equal(A.T, A), Log(Det(A)) <= Trace(A) - p),
    (definite(S), Log(Det(S)) < Trace(S) - p),
    (definite(S), Det(A) > 0, Log(Det(S.inv * A)) <= Trace(S.inv * A) - p),
    (definite(S), definite(A), Det(a * S.inv * A) > 0, Log(Det(a * S.inv * A)) <= Trace(a * S.inv * A) - p),
    (definite(S), semidefinite(B), Log(Det(S + B)) >= Log(Det(S)) + Trace(S.inv * B)),
    (definite(S), definite(A), Log(Det(A)) - Log(Det(S)) <= Trace(A.inv * S) - p),
]
