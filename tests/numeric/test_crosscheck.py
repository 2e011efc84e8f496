"""A run as its caller sees it: seeds, samples, progress, memory, false alarms and figures."""

import tracemalloc

import numpy as np
import pytest
from scipy import stats

import derivations
from numeric import checks as judged
from numeric.crosscheck import SETTINGS, cross_check
from numeric.experiment import Comparison
from numeric.model import ModelSetting, NormalModel
from numeric.reference.linear_algebra import log_determinants
from numeric.reference.samples import Totals, plug_in_log_ratio
from numeric.reference.tools import MpmathTools, SciPyTools
from stepcheck.derivation import Derivation
from stepcheck.errors import InputError
from stepcheck.results.simulation import FALSE_ALARM_RATE


def run(name, **options):
    return cross_check(derivations.load(name), **options)


def sampled(result):
    return [check for check in result.checks if check.method == "monte carlo"]


def test_a_seed_repeats_a_run_and_another_does_not():
    first, again, other = (run("discriminant_moments", seed=seed, samples=500) for seed in (7, 7, 2**70))
    assert first == again
    assert sampled(first)[0].estimate != sampled(other)[0].estimate


def test_every_sample_that_is_asked_for_is_drawn_and_shrinks_the_error():
    few, many = (sampled(run("nearer_mean", samples=samples))[0] for samples in (501, 50_100))
    assert (few.samples, many.samples) == (501, 50_100)
    assert few.standard_error / many.standard_error == pytest.approx(10, rel=0.15)


@pytest.mark.parametrize("name", ["regression_coefficient", "likelihood_ratio"])
def test_a_last_batch_of_one_is_no_trouble(name):
    assert all(check.passed for check in run(name, samples=20_010).checks)


@pytest.mark.parametrize("name", ["nearer_mean", "likelihood_ratio"])
def test_progress_comes_in_steps_that_add_up_to_one(name):
    amounts = []
    run(name, samples=70_000, progress=amounts.append)
    assert len(amounts) >= 12
    assert sum(amounts) == pytest.approx(1)


def test_a_users_derivation_with_nothing_random_has_no_checks():
    amounts = []
    assert cross_check(Derivation("mine"), progress=amounts.append) == ((), ())
    assert amounts == [1]


