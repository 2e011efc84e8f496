"""Laws with holes, which are filled with random terms.

A `VALID` law holds wherever both sides are defined. A `TEMPTING` one holds only under givens that the pair
may or may not have, so these are where a false proof is likeliest.
"""

from stepcheck import terms as t
from stepcheck.terms import Covariance as Cov
from stepcheck.terms import Det, Exp, Gradient, Log, Sqrt, Sum, Trace, equal, unequal
from stepcheck.terms import Expectation as E
from stepcheck.terms import Variance as Var
from tests.soundness import generating as g
from tests.soundness.generating import COLUMN, ONE, SCALAR, SQUARE, TALL, N, i, j, n, p, s

a, b, c = (t.scalar(f"?{name}") for name in "abc")
x, y = (t.vector(f"?{name}", p) for name in "xy")
A, B, C = (t.matrix(f"?{name}", p, p) for name in "ABC")
Z, M = (t.matrix(f"?{name}", n, p) for name in "ZM")
U, V, X, Y = t.scalar("?U"), t.scalar("?V"), t.vector("?X", p), t.vector("?Y", p)
w, z, v, T = t.scalar("?w"), t.scalar("?z"), t.vector("?v", p), t.scalar("?T")
h, k = t.scalar("?h"), t.scalar("?k")

HOLES = {
    **dict.fromkeys((a, b, c), (SCALAR, ())),
    **dict.fromkeys((x, y), (COLUMN, ())),
    **dict.fromkeys((A, B, C), (SQUARE, ())),
    **dict.fromkeys((Z, M), (TALL, ())),
    **dict.fromkeys((U, V), (SCALAR, ("random",))),
    **dict.fromkeys((X, Y), (COLUMN, ("random",))),
    **dict.fromkeys((w, z), (SCALAR, (i,))),
    **dict.fromkeys((h, k), (SCALAR, (g.a,))),
    v: (COLUMN, (i,)),
    T: (SCALAR, (i, "random")),
}
"""Each hole's shape, and what the term in it may mention."""

I, In, half, zero = t.identity(p), t.identity(n), g.number("1/2"), g.number(0)


def total(body, first=ONE, last=N):
    return Sum(body, i, t.as_term(first), last)


def product(body):
    return t.Product(body, i, ONE, N)


def d(body):
    return Gradient(body, g.a)


def over(region, body):
    return t.Integral(body, s, region(s))


VALID = [
    (a * (b + c), a * b + c * a),
    ((a + b) ** 2, a**2 + 2 * a * b + b**2),
    (a / b + c, (a + b * c) / b),
    ((A * B).T, B.T * A.T),
    ((A + B) * x, A * x + B * x),
    (x.T * A * y, y.T * A.T * x),
    (x.T * A * y, Trace(A * y * x.T)),
    (Trace(Z.T * M), Trace(Z * M.T)),
    (Trace(A * B * C), Trace(C * A * B)),
    ((A * B).inv, B.inv * A.inv),
    (A.inv - B.inv, A.inv * (B - A) * B.inv),
    ((I + Z.T * M).inv * Z.T, Z.T * (In + M * Z.T).inv),
    ((A + x * y.T).inv, A.inv - A.inv * x * y.T * A.inv / (1 + y.T * A.inv * x)),
    (Det(A * B), Det(B) * Det(A.T)),
    (Det(a * A), a**p * Det(A)),
    (Det(I + Z.T * M), Det(In + M * Z.T)),
    (Det(A + x * y.T), Det(A) * (1 + y.T * A.inv * x)),
    (Det(t.Block(((A, x), (y.T, a)))), Det(A) * (a - y.T * A.inv * x)),
    (Trace(t.Block(((A, x), (y.T, a))).inv), Trace((A - x * y.T / a).inv) + 1 / (a - y.T * A.inv * x)),
    (t.Block(((A, B),)) * t.Block(((x,), (y,))), A * x + B * y),
    (Sum(x[i] * y[i], i, ONE, p), y.T * x),
    (t.Norm(x + y) ** 2, x.T * x + 2 * x.T * y + y.T * y),
    (Exp(a + b), Exp(a) * Exp(b)),
    (Log(Exp(a)), a),
    (Sqrt(a**2), abs(a)),
    (abs(a * b), abs(a) * abs(b)),
    (t.Phi(-a), 1 - t.Phi(a)),
    (t.Max(a, b) + t.Min(a, b), a + b),
    (total(w + z), total(z) + total(w)),
    (total(a * v), a * total(v)),
    (total(A), N * A),
    (total(w, 1, N + 1), total(w) + total(w, N + 1, N + 1)),
    (product(Exp(w)), Exp(total(w))),
    (product(a * w), a**N * product(w)),
    (E(A * X + y), A * E(X) + y),
    (Var(X), E(X * X.T) - E(X) * E(X).T),
    (Var(U + V), Var(U) + Var(V) + 2 * Cov(U, V)),
    (Cov(A * X, Y), A * Cov(Y, X).T),
    (E(total(T)), total(E(T))),
    (d(h * k), d(h) * k + h * d(k)),
    (d(Exp(h)), Exp(h) * d(h)),
    (over(g.R, a * g.f(s) + g.g(s)), a * over(g.R, g.f(s)) + over(g.R, g.g(s))),
]

