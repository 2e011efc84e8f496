"""Each labelled case is decided. The cases are model-written and model-labelled."""

from pathlib import Path

import pytest

from benchmarks.accuracy import read_cases
from stepcheck.reading import check

HERE = Path(__file__).parent
CASES = [*read_cases(HERE), *read_cases(HERE / "spellings")]


@pytest.mark.parametrize("case", CASES, ids=[case.name for case in CASES])
def test_case_is_decided(case):
    assert [step.verdict for step in check(case.document, name="case.tex").steps] == [case.verdict]
