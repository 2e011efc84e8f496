"""The quadratic rule, tests, canonical variates and test sets, against scikit-learn and statsmodels."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from statsmodels.multivariate.cancorr import CanCorr
from statsmodels.multivariate.manova import MANOVA
from statsmodels.stats import multivariate

from numeric.solve import Exercise, Observations, Stakes, solve

IRIS, WINE = load_iris(return_X_y=True), load_wine(return_X_y=True)
DATA = {
    "iris": IRIS,
    "wine": WINE,
    "two irises": (IRIS[0][50:], IRIS[1][50:] - 1),
    "two wines": (WINE[0][:130], WINE[1][:130]),
    # Five classes, for which the F law is only Rao's approximation.
    "split wine": (WINE[0], np.digitize(np.arange(178), [30, 59, 95, 130])),
}
each_data_set = pytest.mark.parametrize(("values", "labels"), DATA.values(), ids=DATA)


def as_csv(values, labels):
    header = ",".join(["g", *(f"v{j}" for j in range(values.shape[1]))])
    return "\n".join(
        [header, *(",".join(map(str, [f"c{g}", *row])) for row, g in zip(values, labels, strict=True))]
    )


@pytest.fixture
def found(saved, record, values, labels):
    return record(saved(as_csv(values, labels)), "--group", "g")


def quadratic_peer(values, labels):
    """scikit-learn's divisor depends on its version. Each class is spread so that it comes to N − 1."""
    count, sizes = labels.max() + 1, np.bincount(labels)
    peer = QuadraticDiscriminantAnalysis(priors=np.full(count, 1 / count), store_covariance=True, tol=0)
    ratio = np.var(values[labels == 0, 0], ddof=1) / peer.fit(values, labels).covariance_[0][0, 0]
    centres = peer.means_[labels]
    spread = np.sqrt(sizes / (sizes - 1))[labels, None] if ratio > 1 + 1e-9 else 1
    return peer.fit(centres + (values - centres) * spread, labels)


@each_data_set
def test_the_quadratic_rule_is_scikit_learns(saved, record, values, labels):
    data = saved(as_csv(values, labels))
    found, peer = record(data, "--group", "g", "--new", data), quadratic_peer(values, labels)
    posteriors = [point["quadratic_posteriors"] for point in found["points"]]
    assert_allclose(posteriors, peer.predict_proba(values), atol=1e-9)
    wrong = np.flatnonzero(peer.predict(values) != labels) + 1
    assert found["quadratic"]["apparent"]["misclassified"] == list(wrong)
    if labels.max() == 1:
        A, b, a = (found["quadratic"][name] for name in ("matrix", "vector", "constant"))
        assert_allclose(np.vecdot(values @ A + b, values) + a, -peer.decision_function(values), atol=1e-7)


def refitted_choice(values, labels, place):
    rest, groups = np.delete(values, place, axis=0), np.delete(labels, place)
    classes = [rest[groups == j] for j in range(labels.max() + 1)]
    return np.argmax(
        [multivariate_normal.logpdf(values[place], c.mean(axis=0), np.cov(c.T)) for c in classes]
    )


@each_data_set
def test_quadratic_leave_one_out_is_refitting(found, values, labels):
    wrong = [n + 1 for n in range(len(values)) if refitted_choice(values, labels, n) != labels[n]]
    assert found["quadratic"]["leave_one_out"]["misclassified"] == wrong


def test_an_outlier_that_holds_nearly_all_of_a_classs_scatter_is_refitted():
    values, labels = np.random.default_rng(0).normal(size=(24, 2)), np.arange(24) % 2
    values[0, 0] = 1e4
    chosen = solve(Exercise(Observations.of(values, labels), Stakes.equal(2))).quadratic.leave_one_out.chosen
    assert list(chosen) == [refitted_choice(values, labels, n) for n in range(24)]


@each_data_set
def test_the_f_test_is_that_of_statsmodels(found, values, labels):
    count = labels.max() + 1
    contrasts = [("means", np.diff(np.eye(count), axis=0))]
    table = MANOVA(values, np.eye(count)[labels]).mv_test(contrasts).results["means"]["stat"]
    test = found["f_test"]
    ours = [test["wilks"], *test["degrees"], test["f"], test["p_value"]]
    assert_allclose(ours, table.loc["Wilks' lambda"].astype(float), rtol=1e-8)
    assert test["is_exact"] == (count <= 3)
    if count == 2:
        peer = multivariate.test_mvmean_2indep(values[labels == 0], values[labels == 1])
        assert_allclose(
            [test["t2"], test["f"], test["p_value"]], [peer.t2, peer.statistic, peer.pvalue], rtol=1e-8
        )


