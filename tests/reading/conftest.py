import pytest

from stepcheck.reading import check


@pytest.fixture
def steps():
    """The steps of a piece of LaTeX. A fault inside stepcheck fails the test, whatever was expected."""

    def run(text, *given):
        found = check(text, given, name="notes.tex").steps
        assert not [step.text for step in found if "stepcheck failed" in step.judgement.why]
        return found

    return run


@pytest.fixture
def verdicts(steps):
    return lambda text, *given: " ".join(step.verdict for step in steps(text, *given))
