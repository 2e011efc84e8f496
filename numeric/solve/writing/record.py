"""The key and the checked answers as JSON."""

from __future__ import annotations

from dataclasses import asdict
from fractions import Fraction
from math import isfinite
from typing import TYPE_CHECKING, Any

import numpy as np

from numeric.solve.error_rates import CountedErrors
from numeric.solve.inference import CanonicalVariates
from numeric.solve.key import Algebra, Key, Pair
from numeric.solve.quadratic import QuadraticRule
from stepcheck.writing.numbers import exact_text

if TYPE_CHECKING:
    from numeric.solve.answers.findings import AnswerFinding, MarkedClass


def key_record(key: Key, answers: MarkedClass | None = None) -> dict[str, Any]:
    fit, stakes, two = key.fit, key.exercise.stakes, key.two_classes
    headline = _pair(key.pair, fit.classes) if two else {}
    record = {
        "classes": fit.classes,
        **{name: headline.get(name) for name in ("coefficient", "cutoff", "d2", "midpoint", "threshold")},
        **_counts(key),
        "variables": fit.variables,
        "sizes": fit.sizes,
        "divisor": fit.divisor,
        "priors": stakes.priors,
        "costs": stakes.costs,
        **_algebra(key.rounded),
        "exact": key.exact and _algebra(key.exact),
        "linear_scores": {"coefficients": key.class_coefficients, "constants": key.class_constants},
        "fisher": two and two.fisher,
        "regression": two and two.regression and asdict(two.regression),
        "minimax": two
        and {"threshold": two.minimax_threshold, "cutoff": key.pair.midpoint + two.minimax_threshold}
        | asdict(two.minimax_errors),
        "points": [_point(key, place) for place in range(len(key.exercise.points))],
        "plug_in_error": asdict(key.plug_in),
        "f_test": key.equal_means and asdict(key.equal_means),
        "box_m": key.equal_covariances and asdict(key.equal_covariances),
        "canonical": key.canonical and _canonical(key.canonical),
        "quadratic": key.quadratic and _quadratic(key.quadratic),
        "notes": [*key.notes, *(answers.notes if answers else ())],
    }
    if answers:
        record["answers"] = [
            {"student": script.student, "stages": list(map(_finding, script.findings))}
            for script in answers.scripts
        ]
    return {name: _plain(value) for name, value in record.items()}


def _algebra(algebra: Algebra) -> dict[str, Any]:
    return {
        "means": algebra.fit.means,
        "class_covariances": algebra.fit.class_covariances,
        "pooled_covariance": algebra.fit.covariance,
        "inverse_covariance": algebra.inverse,
        "pairs": [_pair(pair, algebra.fit.classes) for pair in algebra.pairs],
    }


def _pair(pair: Pair, classes: tuple[str, ...]) -> dict[str, Any]:
    numbers = {name: value for name, value in asdict(pair).items() if name not in ("first", "second")}
    return {"classes": [classes[pair.first], classes[pair.second]], **numbers, "cutoff": pair.cutoff}


def _point(key: Key, place: int) -> dict[str, Any]:
    point, found, powers = key.exercise.points[place], key.allocations, key.allocations.likelihood_ratios
    chosen = {"plug_in": found.plug_in, "minimax": found.minimax, "likelihood_ratio": found.likelihood}
    chosen["quadratic"] = key.quadratic.allocations if key.quadratic else None
    return {
        "name": point.name,
        "values": point.values,
        "score": found.scores[place],
        "posteriors": found.posteriors[place],
        "is_tied": found.is_tied[place],
        "quadratic_posteriors": key.quadratic and key.quadratic.posteriors[place],
        "determinant_ratios": None if powers is None else powers[place],
        "allocations": {
            rule: None if to is None else key.fit.classes[to[place]] for rule, to in chosen.items()
        },
    }


def _counts(rule: Key | QuadraticRule) -> dict[str, Any]:
    return {
        "apparent_errors": rule.apparent and rule.apparent.count,
        "loo_errors": rule.leave_one_out and rule.leave_one_out.count,
        "test_errors": rule.test and rule.test.count,
        "apparent": rule.apparent and _counted(rule.apparent),
        "leave_one_out": rule.leave_one_out and _counted(rule.leave_one_out),
        "test": rule.test and _counted(rule.test),
    }


def _counted(errors: CountedErrors) -> dict[str, Any]:
    numbers = np.asarray(errors.rows.numbers)
    return {
        "errors": errors.count,
        "rate": errors.rate,
        "by_class": errors.by_class,
        "confusion": errors.confusion,
        "misclassified": numbers[errors.mistaken],
        "tied": numbers[errors.tied],
    }


def _quadratic(rule: QuadraticRule) -> dict[str, Any]:
    terms = asdict(rule.terms) if rule.terms else dict.fromkeys(("matrix", "vector", "constant"))
    return {**terms, "log_determinants": rule.log_determinants, **_counts(rule)}


def _canonical(variates: CanonicalVariates) -> dict[str, Any]:
    return asdict(variates) | {"shares": variates.shares, "correlations": variates.correlations}


def _finding(finding: AnswerFinding) -> dict[str, Any]:
    allowed = finding.allowed and finding.allowed._asdict()
    return vars(finding) | {"verdict": finding.verdict.value, "allowed": allowed}


def _plain(value: Any) -> Any:
    match value:
        case float():
            return float(value) if isfinite(value) else None
        case np.ndarray() | np.generic():
            return _plain(value.tolist())
        case dict():
            return {name: _plain(entry) for name, entry in value.items()}
        case list() | tuple():
            return list(map(_plain, value))
        case Fraction():
            return exact_text(value)
    return value
