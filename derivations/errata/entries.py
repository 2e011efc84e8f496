"""How an erratum of the notes is entered: its lines, what is wrong, and whether `check` finds it."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from derivations.notation import LONG_NOTES, notes
from stepcheck.derivation import Erratum
from stepcheck.terms import Statement

SQUARE_OF_THE_MEAN = "The square stands outside the bracket, where the mean of the square is meant."


def _entry(
    kind: Literal["error", "slip"],
    lines: int | str,
    explanation: str,
    *,
    written: Statement,
    corrected: Statement,
    givens: Sequence[Statement],
    check: int | str,
    file: str = LONG_NOTES,
) -> Erratum:
    """`check` is the line that `stepcheck check` flags for it, or else the reason why it needs a reader."""
    flagged_at, needs_reader = (check, "") if isinstance(check, int) else (None, check)
    return Erratum.of(
        notes(lines, file), kind, explanation, written, corrected, givens, flagged_at, needs_reader
    )


error, slip = partial(_entry, "error"), partial(_entry, "slip")
