"""Constants, special functions, and the notation that stands for other terms."""

from stepcheck import terms as t
from stepcheck.terms import Between, Cases, Indicator, Max, Min, Norm, Special, equal
from tests.soundness import generating as g
from tests.soundness.generating import COLUMN, ONE, N, i, p, s
from tests.soundness.laws import U, a, b, h, half, total, x, y, zero

VALID = [
    (Special("sin", a + t.Pi()), -Special("sin", a)),
    (Special("sin", a) ** 2 + Special("cos", a) ** 2, ONE),
    (Special("gamma", a**2 + 2), (a**2 + 1) * Special("gamma", a**2 + 1)),
    (t.Sum(g.w[i], i, ONE, N + 1), total(g.w[i]) + g.w[N + 1]),
    (x + t.Zero(COLUMN), x),
    (t.Ones(COLUMN).T * x, t.Sum(x[g.j], g.j, ONE, p)),
    (Indicator(a > b) + Indicator(a <= b), ONE),
    (Norm(x - y) ** 2, x.T * x - 2 * x.T * y + y.T * y),
    (Cases(((a, a > 0),), -a), abs(a)),
    (Min(a, b) + Max(a, b), a + b),
    (t.Integral(s, s, Between(s, a, b)), (b**2 - a**2) / 2),
    (t.NormalDensity(x, y, g.S), t.NormalDensity(y, x, g.S)),
    (t.At(g.a * g.b, g.a, h), h * g.b),
    (t.Probability(U > a), 1 - t.Probability(U <= a)),
]

TRAPS = [
    (Norm(g.x + g.y) >= Norm(g.x),),
    (t.Ones(COLUMN).T * g.x >= 0,),
    (equal(Min(g.a, g.b) ** 2, Min(g.a**2, g.b**2)),),
    (t.NormalDensity(g.a, zero, half) <= half,),
]
