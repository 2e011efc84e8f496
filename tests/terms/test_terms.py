"""Terms are born with their shape, are kept as written, and capture no name."""

import pytest

from stepcheck.terms import (
    Count,
    Det,
    Index,
    Sum,
    Trace,
    as_term,
    equal,
    family,
    free_names,
    matrix,
    replace,
    scalar,
    shape,
    substitute,
    vector,
)

n, p, i, j = Count("n"), Count("p"), Index("i"), Index("j")
X, A, x, y, c = matrix("X", n, p), matrix("A", p, p), vector("x", p), vector("y", p), scalar("c")
w = family("w_{#1}")


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (X * x, shape(n)),
        (x.T * A * y, shape()),
        (x * y.T, shape(p, p)),
        (A * x.T * y, shape(p, p)),
        (c * X.T, shape(p, n)),
    ],
)
def test_shapes(term, expected):
    assert term.misfit is None
    assert term.shape == expected


@pytest.mark.parametrize("term", [x + x.T, X * X, A + c, X.inv, Det(X), Trace(X), c / x], ids=str)
def test_a_misfit_is_carried_outwards(term):
    assert term.misfit is not None
    assert equal(2 * term, term).misfit == term.misfit


def test_nothing_cancels_at_construction():
    assert (A * A.inv).factors == (A, A.inv)
    assert len((x - x).terms) == 2


def test_substitution_captures_no_index():
    result = substitute(Sum(w[i] * w[j], i, as_term(1), n), {j: i})
    assert i in free_names(result)
    assert result.index != i


def test_a_part_is_not_replaced_under_a_binder_of_its_names():
    bound = Sum(w[i], i, as_term(1), n)
    assert replace(w[i] + bound, w[i], c) == c + bound


def test_a_size_is_replaced_in_shapes_too():
    assert substitute(X * x, {n: as_term(3)}).shape == shape(3)
