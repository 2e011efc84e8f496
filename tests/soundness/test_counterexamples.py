"""A counterexample, as it is shown to a reader, meets the givens and breaks the claim in plain NumPy."""

from fractions import Fraction

import numpy as np

from stepcheck import evidence
from stepcheck import terms as t
from tests.soundness import pairs
from tests.soundness.reference import Reference

BEYOND_THE_REFERENCE = (t.Distributed, t.Random, t.Independent, t.Function, t.Define, t.Proportional)
TOLERANCE = 1e-5


def as_array(value):
    return np.array([[float(Fraction(entry)) for entry in row] for row in value])


def reference_for(found):
    values = dict(found.sizes)
    for name, value in found.values:
        key = (name.family, int(name.indices[0].value)) if isinstance(name, t.Member) else name
        values[key] = as_array(value)
    return Reference(values)


def holds(reference, given):
    if isinstance(given, t.TakesValues):  # It speaks of densities, which these claims do not have.
        return True
    if isinstance(given, t.ForAll):
        first, last = (round(reference.scalar(limit)) for limit in (given.first, given.last))
        return all(holds(reference.at({given.index: k}), given.body) for k in range(first, last + 1))
    gap = reference(given.left) - reference(given.right)
    if given.operator in ("=", "!="):
        return np.allclose(gap, 0, atol=TOLERANCE) == (given.operator == "=")
    least = np.linalg.eigvalsh(-gap if given.operator.startswith("<") else gap).min()
    is_strict = given.operator in ("<", ">", "succ")
    return np.allclose(gap, gap.T) and least > (1e-12 if is_strict else -TOLERANCE)


def test_shown_values_meet_the_givens_and_give_the_sides_shown():
    checked = 0
    for claim, givens, _ in map(pairs.generated, range(500)):
        parts = [node for statement in (claim, *givens) for node in t.walk(statement)]
        if not isinstance(claim, t.Relation) or any(isinstance(node, BEYOND_THE_REFERENCE) for node in parts):
            continue
        if claim.misfit or not evidence.refutes(claim, givens):
            continue
        found = evidence.search(claim, givens).counterexample
        reference = reference_for(found)
        assert all(holds(reference, given) for given in givens), (claim, found)
        try:
            sides = reference(claim.left), reference(claim.right)
        except (NotImplementedError, ValueError):
            continue
        for side, shown in zip(sides, (found.left, found.right), strict=True):
            assert np.allclose(side, as_array(shown), rtol=1e-3, atol=1e-3), (claim, found)
        checked += 1
    assert checked > 30
