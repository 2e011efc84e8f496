"""The derivative of an integral."""

from stepcheck import terms as t
from stepcheck.terms import Gradient, equal
from tests.soundness.generating import ONE, U, a, s
from tests.soundness.laws import zero

WEIGHT = t.NormalDensity(s, zero, ONE)


def integral(body, lower, upper):
    return t.Integral(body, s, t.Between(s, lower, upper))


VALID = [(Gradient(integral(a * s**2, a, a**2), a), integral(s**2, a, a**2) + 2 * a**6 - a**3)]

TEMPTING = [(Gradient(integral(a * s, zero, a), a), integral(s, zero, a))]

TRAPS = [
    (equal(Gradient(integral(a * s, zero, a), a), integral(s, zero, a)),),
    (equal(Gradient(integral(s**2, a, ONE), a), a**2),),
    (equal(Gradient(Gradient(t.Integral(abs(s - a) * WEIGHT, s), a), a), 0),),
    (equal(Gradient(t.Integral(abs(s - a) / (s - a) * WEIGHT, s), a), 0),),
    (equal(t.At(Gradient(t.Integral(abs(s - a) / (s - a) * WEIGHT, s), a), a, zero), 0),),
    (t.Distributed(U, t.Normal(zero, ONE)), equal(Gradient(t.Expectation(abs(U - a) / (U - a)), a), 0)),
]
