"""Classical inequalities, stated for the terms that a problem mentions. The prover takes them on trust."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice, permutations

from stepcheck.proof import conditions
from stepcheck.terms import (
    And,
    Count,
    Covariance,
    Det,
    Distributed,
    Expectation,
    ForAll,
    Identity,
    Implies,
    Index,
    Log,
    Member,
    Moments,
    Mul,
    Node,
    Number,
    Pow,
    Relation,
    Statement,
    Sum,
    Term,
    Trace,
    Variance,
    Zero,
    as_term,
    free_names,
    kinds_in,
    substitute,
    walk,
)

_MOST_OF_A_KIND = 8


def about(problem: And) -> list[Statement]:
    """The problem is a claim, followed by its facts."""
    claim, *facts = problem.parts
    names = set(free_names(problem))
    written = And((claim, *(fact for fact in facts if isinstance(fact, Relation | Distributed))))
    parts = [part for part in dict.fromkeys(walk(written)) if names.issuperset(free_names(part))]
    found = [
        _of_sums(parts),
        _of_weighted_sums(parts),
        _of_single_terms(parts),
        _of_moments(parts),
        _of_definite_matrices(claim, facts),
    ]
    return [lemma for kind in found for lemma in islice(kind, _MOST_OF_A_KIND)]


def _root(term: Term) -> Term | None:
    match term:
        case Pow(base, Number(power)) if power > 0 and power % 2 == 0:
            if base.is_scalar and not conditions.is_partial(base):
                return base if power == 2 else base ** (power / 2)
    return None


def _factors(term: Term) -> tuple[Term, ...]:
    return term.factors if isinstance(term, Mul) else (term,)


def _of_sums(parts: list[Node]) -> Iterator[Statement]:
    """Cauchy-Schwarz: (Σ uv)² <= Σ u² Σ v², also with v = 1."""
    squares = [
        (part.func(factor, *part.children[1:]), root)
        for part in parts
        if isinstance(part, Sum)
        for factor in _factors(part.body)
        if (root := _root(factor)) is not None
    ]
    for series, u in squares:
        yield series.func(u, *series.children[1:]) ** 2 <= series * (series.last - series.first + 1)
    for (first, u), (second, v) in combinations(squares, 2):
        if (first.first, first.last) == (second.first, second.last) and first.index not in free_names(second):
            mixed = first.func(u * substitute(v, {second.index: first.index}), *first.children[1:])
            yield mixed**2 <= first * second


def _of_weighted_sums(parts: list[Node]) -> Iterator[Statement]:
    """(Σ wu)² <= Σ wu² Σ w, for weights that are not negative."""
    for part in parts:
        match part:
            case Sum(Mul((weight, square))) if weight.is_scalar and (u := _root(square)) is not None:
                mixed, total = (part.func(body, *part.children[1:]) for body in (weight * u, weight))
                yield Implies(
                    ForAll(weight >= 0, part.index, part.first, part.last), mixed**2 <= part * total
                )


def _of_single_terms(parts: list[Node]) -> Iterator[Statement]:
    """A sum of terms that are not negative is at least any one of them."""
    members = [part for part in parts if isinstance(part, Member) and len(part.indices) == 1]
    for part in parts:
        if isinstance(part, Sum) and part.is_scalar:
            for place in dict.fromkeys(m.indices[0] for m in members if m.family in free_names(part)):
                if kinds_in(place) <= {Number, Count, Index} and not (
                    isinstance(place, Number) and place.value % 1
                ):
                    each = ForAll(part.body >= 0, part.index, part.first, part.last)
                    premise = And((place >= part.first, place <= part.last, each))
                    yield Implies(premise, part >= substitute(part.body, {part.index: place}))


def _of_moments(parts: list[Node]) -> Iterator[Statement]:
    """Cauchy-Schwarz, for scalars whose second moment is written, and so is finite."""
    subjects: list[Term] = []
    for part in parts:
        match part:
            case Variance(subject) | Distributed(subject, Moments()) if subject.is_scalar:
                subjects.append(subject)
            case Expectation(body) if (root := _root(body)) is not None:
                subjects.append(root)
    subjects = [subject for subject in dict.fromkeys(subjects) if not conditions.is_partial(subject)]
    yield from (Variance(subject) >= 0 for subject in subjects[:2])
    for u, v in combinations(subjects, 2):
        yield Covariance(u, v) ** 2 <= Variance(u) * Variance(v)
        yield Expectation(u * v) ** 2 <= Expectation(u**2) * Expectation(v**2)


def _of_definite_matrices(claim: Statement, facts: list[Statement]) -> Iterator[Statement]:
    """The eigenvalues l of B⁻¹A are positive, so l - log l >= 1, l + 1/l >= 2 and Σ l Σ 1/l >= p²."""
    if Trace not in kinds_in(claim):
        return
    stated = [
        f.left
        for f in facts
        if isinstance(f, Relation) and f.operator == "succ" and isinstance(f.right, Zero)
    ]
    stated = [matrix for matrix in stated if set(free_names(matrix)) <= set(free_names(claim))]
    for a, b in permutations([*stated, *dict.fromkeys(Identity(matrix.shape) for matrix in stated)], 2):
        if a.shape == b.shape:
            ahead, back, size = Trace(b.inv * a), Trace(a.inv * b), as_term(a.shape.rows)
            if Det in kinds_in(claim):
                yield ahead - Log(Det(a)) + Log(Det(b)) >= size
            else:
                yield And((ahead + back >= 2 * size, ahead * back >= size**2))