@each_data_set
def test_boxs_m_is_that_of_statsmodels(found, values, labels):
    covariances = [np.cov(values[labels == j].T) for j in range(labels.max() + 1)]
    peer, box = multivariate.test_cov_oneway(covariances, np.bincount(labels)), found["box_m"]
    expected = [peer.statistic_base, peer.statistic_chi2, peer.df_chi2, peer.pvalue_chi2]
    assert_allclose([box[name] for name in ("m", "chi2", "degrees", "p_value")], expected, rtol=1e-8)


@each_data_set
def test_the_canonical_variates_are_those_of_both_libraries(found, values, labels):
    ours, peer = found["canonical"], LinearDiscriminantAnalysis().fit(values, labels)
    assert_allclose(ours["shares"], peer.explained_variance_ratio_, rtol=1e-8)
    if labels.max() > 1:
        correlations = CanCorr(np.eye(labels.max() + 1)[labels][:, 1:], values).cancorr
    else:
        correlations = [found["regression"]["r_squared"] ** 0.5]
    assert_allclose(ours["correlations"], correlations, rtol=1e-8)
    coefficients = np.array(ours["coefficients"])
    variates, theirs = (values - ours["centre"]) @ coefficients.T, peer.transform(values)
    assert_allclose(variates * (theirs[0] / variates[0]), theirs, atol=1e-8)
    standard = coefficients @ found["pooled_covariance"] @ coefficients.T
    assert_allclose(standard, np.eye(len(coefficients)), atol=1e-9)
    assert_allclose(ours["class_means"][0], variates[labels == 0].mean(axis=0), rtol=1e-8)


@each_data_set
def test_the_errors_on_a_test_set_are_scikit_learns(saved, record, values, labels):
    train, test = (values[::2], labels[::2]), (values[:0:-2], labels[:0:-2])
    found = record(saved(as_csv(*train)), "--group", "g", "--test", saved(as_csv(*test), "test.csv"))
    count = labels.max() + 1
    linear = LinearDiscriminantAnalysis(priors=np.full(count, 1 / count)).fit(*train)
    for ours, peer in ((found, linear), (found["quadratic"], quadratic_peer(*train))):
        assert ours["test"]["misclassified"] == list(np.flatnonzero(peer.predict(test[0]) != test[1]) + 1)


TRAIN = "g,x,y\na,1,2\na,2,1\na,3,4\na,2,5\nb,6,5\nb,8,9\nb,7,5\nb,9,7\nc,0,9\nc,1,9\n"


def test_a_test_set_may_lack_a_class_and_be_spelled_and_ordered_otherwise(saved, record, run):
    test = saved("Held out\n\nY;note;G;X\n2,5;fine;A;1\n8;odd;a;8\n", "test.csv")
    found = record(saved(TRAIN), "--group", "g", "--test", test)
    assert (found["test_errors"], found["test"]["by_class"]) == (1, [0.5, None, None])
    assert "Misclassified: odd." in run(saved(TRAIN), "--group", "g", "--test", test).output


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("g,x,y\na,1,2\nz,3,4\n", "row 3, column 'g': 'z' is none of the classes"),
        ("g,x\na,1\n", "there is no column 'y'"),
        ("g,x,y\na,1,\na,2,3\n", "row 2, column 'y'"),
        ("g,x,y\n", "nothing under the header"),
    ],
)
def test_a_bad_test_set_is_refused_with_its_place(saved, refusal, text, message):
    assert message in refusal(saved(TRAIN), "--group", "g", "--test", saved(text, "test.csv"))


def test_classes_that_are_left_out_of_the_data_are_left_out_of_the_test_set(saved, record):
    found = record(saved(TRAIN), "--group", "g", "--classes", "b,a", "--test", saved(TRAIN))
    assert found["test"]["confusion"] == [[4, 0], [0, 4]]


def test_a_class_too_small_for_its_own_matrix_is_named(saved, run, record):
    assert "class 'c' has no more observations" in run(saved(TRAIN), "--group", "g").output
    found = record(saved(TRAIN), "--group", "g")
    assert found["quadratic"] is found["box_m"] is None


def test_determinants_beyond_the_range_of_a_float():
    values, labels = np.random.default_rng(0).normal(size=(300, 60)), np.arange(300) % 2
    plain, tiny = (
        solve(Exercise(Observations.of(v, labels), Stakes.equal(2))) for v in (values, values / 1e6)
    )
    assert_allclose(tiny.equal_covariances.m, plain.equal_covariances.m)
    assert_allclose(tiny.quadratic.terms.constant, plain.quadratic.terms.constant)
    assert list(tiny.quadratic.leave_one_out.chosen) == list(plain.quadratic.leave_one_out.chosen)
