"""One test for each check of each bundled derivation, at the default seed and number of samples."""

import re
from functools import cache

import pytest

import derivations
from numeric.crosscheck import cross_check
from stepcheck.results.simulation import DEFAULT_SAMPLES, LEAST_SAMPLES


@cache
def checks_of(name, samples=DEFAULT_SAMPLES):
    return cross_check(derivations.load(name), samples=samples).checks


def title(check):
    words = re.sub(r"\\(?:operatorname|hat|bar)|[${}\\]", "", check.name)
    return f"{words} ({check.method})"


def pytest_generate_tests(metafunc):
    if "check_title" in metafunc.fixturenames:
        # An experiment names its checks as it runs, so the shortest run lists them.
        cases = {(name, title(c)): None for name in derivations.NAMES for c in checks_of(name, LEAST_SAMPLES)}
        metafunc.parametrize(("name", "check_title"), list(cases), ids=[": ".join(case) for case in cases])


def test_simulation(name, check_title):
    checks = [check for check in checks_of(name) if title(check) == check_title]
    assert checks
    assert [check for check in checks if not check.passed] == []


@pytest.mark.parametrize("name", derivations.NAMES)
def test_every_method_is_used_at_several_dimensions(name):
    checks = checks_of(name)
    sampled = [check for check in checks if check.method == "monte carlo"]
    assert len({check.setting for check in sampled}) >= 3
    assert all(check.standard_error > 0 and check.z_score is not None for check in sampled)
    assert any(check.method == "identity" for check in checks)
    precise = [check for check in checks if check.method == "high precision"]
    assert precise
    assert all("10^{12}" in check.setting and check.relative_error < 1e-30 for check in precise)


def test_the_likelihood_ratio_threshold_as_written_almost_never_rejects():
    sizes = [check for check in checks_of("likelihood_ratio") if "size" in check.name.lower()]
    assert [check.estimate < 0.002 for check in sizes if check.must_differ] == [True] * 3
    assert [0.035 < check.estimate < 0.065 for check in sizes if not check.must_differ] == [True] * 3
