"""How long the bundled derivations take: a proof step, and the whole of `verify` and `report`."""

from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory

import derivations
from benchmarks.process import HEADINGS, run_python
from benchmarks.steps import time_steps
from stepcheck.judge import judge
from stepcheck.proof import prove
from stepcheck.terms import Statement, conjuncts, relevant

COMMANDS = (
    ("stepcheck", "verify"),
    ("stepcheck", "verify", "discriminant_moments", "--samples", "5000000"),
    ("stepcheck", "verify", "fisher_lagrange"),
    ("stepcheck", "verify", "examples/ridge.py"),
    ("stepcheck", "verify", "examples/sample_variance.py"),
    ("stepcheck", "verify", "quadratic_rule", "hotelling_t2", "canonical_variates"),
    ("stepcheck", "report", "--out", "OUT", "--html"),
    ("stepcheck", "report", "--out", "OUT", "--handout"),
    ("stepcheck", "report", "likelihood_ratio", "--out", "OUT", "--pdf"),
    ("pytest", "-q", "tests/derivations/test_steps.py", "-k", "regression"),
    ("pytest", "-q", "tests/derivations/test_steps.py"),
)


def steps(decide: Callable[[Statement, list[Statement]], object]) -> dict[str, Callable[[], object]]:
    """In the order in which `verify` meets them."""

    def decided(claim: Statement, givens: tuple[Statement, ...]) -> object:
        return decide(claim, relevant(claim, conjuncts(givens)))

    return {
        f"{name}, step {number}": partial(decided, link.statement, link.givens)
        for name in derivations.NAMES
        for number, link in enumerate(derivations.load(name).links, 1)
        if link.statement is not None
    }


def time_command(words: tuple[str, ...]) -> None:
    with TemporaryDirectory() as out:
        cost = run_python("-m", *(out if word == "OUT" else word for word in words))
    print(f"{cost}  {' '.join(words)}")


def main() -> None:
    # First, while this process is small: a child's peak memory starts from its parent's.
    print(f"{HEADINGS}  command")
    for words in COMMANDS:
        time_command(words)
    time_steps("Proof", steps(prove))
    time_steps("Proof and evidence", steps(judge))


if __name__ == "__main__":
    main()