TEMPTING = [
    (A * B, B * A),
    (A.T, A),
    (A * A, A),
    (A * A.T, I),
    (Z * Z.T, In),
    (Z * (Z.T * Z).inv * Z.T, In),
    (Z * (M.T * Z).inv * M.T, M * (Z.T * M).inv * Z.T),
    ((Z.T * g.W * Z).inv, (Z.T * Z).inv * Z.T * g.W.inv * Z * (Z.T * Z).inv),
    (Det(Z.T * M), Det(M * Z.T)),
    (Det(x * y.T), zero),
    (Det(Z * Z.T), zero),
    (Det(-A), Det(A)),
    (Det(A), ONE),
    (Det(A) ** 2, ONE),
    (Det(A + B), Det(A) + Det(B)),
    (Det(I + A), 1 + Trace(A) + Det(A)),
    (Trace(A * B * C), Trace(A * C * B)),
    (Trace(A * B), Trace(A.T * B)),
    (x.T * A * y, y.T * A * x),
    (x.T * A * x, zero),
    (x * x.T / (x.T * x), I),
    (Sqrt(A * A), A),
    (Sqrt(A) * Sqrt(A), A),
    (Sqrt(A) * B, B * Sqrt(A)),
    (Sqrt(a**2 * A), a * Sqrt(A)),
    (Det(Sqrt(A)), Sqrt(Det(A))),
    (Sqrt(a**2), a),
    (Sqrt(a) ** 2, a),
    (Sqrt(a * b), Sqrt(a) * Sqrt(b)),
    (Sqrt(a / b), Sqrt(a) / Sqrt(b)),
    (Sqrt(a**2 * b), a * Sqrt(b)),
    ((a**b) ** c, a ** (b * c)),
    ((a**2) ** (N / 2), a**N),
    ((a * b) ** c, a**c * b**c),
    (a**b * a**c, a ** (b + c)),
    ((-a) ** N, a**N),
    (zero**a, zero),
    (a ** (N - 1) * a, a**N),
    (Log(a * b), Log(a) + Log(b)),
    (Log(a**2), 2 * Log(a)),
    (Log(Det(A * B)), Log(Det(A)) + Log(Det(B))),
    (Log(product(w)), total(Log(w))),
    (Exp(Log(a)), a),
    (abs(a), a),
    (abs(a + b), abs(a) + abs(b)),
    (abs(x.T * A * x), x.T * A * x),
    (abs(total(w)), total(abs(w))),
    (t.Norm(a * x), a * t.Norm(x)),
    (t.Indicator(a > b), 1 - t.Indicator(a < b)),
    (t.Indicator(a * c > b * c), t.Indicator(a > b)),
    (t.Max(a, zero), a),
    (total(w * z), total(w) * total(z)),
    (total(w * total(z)), total(w * z) * N),
    (total(w * total(z)), total(w) * total(z)),
    (total(w), total(w, 2)),
    (total(Sum(w * g.w[j], j, ONE, i)), total(w) * total(g.w[i])),
    (total(Sum(w * g.w[j], j, ONE, N)), total(w * g.w[i])),
    (total(1 / w), N / total(w)),
    (total(w) / total(w), ONE),
    (product(Sqrt(w)), Sqrt(product(w))),
    (E(U * V), E(U) * E(V)),
    (E(U**2 * V), E(U**2) * E(V)),
    (E(U * E(V)), E(U * V)),
    (E(Exp(U) * V), E(Exp(U)) * E(V)),
    (E((U - E(U)) ** 3), zero),
    (E((U - E(U)) ** 4), 3 * Var(U) ** 2),
    (Var(X + Y), Var(X) + Var(Y)),
    (Var(total(T)), total(Var(T))),
    (Cov(X, Y), Cov(Y, X)),
    (Cov(g.T[1], g.T[N]), zero),
    (E(g.T[1] * total(T)), E(g.T[1]) * total(E(T))),
    (t.Probability(a > U), t.Phi((a - E(U)) / Sqrt(Var(U)))),
    (t.Probability(a >= U), t.Probability(a > U)),
    (d(h * k), d(h) * k),
    (d(E(U)), zero),
    (d(Sqrt(h**2)), d(h)),
    (Gradient(g.x.T * A * g.x, g.x), 2 * A * g.x),
    (Gradient(Trace(A * g.B), g.B), A),
    (Gradient(Trace(A * g.B.T * g.B), g.B), g.B * (A + A.T)),
    (Gradient(Log(Det(g.A)), g.A), g.A.inv),
    (Gradient(total(w * g.w[i]), g.w[1]), total(w, 1, ONE)),
    (over(g.R, a * g.f(s)) + over(g.Q, a * g.f(s)), a),
    (over(g.R, g.f(s) * g.g(s)), over(g.R, g.f(s)) * over(g.R, g.g(s))),
]

