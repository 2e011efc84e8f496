"""Densities that are known only by their variables."""

from functools import partial

from stepcheck import terms as t
from stepcheck.terms import Integral, Log, equal
from tests.soundness.generating import ONE, SCALAR, N, b, i
from tests.soundness.laws import a

x, y, z = map(t.scalar, (r"\xi", r"\zeta", r"\upsilon"))
p, q = partial(t.density, "p"), partial(t.density, "q")
label = t.Variate("c")
of_class, with_class = (
    t.conditional_density("p", [t.Outcome(label, (), i), *more])
    for more in ([], [t.Outcome(t.Variate(x.name), (), x)])
)
bound = Integral(q([z]) * Log(p([x, z]) / q([z])), z)
divergence = Integral(q([z]) * Log(q([z]) / p([z], [x])), z)

GIVENS = [[[], [t.TakesValues("c", ONE, N)]]]

VALID = [
    (p([x, y]), p([x], [y]) * p([y])),
    (p([x, y], [z]) * a, p([y], [z, x]) * a * p([x], [z])),
    (p([x], [y]), p([y], [x]) * p([x]) / Integral(p([y], [x]) * p([x]), x)),
    (Integral(b * p([x, z], [y]), z), b * p([x], [y])),  # A hole here could mention the variable.
    (Integral(Integral(p([x, y]) * Log(p([y])), y), x), Integral(p([y]) * Log(p([y])), y)),
    (Log(p([x])), bound + divergence),
]

TEMPTING = [
    (p([x, y]), p([x]) * p([y])),
    (p([x], [y]), p([y], [x])),
    (p([x]), q([x])),
    (Integral(p([x], [y]) * p([y], [z]), y), p([x], [z])),
    (Integral(p([x], [y]) * q([y]), y), p([x])),
    (Integral(p([x, y]) ** 2, y), p([x]) ** 2),
    (t.Sum(with_class, i, ONE, N), p([x])),
    (t.Sum(of_class * a, i, ONE, N), a),
]

BOUNDS = [divergence >= 0, Log(p([x])) >= bound, Integral(p([x]) * Log(p([x]) / q([x])), x) >= 0]

TRAPS = [
    *((equal(*sides),) for sides in TEMPTING[:-1]),
    (equal(Integral(p([x], [y]), y), 1),),
    (equal(Integral(p([x]), x, t.Indicator(x > 0)), 1),),
    (equal(Integral(p([x]).function(2 * x), x), 1),),
    (equal(Integral(p([x, y]).function(x, x), x), 1),),
    (t.TakesValues("c", ONE, N), equal(t.Sum(of_class, i, ONE, N - 1), 1)),
    (t.TakesValues("d", ONE, N), equal(t.Sum(of_class, i, ONE, N), 1)),
    (p([x]) <= 1,),
    (Log(p([x])) <= bound,),
    (Integral(q([z]) * Log(q([z]) / p([x, z])), z) >= 0,),
    (equal(t.Gradient(p([x]), x), t.Gradient(p([y]).function(x), x)),),
    (t.Proportional(p([x], [y]), p([y], [x]), (x,)),),
]


def terms(maker, shape, part):
    def density():
        names = maker.sample((x, y, z), maker.randint(1, 3))
        cut = maker.randint(1, len(names))
        return maker.choice((p, p, q))(names[:cut], names[cut:])

    options = [lambda: density() * part(), lambda: Integral(density() * part(), maker.choice((x, y, z)))]
    return options + [lambda: Log(density())] * (shape == SCALAR)
