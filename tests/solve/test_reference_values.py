"""Iris and wine, from scikit-learn's bundled copies, against values that were worked out independently."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris, load_wine

REFERENCE = json.loads((Path(__file__).parent / "reference.json").read_text())


def as_csv(data):
    rows = [[*row, data.target_names[label]] for row, label in zip(data.data, data.target, strict=True)]
    return "\n".join(",".join(map(str, row)) for row in [[*data.feature_names, "class"], *rows])


def agree(*pairs):
    for found, expected in pairs:
        assert_allclose(found, expected, rtol=1e-9)


def agree_on_counts(found, expected):
    for name, short in (("apparent", "apparent_errors"), ("leave_one_out", "loo_errors")):
        assert found[short] == expected[name]["errors"]
        assert found[name]["confusion"] == expected[name]["confusion"]
        assert found[name]["misclassified"] == expected[name]["misclassified_rows"]


@pytest.mark.parametrize("name", ["iris_setosa_versicolor", "iris_versicolor_virginica"])
def test_iris(saved, record, name):
    expected = REFERENCE[name]
    found = record(saved(as_csv(load_iris())), "--group", "class", "--classes", ",".join(expected["classes"]))
    assert found["classes"] == expected["classes"]
    agree(
        (found["means"], expected["means"]),
        (found["pooled_covariance"], expected["pooled_S"]),
        (found["coefficient"], expected["coefficient"]),
        (found["cutoff"], expected["cutoff"]),
        (found["d2"], expected["D2"]),
        (found["pairs"][0]["score_means"], expected["score_means"]),
        (found["plug_in_error"]["overall"], expected["plugin_error"]),
        (found["regression"]["coefficient"], expected["regression"]["b"]),
        (found["regression"]["factor"], expected["regression"]["factor"]),
        (found["regression"]["r_squared"], expected["regression"]["R2"]),
    )
    agree_on_counts(found, expected)


def test_fishers_published_ratio(saved, record):
    found = record(saved(as_csv(load_iris())), "--group", "class", "--classes", "setosa,versicolor")
    assert_allclose(
        np.array(found["fisher"]) / found["fisher"][0], [1, 5.9037, -7.1299, -10.1036], atol=2e-4, rtol=0
    )


@pytest.mark.parametrize("priors", ["equal", "proportional"])
def test_wine(saved, record, priors):
    expected = REFERENCE["wine"]
    found = record(saved(as_csv(load_wine())), "--group", "class", "--priors", priors)
    assert found["classes"] == expected["classes"]
    assert found["coefficient"] is found["cutoff"] is found["d2"] is None
    agree(
        (found["means"], expected["means"]),
        (found["pooled_covariance"], expected["pooled_S"]),
        (found["linear_scores"]["coefficients"], expected["linear_scores"]["coefficients"]),
        (found["linear_scores"]["constants"], expected["linear_scores"]["constants"]),
        (found["plug_in_error"]["by_class"], expected[priors]["by_class"]),
        (found["plug_in_error"]["overall"], expected[priors]["overall"]),
    )
    for pair, wanted in zip(found["pairs"], expected["pairs"].values(), strict=True):
        agree(
            (pair["coefficient"], wanted["coefficient"]),
            (pair["midpoint"], wanted["cutoff"]),
            (pair["d2"], wanted["D2"]),
        )
    agree_on_counts(found, expected[priors])
