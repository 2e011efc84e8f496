"""Conditional moments, hierarchical models, and the inequalities of Markov and Jensen."""

from stepcheck import terms as t
from stepcheck.terms import Covariance as Cov
from stepcheck.terms import Exp, Log, equal
from stepcheck.terms import Expectation as E
from stepcheck.terms import Probability as P
from stepcheck.terms import Variance as Var
from tests.soundness import generating as g
from tests.soundness.generating import ONE, SCALAR, each, i, number
from tests.soundness.laws import U, V, X, a, total, zero

# Names of their own, so that these givens bear on no other topic's claims.
G, H, K, F = t.scalar("G"), t.scalar("H"), t.scalar("K"), t.family("F_{#1}")
standard, two = t.Normal(zero, ONE), number(2)
RANDOM = [t.Random(name) for name in (G, H, K)]
LAYERS = [t.Distributed(G, standard), t.Distributed(H, t.Normal(G, ONE), (G,))]
DRAWS = [t.Distributed(G, standard), each(t.Distributed(F[i], t.Normal(G, ONE), (G,)))]


def product(body):
    return t.Product(body, i, ONE, g.N)


GIVENS = [
    [
        RANDOM,
        RANDOM,
        [*RANDOM, t.Independent((G, H, K))],
        [*RANDOM, t.Independent((G, H))],
        [*RANDOM, equal(E(H, (G,)), 2 * G)],
        [*RANDOM, equal(E(H, (G, K)), 0), equal(Var(H, (G, K)), 1)],
        [*RANDOM, t.Distributed(H, t.Moments(G, G**2), (G,))],
        [*RANDOM, G > 0, H > 0],
        [*LAYERS, t.Random(K)],
        [*LAYERS, t.Distributed(K, t.Normal(H, two), (H,))],
        [*LAYERS, t.Distributed(K, t.Normal(G + H, two), (G, H))],
        [*LAYERS, t.Distributed(K, t.Normal(G, two), (G,)), t.Independent((H, K), (G,))],
        [*(t.Distributed(name, standard) for name in (G, H, K)), t.Independent((G, H, K))],
    ]
]

VALID = [
    (E(E(U * H, (G,))), E(U * H)),
    (E(E(X * H, (G, K)), (G,)), E(X * H, (G,))),
    (E(G * H * U, (G,)), G * E(H * U, (G,))),
    (E(G**2 * E(H * K, (G,))), E(G**2 * H * K)),
    (Var(H + U), E(Var(H + U, (G,))) + Var(E(H + U, (G,)))),
    (Cov(H, K), E(Cov(H, K, (G,))) + Cov(E(H, (G,)), E(K, (G,)))),
    (Var(G * H + a, (G,)), G**2 * Var(H, (G,))),
    (E(H + V, (G > 0,)) * P(G > 0), E(t.Indicator(G > 0) * (H + V))),
    (E(G, (G + H,)) + E(H, (G + H,)), G + H),
]

TEMPTING = [
    (E(H * U, (G,)), E(H * U)),
    (E(H, (G,)), G),
    (E(G, (H,)), H / 2),
    (Var(G, (H,)), ONE / 2),
    (E(K, (G,)), G),
    (E(K, (G, H)), E(K, (H,))),
    (E(H * K), E(G**2)),
    (E(G * H), 2 * E(G**2)),
    (E(H**2), ONE),
    (Var(H), Var(G) + 1),
    (E(E(K, (G,)), (H,)), E(K, (H,))),
    (E(H * K, (G,)), E(H, (G,)) * E(K, (G,))),
    (E(G * H, (G**2,)), G * E(H, (G**2,))),
    (E(H, (G > 0,)), E(H)),
]

BOUNDS = [
    Var(E(H, (G,))) <= Var(H),
    E(H, (G,)) ** 2 <= E(H**2, (G,)),
    P(a <= H) <= E(H) / a,
    P(abs(H) >= a) <= E(H**2) / a**2,
    P(a <= H) <= E(Exp(g.b * H)) * Exp(-(g.b * a)),
    E(Log(H)) <= Log(E(H)),
    E(1 / H) >= 1 / E(H),
    E(H**3) >= E(H) ** 3,
    E(t.Sqrt(H)) <= t.Sqrt(E(H)),
]

