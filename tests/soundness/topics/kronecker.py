"""The Kronecker product."""

from stepcheck import terms as t
from stepcheck.terms import Det, Gradient, Trace, equal
from stepcheck.terms import Kronecker as K
from tests.soundness import generating as g
from tests.soundness.generating import COLUMN, SCALAR, SQUARE, TALL, n, p
from tests.soundness.laws import A, B, C, I, In, M, Z, a, x, y

W = g.W

VALID = [
    (K(A, B) * K(C, A), K(A * C, B * A)),
    (K(Z, A).T, K(Z.T, A.T)),
    (K(A + a * B, Z), K(A, Z) + K(B, a * Z)),
    (K(K(x, A), y.T), K(x, K(A, y.T))),
    (Trace(K(A, W)), Trace(A) * Trace(W)),
    (Det(K(A, W)), Det(A) ** n * Det(W) ** p),
    (K(A, W).inv, K(A.inv, W.inv)),
    (K(x, y.T), x * y.T),
    (K(A, x) * y, K(A * y, x)),
    (K(x, y).T * K(A, B) * K(y, x), (x.T * A * y) * (y.T * B * x)),
    (K(x * y.T, y * x.T), K(x, y) * K(y, x).T),
]

TEMPTING = [
    (K(A, B), K(B, A)),
    (K(A, B).T, K(B.T, A.T)),
    (K(A, B) * K(C, A), K(A * A, B * C)),
    (K(A + B, C + A), K(A, C) + K(B, A)),
    (Det(K(A, W)), Det(A) ** p * Det(W) ** n),
    (Trace(K(Z, M.T)), Trace(Z * M.T)),
    (K(A, In) * K(In, A), K(In, A) * K(A, In)),
    (K(x, A) * y, K(A * y, x)),
    (K(A, I).inv + K(I, B).inv, (K(A, I) + K(I, B)).inv),
]

STATEMENTS = [
    t.relate(side, sign, 0) for sign in ("succ", "succeq") for side in (K(A, B), K(A, W), K(Z, M.T))
]

TRAPS = [
    (equal(K(g.A, g.B), K(g.B, g.A)),),
    (equal(K(g.A, g.B).inv, K(g.B.inv, g.A.inv)),),
    (equal(Det(K(g.A, W)), Det(g.A) ** p * Det(W) ** n),),
    (equal(K(g.A, In), K(In, g.A)),),
    (equal(K(g.x, g.y), K(g.y, g.x)),),
    (equal(K(g.Z, g.M.T), K(g.Z, g.M.T).T),),
    (t.definite(g.S), t.semidefinite(K(g.S, g.A))),
    (t.definite(g.S), t.semidefinite(g.A), t.definite(K(g.S, g.A))),
    (t.definite(K(g.A, g.B)), t.definite(g.A)),
    (equal(Gradient(Trace(K(g.A, g.B)), g.A), Trace(g.A) * I),),
]


def terms(maker, shape, part):
    options = [lambda: K(part(SCALAR), part())]
    if shape == SQUARE:
        options += [
            lambda: K(part(COLUMN).T, part(COLUMN)),
            lambda: K(part(), part(COLUMN)).T * K(part(), part(COLUMN)),
        ]
    if shape == SCALAR:
        options += [
            lambda: maker.choice((Trace, Det))(K(part(SQUARE), part(maker.choice((SQUARE, W.shape))))),
            lambda: Trace(K(part(TALL), part(TALL).T)),
        ]
    return options
