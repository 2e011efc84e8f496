"""What a search for a counterexample found."""

from dataclasses import dataclass

from stepcheck.results.judgement import Counterexample


@dataclass(frozen=True)
class Evidence:
    counterexample: Counterexample | None
    witnessed: bool
    """Some values satisfy the givens (and an implication's premise) and leave both sides defined.

    Without such values the givens may contradict one another, so a proof does not count.
    """
    trials: int
    """The trials on which the claim held: 0 unless they are enough to call it supported."""
    why: str
    """The trials that were made, or why none could be. Plain text, with mathematics in $...$."""
