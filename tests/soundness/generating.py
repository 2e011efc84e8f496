"""Random well-shaped terms, and random givens about their names."""

from fractions import Fraction
from random import Random

from stepcheck import terms as t
from tests.soundness import topics

p, n, N = t.Count("p"), t.Count("n"), t.Count("N")
ONE = t.as_term(1)
i, j = t.Index("i"), t.Index("j")
a, b, c, s, U, V = map(t.scalar, "abcsUV")
x, y, X, Y, mu = (t.vector(name, p) for name in ("x", "y", "X", "Y", r"\mu"))
A, B, S = (t.matrix(name, p, p) for name in "ABS")
u, W, Z, M = t.vector("u", n), t.matrix("W", n, n), t.matrix("Z", n, p), t.matrix("M", n, p)
w, v, T = t.family("w_{#1}"), t.family("v_{#1}", p), t.family("T_{#1}")
k = t.Index("k")
d, m, D, z, h = t.scalar("d"), t.vector("m", p), t.matrix("D", p, p), t.family("z_{#1}"), t.Function("h")
"""These may be defined, from the others."""
f, g, R, Q = t.Function("f"), t.Function("g"), t.Region("R"), t.Region("Q")
mystery = t.Opaque(r"\operatorname{rank}")

SCALAR, COLUMN, SQUARE, TALL = t.SCALAR, x.shape, A.shape, Z.shape
SIZES = (t.ONE, p.dim, p.dim, n.dim)
NAMES = {SCALAR: (a, b, c), COLUMN: (x, y), SQUARE: (A, B, S), TALL: (Z, M), u.shape: (u,), W.shape: (W,)}
RANDOM = {SCALAR: (U, V), COLUMN: (X, Y)}


def number(value):
    value = Fraction(value)
    size = t.as_term(abs(value.numerator))
    size = size if value.denominator == 1 else size / value.denominator
    return -size if value < 0 else size


def each(statement):
    return t.ForAll(statement, i, ONE, N)


def _signs(name):
    return [
        [],
        [],
        [name > 0],
        [name > 0],
        [name >= 0],
        [name < 0],
        [t.unequal(name, 0)],
        [name > 0, name < 1],
    ]


def _structures(name):
    identity = t.Identity(name.shape)
    symmetric, idempotent = t.equal(name.T, name), t.equal(name * name, name)
    rarer = [
        [t.equal(name.T, -name)],
        [t.equal(name.T * name, identity)],
        [idempotent],
        [symmetric, idempotent],
    ]
    return [[], [], [], [t.definite(name)], [t.definite(name)], [t.semidefinite(name)], [symmetric], *rarer]


def _laws(name, mean, spread):
    return [[t.Distributed(name, law(mean, spread))] for law in (t.Normal, t.Moments)] + [[t.Random(name)]]


# One entry of each list is taken.
_OPTIONS = [
    *map(_signs, (a, b, c)),
    *map(_structures, (A, B, W)),
    [[t.definite(S)], [t.definite(S)], [t.semidefinite(S)]],
    [[], [], [t.unequal(x, 0)], [t.equal(x.T * x, 1)]],
    [[], [], [], [t.equal(Z.T * Z, t.identity(p))]],
    [[], [each(w[i] > 0)], [each(w[i] >= 0), t.equal(t.Sum(w[i], i, ONE, N), 1)]] * 2
    + [[t.ForAll(w[i] > a, i, number(2), N)], [each(t.equal(w[i] ** 2, w[i]))], [w[k] > 0], [each(w[i] < 0)]],
    _laws(X, mu, S),
    _laws(Y, t.Zero(COLUMN), t.identity(p)),
    _laws(U, a, ONE),
    [*_laws(V, t.as_term(0), t.as_term(4)), [t.Distributed(V, t.ChiSquare(n))]],
    [[each(t.Distributed(T[i], law(b, ONE)))] for law in (t.Normal, t.Moments)],
    [[], [t.Independent((X, Y, U, V, T))], [t.Independent((X, U)), t.Independent((T,))]],
    [[], [t.ForEvery(t.equal(R(s) + Q(s), 1), s), t.ForEvery(f(s) >= 0, s), t.equal(t.Integral(f(s), s), 1)]],
    [[]] * 12
    + [
        [t.equal(A * B, B * A)],
        [t.equal(A * x, c * x)],
        [t.equal(A * B, 0)],
        [t.equal(a * b, 0)],
        [t.equal(a + b, 1)],
        [t.equal(x.T * y, 0)],
        [t.equal(Z.T * M, t.identity(p))],
        [t.equal(t.Covariance(U, V), 0)],
        [t.equal(a**2, b**2)],
        [a < b],
        [n > p],
        [t.equal(p, 2)],
        [t.equal(N, 2)],
        [t.equal(n, p + 1)],
        [k >= 1, k <= N],
        [t.equal(y, A * x)],
        [t.equal(A * A, 0)],
        [t.definite(A - B)],
        [t.Det(A) > 0],
        [t.Proportional(x, y)],
        [t.equal(U * V, 0)],
        [U > 0],
    ],
]


