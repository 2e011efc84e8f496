"""The notes' algebra: one test for each step and each erratum.

`pytest -k regression` picks those of one derivation."""

import re

import pytest

import derivations
from stepcheck.derivation.run import run_erratum, run_link
from stepcheck.results.judgement import Verdict
from stepcheck.writing.notebook import as_text

BUNDLED = [derivations.load(name) for name in derivations.NAMES]


def named(item, *parts):
    """pytest escapes whatever is not ASCII, so an id keeps only the words and the plain symbols."""
    words = (re.sub(r"[^A-Za-z0-9]+", "_", re.sub(r"\\(?=[a-zA-Z])", " ", part)).strip("_") for part in parts)
    return pytest.param(item, id="-".join(words))


STEPS = [
    named(link, each.name, f"{number:02}", link.theorem or link.reason)
    for each in BUNDLED
    for number, link in enumerate(each.links, 1)
]
ERRATA = [
    named(erratum, each.name, erratum.kind, erratum.place) for each in BUNDLED for erratum in each.errata
]


@pytest.mark.parametrize("link", STEPS)
def test_step(link):
    result = run_link(link)
    if result.verdict is not (Verdict.ASSUMED if link.theorem else Verdict.PROVED):
        pytest.fail(as_text(result), pytrace=False)


@pytest.mark.parametrize("erratum", ERRATA)
def test_erratum(erratum):
    result = run_erratum(erratum)
    if not result.is_confirmed:
        pytest.fail(as_text(result), pytrace=False)
    assert (result.written.judgement.counterexample or result.written.judgement.misfit) is not None
