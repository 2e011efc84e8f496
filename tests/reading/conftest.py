import re

import pytest

from stepcheck.reading import check

# The reasons for not accusing a step that fails on numbers.
FAILS = re.compile(
    "^it (fails|follows if|does not follow|holds only under)|on one side only|are related|a further condition"
)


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


@pytest.fixture
def twins(steps):
    """Check a true last step and its false twin, which are written as one with `<<true|false>>`."""

    def run(text, *given):
        text = text if "$" in text or r"\[" in text else rf"\[ {text} \]"
        true, false = (steps(re.sub(r"<<(.*?)\|(.*?)>>", side, text), *given)[-1] for side in (r"\1", r"\2"))
        assert true.verdict == "proved", true.judgement.why
        assert false.verdict == "refuted" or FAILS.search(false.judgement.why), false.judgement.why

    return run
