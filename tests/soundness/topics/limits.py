"""Limits and infinite series."""

from stepcheck import terms as t
from stepcheck.terms import Exp, Log, Special, equal
from tests.soundness import generating as g
from tests.soundness.generating import SCALAR, n, s
from tests.soundness.laws import a, b, half, zero

# An index of its own, so that a law captures none from the term that fills its hole.
j = t.Index("l")


def at_zero(body, side=0):
    return t.Limit(body, s, side, zero)


def at_infinity(body, side=1):
    return t.Limit(body, s, side)


def series(body, first=0):
    return t.InfiniteSum(body, j, t.as_term(first))


FACTORIAL = Special("gamma", j + 1)


def binomial(body, first=0):
    choices = Special("gamma", n + 1) / (FACTORIAL * Special("gamma", n - j + 1))
    return t.Sum(choices * body, j, t.as_term(first), n)


VALID = [
    (binomial(a * j * 2**j), 2 * a * n * 3 ** (n - 1)),
    (at_zero(Special("sin", a * s) / s), a),
    (at_zero((Exp(a + s) - Exp(a)) / s), Exp(a)),
    (at_infinity((a * s + b) / (2 * s + 1)), a / 2),
    (at_infinity((1 + a / s) ** s), Exp(a)),
    (series(a * j * half**j), 2 * a),
    (at_infinity(a + s * half**s), a),
    (series(half**j / (j + 1) ** 2), 1 + series(half**j / (j + 2) ** 2) / 2),
    (series(a**j / FACTORIAL, 1), Exp(a) - 1),
]

TEMPTING = [
    (binomial(a * 2**j, 1), a * 3**n),
    (binomial(a / FACTORIAL), a * 2**n),
    (at_zero(s / (a + s)), zero),
    (at_zero((a + s) / (b + 2 * s)), half),
    (at_infinity(a * s / (b * s**2 + s)), zero),
    (at_infinity(Exp(-a * s)), zero),
    (at_infinity(t.Sqrt(s**2 + 1) / s, -1), t.as_term(1)),
    (series(a**j, 1), 1 / (1 - a)),
    (at_infinity(a**s), zero),
    (series(half**j / (j + 1) ** 2), series(half**j / (j + 1) ** 2, 1)),
    (series(j * a**j / FACTORIAL), Exp(a)),
]

TRAPS = [
    (equal(at_zero(s / (g.a + s)), 0),),
    (equal(at_zero(abs(s) / s, -1), 1),),
    (equal(at_infinity((1 + g.a / s) ** s), 1),),
    (equal(at_zero(Log(1 + s) / s), 0),),
    (equal(s, 1), equal(at_zero(s + 1), 2)),
    (equal(series(half**j, 1), 2),),
    (series(half**j) < 2,),
    (g.a >= 0, equal(at_zero(g.a**s, 1), 1)),
    (equal(series(j * g.a**j / FACTORIAL), Exp(g.a)),),
]


def terms(maker, shape, part):
    if shape != SCALAR:
        return []
    return [lambda: at_zero((part() + s) * (Exp(s) - 1) / s), lambda: series(part() / FACTORIAL)]