STATEMENTS = [
    t.Distributed(subject, t.Normal(E(subject, given), Var(subject, given)), given)
    for subject in (G, H, G + K, G * H)
    for given in ((), (H,), (K,))
]

TRAPS = [
    (t.Random(F), equal(E(product(F[i])), product(E(F[i])))),
    (t.Random(F), t.Independent((F,)), equal(E(product(F[i] * F[ONE])), product(E(F[i] * F[ONE])))),
    (*RANDOM, t.Independent((F,)), equal(E(Exp(G * total(F[i]))), product(E(Exp(G * F[i]))))),
    (*DRAWS, t.Independent((F,), (G,)), equal(E(product(F[i])), product(E(F[i])))),
    (*RANDOM, equal(E(H, (G,)), E(H))),
    (*RANDOM, equal(E(H, (G,)), H)),
    (*RANDOM, equal(E(G * H, (G**2,)), G * E(H, (G**2,)))),
    (*RANDOM, equal(E(E(K, (G,)), (H,)), E(K, (H,)))),
    (*RANDOM, equal(E(H * E(K, (G,))), E(H * K))),
    (*RANDOM, equal(E(E(H, (G,)) ** 2), E(H**2))),
    (*RANDOM, equal(E(H, (G,)), 0), equal(E(H, (G, K)), 0)),
    (*RANDOM, equal(E(H), 0), equal(E(H, (G,)), 0)),
    (*RANDOM, t.Independent((G, H)), t.Independent((K, H)), equal(E(H, (G, K)), E(H))),
    (*RANDOM, t.Independent((G, H)), equal(E(G * H, (K,)), E(G, (K,)) * E(H, (K,)))),
    (*RANDOM, t.Independent((G, H), (K,)), equal(E(G * H), E(G) * E(H))),
    (*LAYERS, equal(Var(H), 1)),
    (*LAYERS, equal(E(G, (H,)), 0)),
    (*LAYERS, t.Random(K), equal(E(H, (G, K)), G)),
    (*LAYERS, t.Distributed(K, t.Normal(H, ONE), (H,)), equal(E(G * K), 1)),
    (*LAYERS, t.Distributed(G * H, t.Normal(ONE, number(3)))),
    (LAYERS[0], t.Distributed(H, t.Normal(G**2, ONE), (G,)), t.Distributed(H, t.Normal(ONE, number(3)))),
    (LAYERS[0], t.Distributed(H, t.Normal(zero, G**2), (G,)), t.Distributed(H, standard)),
    (*DRAWS, equal(Var(total(F[i])), g.N**2 + g.N)),
    (*DRAWS, t.Independent((F,), (G,)), equal(Var(total(F[i])), 2 * g.N)),
    (t.Independent((F,)), equal(total(E(total(F[i]), (F[i],))), g.N * total(F[i]))),
    (t.Independent((F,)), equal(E(F[g.j], (F[g.k],)), E(F[g.j]))),
    (*RANDOM, t.Define(g.h(G), E(H, (G,))), equal(g.h(ONE), E(H))),
    (*RANDOM, equal(t.Gradient(E(H, (G > g.a,)), g.a), 0)),
    (*RANDOM, g.a > 0, P(H >= g.a) <= E(H) / g.a),
    (*RANDOM, P(H >= g.a) <= E(H**2) / g.a**2),
    (*RANDOM, H > 0, G > 0, P(H >= G) <= E(H) / E(G)),
    (*RANDOM, P(H >= g.a) <= E(Exp(g.b * H)) * Exp(-(g.b * g.a))),
    (*RANDOM, E(1 / H) >= 1 / E(H)),
    (*RANDOM, E(H**3) >= E(H) ** 3),
]


def terms(maker, shape, part):
    def random(shape=shape):
        return part(shape, "random", G, H, K)

    given = maker.choice(((G,), (G,), (H,), (G, K), (G + H,), (g.U,), (G > 0,)))
    options = [lambda: E(random(), given), lambda: E(random(SCALAR) * E(random(), given))]
    if shape == SCALAR:
        options += [lambda: Var(random(), given), lambda: P(random() > part(), given)]
    return options