@pytest.mark.parametrize(
    ("options", "message"), [({"samples": 99}, "at least 100"), ({"seed": -1}, "negative")]
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(InputError, match=message):
        run("nearer_mean", **options)


@pytest.mark.parametrize("name", ["log_density_ratio", "likelihood_ratio"])
def test_memory_does_not_grow_with_the_samples(name):
    def peak(samples):
        tracemalloc.start()
        run(name, samples=samples)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(600_000) < 1.3 * peak(60_000)


def test_the_levels_of_all_tests_add_up_to_less_than_the_stated_rate(monkeypatch):
    levels, tested = [], judged.monte_carlo_check
    monkeypatch.setattr(judged, "monte_carlo_check", lambda *given: levels.append(given[3]) or tested(*given))
    for name in derivations.NAMES:
        run(name, samples=100)
    assert len(levels) > 100
    assert sum(levels) <= FALSE_ALARM_RATE


def test_the_fewest_samples_raise_no_alarm_and_p_values_keep_their_level():
    checks = [
        c
        for seed in (1, 2, 3)
        for name in derivations.NAMES
        for c in run(name, seed=seed, samples=100).checks
    ]
    assert all(check.passed for check in checks)
    p_values = np.array([c.p_value for c in checks if c.p_value is not None and not c.must_differ])
    assert 0 < (p_values <= 0.1).sum() <= stats.binom.isf(1e-3, len(p_values), 0.1)


@pytest.mark.parametrize("setting", SETTINGS, ids=lambda setting: f"p={setting.p}")
def test_sufficient_statistics_have_the_law_of_those_of_real_rows(setting):
    model = NormalModel(setting, SciPyTools(), np.random.default_rng(0))
    direct, from_rows = model.totals(8000), Totals.of(*model.samples(8000))
    for statistic in (
        lambda totals: model.tools.log_determinant(totals.within),
        lambda totals: totals.within[:, 0, -1],
        lambda totals: totals.sums[0][:, 0] - totals.sums[1][:, -1],
        lambda totals: totals.plug_in(model.means[1]),
    ):
        assert stats.ks_2samp(statistic(direct), statistic(from_rows)).pvalue > 1e-3


@pytest.mark.parametrize("setting", SETTINGS, ids=lambda setting: f"p={setting.p}")
def test_the_quick_statistics_are_those_of_scipys_densities(setting):
    model = NormalModel(setting, SciPyTools(), np.random.default_rng(0))
    samples, points = model.samples(5), model.draw(1, 5)
    np.testing.assert_allclose(model.quick_log_ratio(points), model.log_ratio(points), atol=1e-10)
    fitted = [plug_in_log_ratio(model.tools, *case) for case in zip(*samples, points, strict=True)]
    np.testing.assert_allclose(Totals.of(*samples).plug_in(points), fitted, atol=1e-10)
    scatters = Totals.of(*samples).within
    np.testing.assert_allclose(log_determinants(scatters), np.linalg.slogdet(scatters).logabsdet)


def test_a_case_whose_value_chances_to_be_nearly_zero_raises_no_alarm():
    def passes(*pairs):
        log, model = judged.CheckLog(), NormalModel(SETTINGS[0], SciPyTools(), np.random.default_rng(0))
        log.record(model, (Comparison("a difference", *pair) for pair in pairs))
        (check,) = log.checks(FALSE_ALARM_RATE)
        return check.passed

    assert passes((0.7, 0.7), (1e-7, 1e-7 + 1e-14), (2.1, 2.1))
    assert not passes((0.7, 0.7), (1e-7, 2e-7), (2.1, 2.1))


def test_the_ill_conditioned_model_is_as_hard_as_it_says():
    model = NormalModel(ModelSetting(4, (4, 7), 3, condition=1e12), MpmathTools(), np.random.default_rng(0))
    assert np.linalg.cond(model.covariance.astype(float)) == pytest.approx(1e12, rel=0.01)


def curves_of(name):
    (figure,) = run(name, samples=100).figures
    return [(np.array(curve.x), np.array(curve.y)) for curve in figure.curves]


def test_the_histograms_of_the_discriminant_follow_its_densities():
    first_bars, first, second_bars, second = curves_of("discriminant_moments")
    for (edges, heights), density in ((first_bars, first), (second_bars, second)):
        assert abs(np.interp((edges[1:] + edges[:-1]) / 2, *density) - heights).max() < 0.02


def test_the_expected_cost_is_least_at_the_marked_cutoff_and_meets_the_simulation():
    (grid, cost), (tried, simulated), (_, first), (_, second), (marked, _) = curves_of("error_probabilities")
    assert grid[cost.argmin()] == pytest.approx(marked[0], abs=0.1)
    np.testing.assert_allclose(np.interp(tried, grid, cost), simulated, atol=0.02)
    np.testing.assert_allclose(first + second, cost, atol=1e-5)


def test_fishers_direction_separates_the_drawn_points_better_than_the_difference_of_the_means():
    first, second, difference, best, _ = (np.array(curve) for curve in curves_of("fisher_lagrange"))

    def mistakes(arrow):
        return (arrow[:, 1] @ first < 0).sum() + (arrow[:, 1] @ second > 0).sum()

    assert mistakes(best) < mistakes(difference)


def test_the_plug_in_statistic_comes_closer_to_the_discriminant_at_each_size():
    (_, limit), *others = curves_of("wald_limit")
    gaps = [abs(heights - limit).max() for _, heights in others]
    assert gaps[0] > gaps[1] > 0.03 > gaps[2]
