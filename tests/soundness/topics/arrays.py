"""Matrices by their rows, diagonal matrices, products entry by entry, vec and rank."""

from stepcheck import terms as t
from stepcheck.terms import Column, Det, Diagonal, Gradient, Hadamard, Kronecker, Rank, Trace, Vec, equal
from tests.soundness import generating as g
from tests.soundness.generating import COLUMN, ONE, SCALAR, SQUARE, TALL, N, i, p
from tests.soundness.laws import A, B, C, I, M, Z, a, product, total, v, w, x, y, z


def rows(body, last=N):
    return t.Stack(body, i, ONE, last)


VALID = [
    (rows(v.T).T * rows(v.T), total(v * v.T)),
    (rows(v.T) * x, rows(v.T * x)),
    (rows(v.T).T * Diagonal(rows(w)) * rows(z), total(w * z * v)),
    (Det(Diagonal(rows(w))), product(w)),
    (Trace(Diagonal(rows(w)) * Diagonal(rows(z))), total(w * z)),
    (Diagonal(rows(w)).inv, Diagonal(rows(1 / w))),
    (rows(Column(A.T, i).T, p), A),
    (Column(A * B, ONE), A * Column(B, ONE)),
    (Diagonal(x) * y, Hadamard(y, x)),
    (Hadamard(A, B + C), Hadamard(B, A) + Hadamard(A, C)),
    (Vec(Z * A * B), Kronecker(B.T, Z) * Vec(A)),
    (Vec(Z).T * Vec(M), Trace(Z.T * M)),
    (Vec(x * y.T), Kronecker(y, x)),
    (Rank(Z.T * Z), Rank(Z.T)),
    (Rank(Z * (Z.T * Z).inv * Z.T), p),
]

TEMPTING = [
    (rows(w).T * rows(z), total(w) * total(z)),
    (rows(v.T) * A, rows(v.T * A.T)),
    (Diagonal(x) * A, A * Diagonal(x)),
    (Det(Diagonal(x) + A), Det(Diagonal(x)) + Det(A)),
    (Diagonal(x + y).inv, Diagonal(x).inv + Diagonal(y).inv),
    (Column(A, ONE), Column(A.T, ONE)),
    (Hadamard(A, B), A * B),
    (Hadamard(A * x, y), A * Hadamard(x, y)),
    (Vec(A * B), Kronecker(B, I) * Vec(A)),
    (Vec(A), Vec(A.T)),
    (Vec(Z).T * Vec(M.T), Trace(Z.T * M)),
    (Rank(A * B), Rank(A)),
    (Rank(a * A), Rank(A)),
    (Rank(A * A), Rank(A)),
    (Rank(A), Trace(A)),
    ((g.A * B * g.A.T + a * I).inv, g.A * (B + a * I).inv * g.A.T),
    (Det(g.A * B * g.A.T + a * I), Det(B + a * I)),
]

STATEMENTS = [
    *(t.relate(Diagonal(side), sign, 0) for sign in ("succ", "succeq") for side in (x, rows(w), rows(w**2))),
    Rank(A * B) <= Rank(B),
    Rank(A * B) >= Rank(B),
    equal(Rank(Z), p),
]

GIVENS = [[[]] * 8 + [[equal(Rank(g.Z), p)], [equal(Rank(g.A), 1)]]]

TRAPS = [
    (equal(Column(g.A, ONE), Column(g.A.T, ONE)),),
    (equal(rows(g.w[i]).T * rows(g.w[i]), total(g.w[i]) ** 2),),
    (equal(rows(g.w[i]), rows(g.w[N + 1 - i])),),
    (equal(Diagonal(g.x) * g.A, g.A * Diagonal(g.x)),),
    (t.definite(Diagonal(Hadamard(g.x, g.x))),),
    (equal(Hadamard(g.A, g.B), g.A * g.B),),
    (equal(Gradient(g.y.T * Hadamard(g.x, g.x), g.x), Hadamard(g.x, g.y)),),
    (equal(Vec(g.A * g.B), Kronecker(g.B, I) * Vec(g.A)),),
    (equal(Rank(g.A * g.B), Rank(g.B * g.A)),),
    (equal(Rank(g.a * g.A), Rank(g.A)),),
    (equal(Rank(g.Z), p),),
]


def terms(maker, shape, part):
    return {
        SCALAR: [
            lambda: Rank(part(maker.choice((SQUARE, TALL)))),
            lambda: Vec(part(TALL)).T * Vec(part(TALL)),
        ],
        COLUMN: [
            lambda: Column(part(SQUARE), ONE),
            lambda: Hadamard(part(), part()),
            lambda: t.Stack(part(SCALAR) * g.x[g.j] ** 2, g.j, ONE, p),
        ],
        SQUARE: [lambda: Diagonal(part(COLUMN)), lambda: Hadamard(part(), part())],
    }.get(shape, [])
