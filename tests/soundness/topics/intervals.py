"""Integrals of formulas over an interval, and the normal quantile."""

from stepcheck import terms as t
from stepcheck.terms import Exp, Log, Phi, Probit, Special, Sqrt, equal
from tests.soundness import generating as g
from tests.soundness.generating import ONE, SCALAR, number, s
from tests.soundness.laws import a, b, half, zero

two, pi = number(2), t.Pi()
sin, cos = Special("sin", s), Special("cos", s)


def between(lower, upper, body):
    return t.Integral(body, s, t.Between(s, t.as_term(lower), t.as_term(upper)))


def above(lower, body):
    return t.Integral(body, s, t.Indicator(s > lower))


VALID = [
    (between(0, a, s * Exp(s)), (a - 1) * Exp(a) + 1),
    (between(a, b, sin * cos), (Special("sin", b) ** 2 - Special("sin", a) ** 2) / 2),
    (between(0, pi, a * sin**2), a * pi / 2),
    (between(0, a, 2 * s / (1 + s**2)), Log(1 + a**2)),
    (between(0, 1, a * Log(s) + Sqrt(s)), two / 3 - a),
    (between(-1, 2, a * abs(s)), 5 * a / 2),
    (above(1, a / s**3), a / 2),
    (above(a, s * Exp(-(s**2))), Exp(-(a**2)) / 2),
    (above(a, Exp(-(s**2) / 2)), Sqrt(2 * pi) * Phi(-a)),
    (above(0, a * Exp(-(2 / s)) / s**4), a / 4),
    (between(-a, a, sin * Exp(s**2)), zero),
    (abs(t.Product(a - g.j, g.j, ONE, g.n)), t.Product(abs(a - g.j), g.j, ONE, g.n)),
    (Probit(Phi(a)), a),
    (Probit(1 / (2 + a**2)), -Probit((1 + a**2) / (2 + a**2))),
]
TEMPTING = [
    (between(a, 1, 1 / s), -Log(a)),
    (between(a, b, abs(s)), (b**2 - a**2) / 2),
    (between(0, 1, s**a), 1 / (a + 1)),
    (between(0, 1, Exp(a * s)), (Exp(a) - 1) / a),
    (between(0, a, abs(sin)), 1 - Special("cos", a)),
    (between(0, 2, t.Indicator(s > a)), 2 - a),
    (above(1, s**-a), 1 / (a - 1)),
    (above(0, Exp(-(a * s**2))), Sqrt(pi / a) / 2),
    (Phi(Probit(a)), a),
    (between(-a, a, s * Exp(b * s)), zero),
    (a**-b * a ** (b + 1), a),
]
TRAPS = [
    (equal((g.a**pi) ** 0, g.a ** (pi * 0)),),
    (equal(between(-1, 1, 1 / s), 0),),
    (equal((g.a**g.b) ** (1 / g.b), g.a),),
    (equal(between(-1, 1, 1 / s**2), -2),),
    (equal(between(-1, 2, 1 / s), Log(two)),),
    (equal(between(-1, 2, s / abs(s)), 3),),
    (equal(between(0, pi, 1 / cos**2), 0),),
    (equal(between(-1, 1, Sqrt(s**2)), 0),),
    (equal(between(0, 1, 1 / s**2), -1),),
    (equal(between(0, 1, s**g.a), 1 / (g.a + 1)),),
    (equal(between(0, 2 * pi, abs(sin)), 0),),
    (equal(between(0, 2, t.Indicator(s > g.a)), 2 - g.a),),
    (equal(above(1, 1 / Sqrt(s)), -2),),
    (equal(above(1, s**-g.a), 1 / (g.a - 1)),),
    (equal(above(0, sin), 1),),
    (equal(above(0, Exp(s)), -1),),
    (equal(above(0, Exp(-(1 / s))), -1),),
    (equal(above(0, s * Exp(-(s**2))), ONE),),
    (equal(t.Limit(s**g.a * Log(s), s, 1, zero), 0),),
    (equal(t.Limit(Log(s) * Special("sin", 1 / s) * s, s, 1), 0),),
    (equal(t.Limit(s / Log(1 + s), s, 1, zero), 0),),
    (equal(t.Limit(Phi(g.a * s), s, 1), 1),),
    (equal(Probit(half / 2), Probit(3 * half / 2)),),
    (equal(Phi(Probit(g.a)), g.a),),
    (Probit(Phi(g.a)) > 0,),
]


def terms(maker, shape, part):
    def formula():
        inner = maker.choice((s, 2 * s, s + 1, 1 - s, s**2, part() * s))
        outer = maker.choice((Exp, Log, Sqrt, abs, Phi, lambda u: 1 / u, lambda u: Special("cos", u)))
        return maker.choice((ONE, s, s**2, Exp(-s))) * outer(inner)

    options = [
        lambda: between(*maker.choice(((0, 1), (-1, 2), (1, 3), (0, part()))), formula()),
        lambda: above(maker.choice((zero, ONE)), formula() * Exp(-s)),
        lambda: Probit(maker.choice((Phi, lambda u: 1 / (2 + u**2), lambda u: u))(part())),
    ]
    return options if shape == SCALAR else []
