"""Maxima and maximisers."""

from stepcheck import terms as t
from stepcheck.terms import Exp, Log, equal
from tests.soundness import generating as g
from tests.soundness.generating import COLUMN, SCALAR, f, s
from tests.soundness.laws import A, Z, a, b, x

q = t.vector("q", g.p)


def top(body, *constraints, variable=s, sense="max"):
    return t.Optimum(sense, body, (variable,), constraints)


def best(body, *constraints, variable=s, sense="max"):
    return t.Optimiser(sense, body, (variable,), constraints)


VALID = [
    (top(a * s - s**2), a**2 / 4),
    (top(2 * f(s) + b), b - 2 * top(-f(s), sense="min")),
    (best(Exp(-((s - a) ** 2))), a),
    (best(Exp(f(s)) + a), best(-f(s), sense="min")),
    (best(t.Norm(q - x), variable=q, sense="min"), x),
    (best(q.T * Z.T * Z * q - 2 * x.T * q, variable=q, sense="min"), (Z.T * Z).inv * x),
]

TEMPTING = [
    (top(a * f(s)), a * top(f(s))),
    (top(b * s - a * s**2), b**2 / (4 * a)),
    (top(f(s) + g.g(s)), top(f(s)) + top(g.g(s))),
    (best(a * f(s)), best(f(s))),
    (best(f(s) ** 2), best(f(s))),
    (best(a * Exp(f(s))), best(f(s), sense="min")),
    (best(q.T * A * q - 2 * x.T * q, variable=q, sense="min"), A.inv * x),
]

TRAPS = [
    (equal(g.a, 1), equal(top(g.a - g.a**2, variable=g.a), top(t.as_term(0), variable=g.a))),
    (equal(top(g.a * f(s)), g.a * top(f(s))),),
    (equal(top(f(s)), top(f(s), sense="min")),),
    (equal(best(f(s)), best(-f(s))),),
    (equal(best(f(s) ** 2), best(f(s))),),
    (equal(best(-((s - 1) ** 2)), best(-(s**2))),),
    (equal(best(f(s), f(s) > 0), best(-Log(f(s)), f(s) > 0)),),
]


def terms(maker, shape, part):
    return {
        SCALAR: [lambda: maker.choice((top, best))(part() * s - s**2)],
        COLUMN: [lambda: best(part().T * q - q.T * q, variable=q)],
    }.get(shape, [])
