"""An error planted in a proved term must be caught twice: by the judge, and by the numbers."""

from copy import copy
from dataclasses import replace

import pytest

import derivations
from derivations.notation import N1, N2, C, Delta, S, Sigma, U, a1, a2, half, mu1, mu2, n
from derivations.quadratic_rule import log_determinants
from numeric.crosscheck import cross_check
from stepcheck.derivation import DerivationLink, Result
from stepcheck.judge import judge
from stepcheck.proof import Proof, prove
from stepcheck.results.judgement import Verdict
from stepcheck.terms import (
    ChiSquare,
    Distributed,
    FisherF,
    Iff,
    Implies,
    Relation,
    conjuncts,
    definitions,
    substitute,
)

ANY_DERIVATION = {"a sign": lambda term, _: -term, "a factor 2": lambda term, _: 2 * term}


def swap(old, new, inside=()):
    """Put `new` for `old`, once the names `inside` which it stands are written out."""

    def plant(term, givens):
        written_out = substitute(term, {name: definitions(givens)[name].value for name in inside})
        return written_out.xreplace({old: new})

    return plant


# The results about populations have no N, so their fourth error is the wrong population.
NO_INVERSE, WRONG_MEAN = "Sigma for its inverse", "one mean for the other"
PLANTED = {
    ("log_density_ratio", "log_ratio"): {
        NO_INVERSE: swap(Sigma.inv, Sigma, [U]),
        WRONG_MEAN: swap(mu2, mu1, [U]),
    },
    ("discriminant_moments", "mean_1"): {NO_INVERSE: swap(Sigma.inv, Sigma, [Delta])},
    ("discriminant_moments", "variance_2"): {NO_INVERSE: swap(Sigma.inv, Sigma, [Delta])},
    ("fisher_lagrange", "attained"): {NO_INVERSE: swap(Sigma.inv, Sigma, [Delta])},
    ("regression_coefficient", "coefficient"): {
        "S for its inverse": swap(S.inv, S),
        "n + 1 for n": swap(n, n + 1),
    },
    ("likelihood_ratio", "ratio"): {
        "C for its inverse": swap(C.inv, C),
        "N for N + 1 in the first weight": swap(N1 + 1, N1, [a1]),
        "N for N + 1 in the second weight": swap(N2 + 1, N2, [a2]),
    },
}
CASES = [
    pytest.param(name, result, plant, id=f"{name}: {result}: {label}")
    for (name, result), errors in PLANTED.items()
    for label, plant in (ANY_DERIVATION | errors).items()
] + [
    pytest.param(name, result, plant, id=f"{name}: {result}: {label}")
    for name, result, label, plant in [
        ("fisher_lagrange", "direction", NO_INVERSE, swap(Sigma.inv, Sigma)),
        ("fisher_lagrange", "gradient", "a sign", ANY_DERIVATION["a sign"]),
        ("likelihood_ratio", "covariance_0", "N for N + 1 in the divisor", swap(N1 + N2 + 1, N1 + N2)),
    ]
]


def with_error(result, plant):
    def altered(statement):
        *start, last = statement.children
        is_nested = isinstance(statement, Iff | Implies)
        if isinstance(statement, Distributed):
            return Distributed(statement.subject, plant(statement.law, result.givens))
        return statement.func(*start, altered(last) if is_nested else plant(last, result.givens))

    wrong = altered(result.conclusion)
    assert wrong != result.conclusion
    return Result(result.givens, result.name, links=[DerivationLink(wrong, "planted", result.givens)])


def failures(name, result, plant, samples=5000):
    derivation = copy(derivations.load(name))
    derivation.parts = [
        replace(part, results=[with_error(r, plant) if r.name == result else r for r in part.results])
        for part in derivation.parts
    ]
    return [check for check in cross_check(derivation, samples=samples).checks if not check.passed]


@pytest.mark.parametrize(("name", "result", "plant"), CASES)
def test_the_prover_rejects_and_a_counterexample_is_found(name, result, plant):
    wrong = with_error(derivations.load(name)[result], plant)
    assert not isinstance(prove(wrong.conclusion, conjuncts(wrong.givens)), Proof)
    assert judge(wrong.conclusion, wrong.givens).verdict is Verdict.REFUTED


@pytest.mark.parametrize(("name", "result"), sorted({case.values[:2] for case in CASES}))
def test_without_the_error_the_same_claim_is_proved(name, result):
    right = derivations.load(name)[result]
    assert judge(right.conclusion, right.givens).verdict is Verdict.PROVED


@pytest.mark.parametrize(("name", "result", "plant"), CASES)
def test_the_simulation_rejects(request, name, result, plant):
    expected = {"identity", "high precision"}
    # No Monte Carlo check rests on these two intermediate results.
    if result not in ("gradient", "covariance_0"):
        expected.add("monte carlo")
    samples = 600_000 if "+ 1" in request.node.name else 30_000
    assert {check.method for check in failures(name, result, plant, samples)} >= expected


@pytest.mark.parametrize(
    ("name", "result", "plant"),
    [
        ("log_density_ratio", "posterior", swap(U, -U)),
        ("log_density_ratio", "posterior", swap(U, 2 * U)),
        ("regression_coefficient", "r_squared", swap(n, n + 2)),
        ("likelihood_ratio", "threshold", lambda term, _: term**2),
        ("quadratic_rule", "log_ratio", lambda term, _: 2 * term),
        ("quadratic_rule", "log_ratio", lambda term, _: term - log_determinants / 2),
        ("hotelling_t2", "law", lambda law, _: FisherF(law.above, law.below - 6)),
        ("hotelling_t2", "law_of_v", lambda law, _: ChiSquare(law.degrees + 1)),
        ("canonical_variates", "variance", swap(n, n + 1)),
    ],
)
def test_the_monte_carlo_checks_have_power_of_their_own(name, result, plant):
    assert "monte carlo" in {check.method for check in failures(name, result, plant, samples=100_000)}


def test_only_high_precision_sees_an_error_in_the_twentieth_digit():
    found = failures("discriminant_moments", "mean_1", lambda term, _: term * (10**20 + 1) / 10**20)
    assert [check.method for check in found] == ["high precision"]


EQUATIONS = [
    (name, result.name)
    for name in derivations.NAMES
    for result in derivations.load(name).results
    if result.name and isinstance(result.conclusion, Relation) and result.conclusion.operator == "="
]
# This one ends with a bare letter, which has only the value that it is given.
EQUATIONS.remove(("minimax_rule", "least_favourable"))


@pytest.mark.parametrize(("name", "result"), EQUATIONS)
def test_no_equation_escapes_high_precision(name, result):
    found = failures(name, result, ANY_DERIVATION["a factor 2"], samples=100)
    assert "high precision" in {check.method for check in found}


@pytest.mark.parametrize(
    ("name", "result", "plant"),
    [
        ("discriminant_moments", "mean_1", lambda term, _: term + mu1),
        ("discriminant_moments", "mean_1", lambda term, _: term * mu1),
        ("discriminant_moments", "variance_1", lambda term, _: term / 0),
        ("error_probabilities", "error_1", lambda term, _: (-term) ** half),
        ("minimax_rule", "balance", lambda term, _: abs(term) + 1),
        ("regression_coefficient", "coefficient", swap(S, 0 * S)),
    ],
)
def test_a_term_without_a_value_fails_and_raises_nothing(name, result, plant):
    assert failures(name, result, plant, samples=100)