class Maker(Random):
    """`scope` holds what a term may mention besides: indices, variables, "random" or "defined" names."""

    topic = None
    """The file of `topics` to favour."""

    def givens(self):
        return [given for options in (*_OPTIONS, *topics.rows("GIVENS")) for given in self.choice(options)]

    def definitions(self):
        """Their values may have a free index, or a name that a gradient or an integral captures."""
        values = [self.term(name.shape, 1, self.choice(((), (), (i,), (a,)))) for name in (d, m, D)]
        values[1] = self.choice((values[1], t.Sum(v[i], i, ONE, N) / N))
        values += [self.term(SCALAR, 2, (j,)), self.term(SCALAR, 2, (b,))]
        return list(map(t.Define, (d, m, D, z[j], h(b)), values))

    def relation(self, depth, scope=()):
        shape = self.choice((SCALAR, SCALAR, SCALAR, SCALAR, COLUMN, SQUARE))
        signs = {
            SCALAR: ("=", "!=", "<", "<=", ">", ">="),
            COLUMN: ("=", "!="),
            SQUARE: ("=", "succ", "succeq"),
        }
        other = self.term(shape, depth - 1, scope) if self.random() < 0.5 else 0
        return t.relate(self.term(shape, depth, scope), self.choice(signs[shape]), other)

    def shape(self):
        return self.choice((SCALAR, SCALAR, SCALAR, COLUMN, COLUMN, SQUARE, SQUARE, TALL))

    def leaf(self, shape, scope=()):
        if shape not in NAMES:
            return self.leaf(shape.transposed, scope).T
        options = list(NAMES[shape])
        for index in (name for name in scope if isinstance(name, t.Index)):
            options += {SCALAR: [w[index]] * 3 + [index], COLUMN: [v[index]] * 3}.get(shape, [])
            options += [T[index]] * 3 if shape == SCALAR and "random" in scope else []
        options += RANDOM.get(shape, ()) * 2 if "random" in scope else ()
        options += [name for name in scope if isinstance(name, t.Var) and name.shape == shape] * 3
        if "defined" in scope:
            index = next((name for name in scope if isinstance(name, t.Index)), k)
            options += {SCALAR: [d, z[index], h(self.choice(options))], COLUMN: [m, m], SQUARE: [D]}.get(
                shape, []
            )
        if self.random() < 0.85:
            return self.choice(options)
        if shape == SCALAR:
            return self.choice(
                (*map(number, (0, 1, 2, -1, 3, "1/2")), p, N, t.Pi(), w[1], w[2], w[N], w[k], k)
            )
        return self.choice((t.Zero, t.Ones, *[t.Identity] * 4 * shape.is_square))(shape)

    def term(self, shape, depth, scope=()):
        if depth <= 0 or self.random() < 0.12:
            return self.leaf(shape, scope)

        def part(shape=shape, *more):
            return self.term(shape, depth - 1 - (self.random() < 0.4), (*scope, *more))

        inner, index = self.choice(SIZES), self.choice((i, j))
        common = [
            lambda: t.Add((part(), part())),
            lambda: t.Add((part(), -part())),
            lambda: t.Mul((part(SCALAR), part())),
            lambda: t.Mul((part(t.Shape(shape.rows, inner)), part(t.Shape(inner, shape.cols)))),
        ]
        options = [
            *common,
            *common,
            lambda: part(shape.transposed).T,
            lambda: part() / part(SCALAR),
            lambda: t.Sum(part(shape, index), index, *self.limits()),
            lambda: t.Expectation(part(shape, "random")),
        ]
        if shape.is_square:
            options += [lambda: part().inv, lambda: part() ** number(self.choice((2, 2, 3, 0, -2)))]
        if self.random() < 0.3:
            options = self._rarer(shape, part, index)
        elif self.random() < (0.4 if self.topic else 0.12):
            makers = topics.defined("terms")
            options = (makers.get(self.topic) or self.choice([*makers.values()]))(
                self, shape, part
            ) or options
        return self.choice(options)()

    def limits(self):
        return self.choice(
            [(ONE, N)] * 6 + [(ONE, N + 1), (number(2), N), (ONE, number(2)), (ONE, N - 1), (ONE, n)]
        )

    def _rarer(self, shape, part, index):
        variable = self.choice(NAMES.get(shape, (None,)))
        options = [
            lambda: t.Gradient(part(shape, a), a),
            lambda: t.At(part(shape, a), a, part(SCALAR)),
            lambda: t.Cases(((part(), part(SCALAR) > part(SCALAR)),), part()),
        ]
        if variable is not None:
            options.append(lambda: t.Gradient(part(SCALAR, variable), variable))
        if shape.cols is t.ONE or shape == SQUARE:
            left, right = t.Shape(shape.rows, t.ONE), t.Shape(shape.cols, t.ONE)
            options.append(lambda: t.Covariance(part(left, "random"), part(right, "random")))
        if shape == SQUARE:
            options += [
                lambda: t.Sqrt(self.choice((S, A, A.T * A))),
                lambda: t.Variance(part(COLUMN, "random")),
            ]
        if shape != SCALAR:
            return options
        return [
            *options,
            *(lambda kind=kind: kind(part()) for kind in (t.Exp, t.Log, t.Abs, t.Sqrt, t.Phi, t.Exp, t.Log)),
            *(lambda kind=kind: kind(part(SQUARE)) for kind in (t.Trace, t.Det, t.Trace, t.Det)),
            lambda: t.Special(self.choice(("sin", "cos", "gamma")), part()),
            lambda: part() ** self.choice((number("1/2"), number("-1/2"), number("1/3"), p, N / 2, b)),
            lambda: t.Norm(part(self.shape())),
            lambda: part(SQUARE)[self.choice((1, 2)), self.choice((1, p))],
            lambda: part(COLUMN)[self.choice((1, k, p))],
            lambda: t.Sum(
                t.Indicator(t.equal(index, self.choice((k, 1, N)))) * part(SCALAR, index),
                index,
                *self.limits(),
            ),
            lambda: t.Sum(t.Sum(part(SCALAR, i, j), j, ONE, self.choice((i, i - 1, N))), i, ONE, N),
            lambda: t.Gradient(part(SCALAR, index), w[self.choice((1, k))]),
            lambda: t.Integral(part(SCALAR, s) * t.NormalDensity(s, part(), number(2)), s),
            lambda: t.Sum(part(COLUMN)[index] * part(COLUMN)[index], index, ONE, p),
            lambda: t.Product(part(SCALAR, index), index, *self.limits()),
            lambda: self.choice((t.Max, t.Min))(part(), part()),
            lambda: t.Indicator(part() >= part()),
            lambda: t.Probability(part(SCALAR, "random") < part()),
            lambda: t.NormalDensity(part(COLUMN), part(COLUMN), S),
            lambda: self.choice((f, g, g, mystery))(part()),
            lambda: t.Integral(t.Mul((part(), f(s))), s, self.choice((None, R(s), Q(s)))),
            lambda: t.Integral(part(SCALAR, s), s, t.Between(s, part(), part())),
            lambda: self.choice((t.Det, t.Trace))(
                t.Block(((part(SQUARE), part(COLUMN)), (part(COLUMN).T, part())))
            ),
        ]
