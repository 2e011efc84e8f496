"""Each test of a tally keeps its level at any number of draws, and still has power."""

import numpy as np
import pytest
from scipy import stats

from numeric.statistical_tests import (
    BoundedMean,
    CalibratedFrequency,
    ChiSquareMean,
    ContinuousLaw,
    Frequency,
    NormalMean,
    NormalVariance,
)


def calibrated(rng, draws, off):
    threshold = np.sort(rng.exponential(size=399))[19]
    return CalibratedFrequency.of(rng.exponential(size=draws) / off**4 < threshold, 20, 399)


# Each makes a tally whose prediction is right when `off` is 1.
TALLIES = {
    "frequency": lambda rng, n, off: Frequency.of(rng.random(n) < 0.1, 0.1 * off),
    "calibrated frequency": calibrated,
    "normal mean": lambda rng, n, off: NormalMean.of(rng.normal(2, 3, n), 2 * off),
    "normal variance": lambda rng, n, off: NormalVariance.of(rng.normal(1e8, 3, n), 9 * off),
    "normal law": lambda rng, n, off: ContinuousLaw.normal(rng.normal(2, 3, n), 2, 9 * off),
    "bounded mean": lambda rng, n, off: BoundedMean.of(5.0 * (rng.random(n) < 0.1) - 1, 0.5 * off - 1, -1, 4),
    "chi-square mean": lambda rng, n, off: ChiSquareMean.of(2 * rng.chisquare(3, n), 6 * off, 3),
}
each_tally = pytest.mark.parametrize("make", TALLIES.values(), ids=TALLIES)


@each_tally
@pytest.mark.parametrize("draws", [3, 100])
def test_a_right_prediction_is_rejected_no_more_often_than_the_level(make, draws):
    rng, runs = np.random.default_rng(draws), 400
    p_values = np.array([make(rng, draws, 1).estimate().p_value for _ in range(runs)])
    for level in (0.002, 0.02, 0.2):
        assert (p_values <= level).sum() <= stats.binom.isf(1e-3, runs, level)


@each_tally
def test_a_prediction_that_is_out_by_half_is_rejected(make):
    found = make(np.random.default_rng(1), 20_000, 1.5).estimate()
    assert found.p_value < 1e-8
    assert abs(found.z_score) > 6


@each_tally
def test_the_standard_error_is_the_spread_of_the_estimate(make):
    rng = np.random.default_rng(2)
    scores = [make(rng, 1000, 1).estimate().z_score for _ in range(150)]
    # The worst of several quantiles is further out than any one of them.
    assert 0.8 < np.std(scores) < (2.2 if make is TALLIES["normal law"] else 1.2)


@pytest.mark.parametrize(
    "tally",
    [
        lambda values: Frequency.of(values > 1, 0.2),
        lambda values: NormalMean.of(values, 0.1),
        lambda values: NormalVariance.of(values, 1.2),
        lambda values: ContinuousLaw.normal(values, 0, 1),
        lambda values: BoundedMean.of(values, 0.1, -5, 5),
        lambda values: ChiSquareMean.of(values**2, 1, 1),
    ],
)
def test_batches_add_up_to_the_whole(tally):
    values = np.sort(np.random.default_rng(3).normal(size=90))
    added = tally(values[:7]) + tally(values[7:50]) + tally(values[50:])
    assert vars(added.estimate()) == pytest.approx(vars(tally(values).estimate()))


def test_the_p_values_are_those_of_scipys_tests():
    values = np.random.default_rng(4).normal(0.5, 1, 12)
    assert NormalMean.of(values, 0).estimate().p_value == pytest.approx(stats.ttest_1samp(values, 0).pvalue)
    assert Frequency(20, 3, 0.5).estimate().p_value == pytest.approx(stats.binomtest(3, 20).pvalue)
    law = stats.betabinom(50, 4, 36)
    assert CalibratedFrequency(50, 1, 4, 39).estimate().p_value == pytest.approx(2 * law.cdf(1))
    assert CalibratedFrequency(50, 14, 4, 39).estimate().p_value == pytest.approx(2 * law.sf(13))


def test_one_rare_event_in_few_draws_is_no_alarm_although_its_z_score_is_large():
    found = Frequency(100, 1, 1e-4).estimate()
    assert found.z_score > 9
    assert found.p_value > 0.01


VALUES = np.linspace(0.1, 0.9, 100)


@pytest.mark.parametrize(
    "tally",
    [
        Frequency.of(VALUES > 0.5, 1.5),
        Frequency.of(VALUES > 0.5, np.nan),
        NormalMean.of(VALUES, np.nan),
        NormalVariance.of(VALUES, -1),
        NormalVariance.of(VALUES, np.nan),
        BoundedMean.of(VALUES, -0.5, 0, 1),
        BoundedMean.of(VALUES, np.nan, 0, 1),
        BoundedMean.of(VALUES, 0.5, 0.2, 0.8),
        ContinuousLaw.normal(VALUES, 0.5, -1),
    ],
)
def test_an_impossible_prediction_is_rejected(tally):
    assert tally.estimate().p_value < 1e-50