BOUNDS = [
    (a - b) ** 2 + c**2 >= 0,
    (a + b) ** 2 >= 4 * a * b,
    a**2 + b**2 + c**2 >= a * b + b * c + c * a,
    abs(a + b) <= abs(a) + abs(b),
    Sqrt(a**2 + b**2) >= a,
    Exp(a) >= 1 + a,
    Log(1 + a**2) <= a**2,
    t.Phi(a + b**2) >= t.Phi(a),
    t.Max(a, b) >= (a + b) / 2,
    (x - y).T * g.S * (x - y) >= 0,
    (x.T * y) ** 2 <= (x.T * g.S * x) * (y.T * g.S.inv * y),
    x.T * (g.S + y * y.T).inv * x <= x.T * g.S.inv * x,
    Trace((A - B).T * (A - B)) >= 0,
    Det(g.S + x * x.T) >= Det(g.S),
    total(w) ** 2 <= N * total(w**2),
    total((v - x).T * (v - x)) >= 0,
    total(Exp(w)) > 0,
    E(U) ** 2 <= E(U**2),
    Cov(U, V) ** 2 <= Var(U) * Var(V),
    t.Probability(a > U) <= 1,
    over(g.R, a**2 * g.f(s)) <= a**2,
    t.semidefinite((A + B).T * g.S * (A + B)),
    t.semidefinite(In - Z * (Z.T * Z).inv * Z.T),
    t.semidefinite(x.T * g.S.inv * x * g.S - x * x.T),
    t.semidefinite(t.Block(((g.S, x), (x.T, x.T * g.S.inv * x + a**2)))),
    t.definite(I + Z.T * Z),
]
"""True, or true under the commonest givens. A slip makes one nearly true."""

_CONSEQUENCES = [
    (equal(a * c, b * c), equal(a, b)),
    (equal(a**2, b**2), equal(a, b)),
    (equal(a * b, 0), equal(a, 0)),
    (equal(a * b, c), equal(a, c / b)),
    (equal(A * x, A * y), equal(x, y)),
    (equal(A * x, y), equal(x, A.inv * y)),
    (equal(Z.T * Z * x, 0), equal(Z * x, 0)),
    (equal(Z.T * M, I), equal(M * Z.T, In)),
    (equal(A * B, I), equal(B * A, I)),
    (equal(A * A, 0), equal(A, 0)),
    (equal(x.T * A * x, 0), equal(x, 0)),
    (equal(total(w), 0), equal(total(w * z), 0)),
    (equal(total(w**2), 0), equal(total(w), 0)),
    (equal(E(U), 0), equal(E(U * V), 0)),
    (equal(h, 0), equal(d(h), 0)),
    (equal(A * x, a * y), t.Proportional(x, A.inv * y)),
    (unequal(x, 0), x.T * A * x > 0),
    (unequal(x, 0), x.T * Z.T * Z * x > 0),
    (a <= b, c * a <= c * b),
    (a < b, c * a < c * b),
    (a < b, a**2 < b**2),
    (a < b, 1 / a > 1 / b),
    (a / b >= c, a >= b * c),
    (a >= b, Log(a) >= Log(b)),
    (a >= b, a**c >= b**c),
    (a >= b, Sqrt(a) >= Sqrt(b)),
    (Exp(a) > Exp(b), a >= b),
    (t.Phi(a) < t.Phi(b), a < b),
]

STATEMENTS = [
    *(kind(*pair) for pair in _CONSEQUENCES for kind in (t.Implies, t.Iff)),
    *(
        t.relate(side, sign, 0)
        for sign in (">", ">=", "!=")
        for side in (a, a**2, a * b, x.T * A * x, Det(A))
    ),
    *(t.relate(side, sign, 0) for sign in (">", ">=") for side in (Trace(A * B), total(w), Var(U), E(U**2))),
    *(t.relate(side, sign, 0) for sign in ("succ", "succeq") for side in (A, A * B, A + B, A.inv, Z.T * Z)),
    *(t.relate(side, sign, 0) for sign in ("succ", "succeq") for side in (B.T * A * B, a * A, Var(X))),
    total(w**2, 2) > 0,
    (x.T * A * y) ** 2 <= (x.T * A * x) * (y.T * A * y),
    (x.T * y) ** 2 <= (x.T * A * x) * (y.T * A.inv * y),
    2 * a * b <= a**2 + b**2,
    a + b >= a,
    over(g.R, a * g.f(s)) <= a,
    t.Proportional(a * x, x),
    t.Proportional(A * x, x),
    t.Proportional(x * x.T * y, x),
    t.Proportional(h * k, h, (g.a,)),
    t.Proportional(Exp(h + k), Exp(h), (g.a,)),
    t.Distributed(X, t.Normal(E(X), Var(X))),
    t.Distributed(U + V, t.Normal(E(U) + E(V), Var(U) + Var(V))),
    t.Distributed(total(T), t.Normal(total(E(T)), Var(total(T)))),
    t.Distributed(g.Y.T * A * g.Y, t.ChiSquare(Trace(A))),
    t.Distributed((X - E(X)).T * Var(X).inv * (X - E(X)), t.ChiSquare(p)),
    t.Distributed((U - E(U)) ** 2, t.ChiSquare(ONE)),
]
