"""The hypotheses that are commonly used without being stated."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from stepcheck import terms as t

_MOST_NAMES = 6


def hypotheses(claim: t.Statement, givens: Sequence[t.Statement]) -> Iterator[t.Statement]:
    """The weakest come first."""
    defined = t.definitions(givens)
    free = [name for name in t.underlying_names(claim, defined) if name not in defined]
    random = [name for name in t.random_names(givens) if name in free][:_MOST_NAMES]
    fixed = [name for name in free if isinstance(name, t.Var) and name not in random]
    squares = [name for name in fixed if name.shape.is_square and not name.is_scalar][:_MOST_NAMES]
    scalars = [name for name in fixed if name.is_scalar][:_MOST_NAMES]
    # A second equation for a matrix often leaves only 0 or I, for which anything holds.
    ties = {given for given in givens if isinstance(given, t.Relation)} - {t.equal(x.T, x) for x in squares}
    tied = {name for given in ties for name in t.free_names(given)}
    untied = [name for name in squares if name not in tied]
    yield from _each_then_all([t.equal(name.T, name) for name in untied])
    yield from (t.unequal(t.Det(name), 0) for name in squares)
    yield from _each_then_all([t.semidefinite(name) for name in untied])
    yield from _each_then_all([t.definite(name) for name in squares])
    yield from _each_then_all([name >= 0 for name in scalars])
    yield from _each_then_all([name > 0 for name in scalars])
    if len(random) > 1 or any(isinstance(name, t.Family) for name in random):
        yield t.Independent(tuple(random))
    yield from (t.equal(t.Expectation(name), 0) for name in random if isinstance(name, t.Var))
    yield from (t.equal(a * b, b * a) for a, b in combinations(squares, 2) if a.shape == b.shape)
    yield from (t.equal(name.T * name, t.Identity(name.shape)) for name in untied)
    yield from (t.equal(name * name, name) for name in untied)


def _each_then_all(statements: Sequence[t.Statement]) -> Iterator[t.Statement]:
    yield from statements
    if len(statements) > 1:
        yield t.And(tuple(statements))
