"""The lecture notes on discriminant analysis, one module a result. Each module holds a `derivation`."""

from importlib import import_module

from stepcheck.derivation import Derivation

NAMES = (
    "expected_loss",
    "bayes_rule",
    "bayes_costs",
    "log_density_ratio",
    "discriminant_moments",
    "error_probabilities",
    "minimax_rule",
    "fisher_lagrange",
    "nearer_mean",
    "plug_in_statistic",
    "wald_limit",
    "variance_decomposition",
    "sample_fisher",
    "regression_coefficient",
    "likelihood_ratio",
    "likelihood_plug_in",
    "several_populations",
    "leave_one_out",
    "quadratic_rule",
    "hotelling_t2",
    "canonical_variates",
)
"""In the order of the report."""


def load(name: str) -> Derivation:
    derivation: Derivation = import_module(f"derivations.{name}").derivation
    return derivation
