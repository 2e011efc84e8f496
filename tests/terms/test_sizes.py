"""Sizes are polynomials in size letters, and equal sizes and equal nodes are one object."""

import pickle
from random import Random

import pytest
import sympy

from stepcheck import terms as t
from stepcheck.terms import node

n, p = t.Count("n").dim, t.Count("p").dim


def made_up(random, letters, depth):
    if not depth:
        return random.choice(letters) + random.randint(-2, 2)
    left, right = (made_up(random, letters, depth - 1) for _ in range(2))
    return random.choice((left + right, left - right, left * right))


@pytest.mark.parametrize("seed", range(20))
def test_sizes_are_added_and_multiplied_as_in_sympy(seed):
    symbols = sympy.symbols("n p", integer=True, positive=True)
    ours, theirs = (made_up(Random(seed), letters, 2) for letters in ((n, p), symbols))
    assert sympy.expand(sympy.sympify(ours) - theirs) == 0
    assert t.as_dim(theirs.expand()) is t.as_dim(t.as_term(ours)) is pickle.loads(pickle.dumps(ours)) is ours
    assert ours.at({n: t.Dim.of(3), p: t.Dim.of(5)}) == theirs.subs(zip(symbols, (3, 5), strict=True))


def test_values_are_put_in_all_at_once():
    assert (n - p).at({n: p, p: n}) is p - n


@pytest.mark.parametrize(
    ("size", "text", "latex"),
    [(n - 1, "n - 1", "n - 1"), (1 - n, "1 - n", "1 - n"), (11 * p + n * n, "n*n + 11*p", "n^{2} + 11 p")],
)
def test_a_size_prints_as_it_would_be_written(size, text, latex):
    assert (str(size), str(t.as_term(size))) == (text, latex)


def test_only_a_size_that_can_be_a_positive_integer_counts():
    assert [size.may_count for size in (n - 5, 2 - n, 1 - n, t.as_dim(t.Count("n") / 2))] == [1, 1, 0, 0]


def test_a_shape_can_be_given_to_sympy():
    A = t.matrix("A", t.Count("n") + 1, 2)
    assert t.as_term(sympy.MatrixSymbol("B", *A.shape)).shape == A.shape


def test_nodes_that_are_dropped_are_forgotten_and_the_others_stay_one_object():
    a = t.scalar("a")
    kept, before = t.Exp(a + 1), len(node._INTERNED.nodes)
    for number in range(2 * before + 30_000):
        t.Exp(t.Index(str(number)))
    assert len(node._INTERNED.nodes) < 2 * before + 30_000
    assert t.Exp(a + 1) is kept
