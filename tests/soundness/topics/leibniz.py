"""The derivative of an integral."""

from stepcheck import terms as t
from stepcheck.terms import Gradient, equal
from tests.soundness.generating import ONE, a, s
from tests.soundness.laws import zero


def integral(body, lower, upper):
    return t.Integral(body, s, t.Between(s, lower, upper))


VALID = [(Gradient(integral(a * s**2, a, a**2), a), integral(s**2, a, a**2) + 2 * a**6 - a**3)]

TEMPTING = [(Gradient(integral(a * s, zero, a), a), integral(s, zero, a))]

TRAPS = [
    (equal(Gradient(integral(a * s, zero, a), a), integral(s, zero, a)),),
    (equal(Gradient(integral(s**2, a, ONE), a), a**2),),
]
