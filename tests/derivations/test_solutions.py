"""Where a derivation solves an equation, SymPy's own solver must reach the same solution."""

import sympy

import derivations
from derivations.notation import SAMPLES, Sigma, l, lam, x1, x2
from tests.explicit import Entries


def test_regression_coefficient_is_the_least_squares_solution():
    result = derivations.load("regression_coefficient")["coefficient"]
    entries = Entries([*result.givens, *SAMPLES], sizes={"N_2": 3})
    points = [entries.of(sample[row]).T for sample, size in ((x1, 2), (x2, 3)) for row in range(1, size + 1)]
    design = sympy.Matrix.vstack(*points)
    data = dict(zip(design, map(sympy.Integer, (1, 4, 2, -1, 0, 3, 7, 5, -2, 6)), strict=True))
    dummy = sympy.Matrix([3, 3, -2, -2, -2]) / 5
    fitted = design.xreplace(data).row_join(sympy.ones(5, 1)).solve_least_squares(dummy)
    assert entries.of(result.term).xreplace(data) == fitted[:2, :]


def test_regression_coefficient_solves_the_normal_equations():
    result = derivations.load("regression_coefficient")["coefficient"]
    entries = Entries(result.givens, sizes={"N_2": 3})
    solved = {result.lines[-1].left: entries.of(result.term)}
    assert entries.vanishes(entries.of(result.start.left, solved) - entries.of(result.start.right, solved))


def test_fisher_lagrange_multiplier_is_the_eigenvalue_that_is_not_zero():
    derivation = derivations.load("fisher_lagrange")
    entries = Entries(derivation["gradient"].givens)
    slope = entries.of(derivation["gradient"].start)
    roots = sympy.solve(
        sympy.factor(slope.jacobian(entries.of(l)).det()), entries.scalar(lam), simplify=False
    )
    (largest,) = [root for root in roots if root != 0]
    assert entries.vanishes([largest - entries.scalar(derivation["multiplier"].term)])


def test_likelihood_ratio_covariance_makes_the_gradient_vanish():
    result = derivations.load("likelihood_ratio")["best_covariance"]
    entries = Entries(result.givens)
    assert entries.vanishes(entries.of(result.start.left, {Sigma: entries.of(result.term)}))
    assert not entries.vanishes(entries.of(result.start.left, {Sigma: 2 * entries.of(result.term)}))
